import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import pytest
from oracles import chromatic_number, conflicts, from_networkx

from planted import ErdosRenyi, MultipleCliques, PlantedColoring, solve, verify


def test_all_graphs_up_to_six_vertices_are_solved_to_optimality():
    for graph in map(from_networkx, nx.graph_atlas_g()[:209]):
        solution = solve(graph)
        assert conflicts(graph, solution.labels) == 0
        assert solution.colors == solution.lower_bound == chromatic_number(graph) and solution.stopped_by == "optimal"


@pytest.mark.parametrize(
    ("graph", "colors"),
    [
        (nx.from_graph6_bytes(b"N??XXlNTzNp~d~h~w~w"), 10),
        (nx.tutte_graph(), 3),
        (nx.circulant_graph(24, [4, 5, 6, 7]), 3),
        (nx.mycielski_graph(6), 6),
    ],
)
def test_known_chromatic_numbers_are_proved(graph, colors):
    solution = solve(graph)
    assert (solution.colors, solution.optimal) == (colors, True) and verify(graph, solution.certificate)


def test_results_use_the_graph_s_own_names():
    graph = nx.les_miserables_graph()
    with pytest.warns(UserWarning, match="weight"):
        solution = solve(graph)
    assert all(solution.coloring[u] != solution.coloring[v] for u, v in graph.edges)
    assert nx.community.is_partition(graph, solution.classes) and set(solution.movable) <= set(graph)


def test_a_planted_coloring_is_shown_to_need_all_its_colors():
    """Proposition A.1 on one instance."""
    graph = MultipleCliques(300, 8).sample(rng=0).graph
    fewer, enough = solve(graph, 7, cliques=True), solve(graph, 8, cliques=True)
    assert (fewer.stopped_by, fewer.lower_bound) == ("refuted", 8) and verify(graph, fewer.certificate)
    assert (enough.stopped_by, enough.colors) == ("goal", 8) and verify(graph, enough.labels, cliques=True)


def test_an_open_gap_is_not_called_optimal():
    solution = solve(ErdosRenyi(200).sample(rng=0).graph, effort=0.05)
    assert solution.lower_bound < solution.colors and not solution.optimal and solution.stopped_by == "effort"


def colors_of_a_planting(seed):
    return solve(PlantedColoring(300, 8).sample(rng=seed).graph).colors


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_threads_and_a_forked_child_can_solve():
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(colors_of_a_planting, range(2))) == [8, 8]
    with multiprocessing.get_context("fork").Pool(1) as child:
        assert child.apply_async(colors_of_a_planting, [0]).get(120) == 8
