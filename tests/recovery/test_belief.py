import itertools

import networkx as nx
import numpy as np
import pytest
from strategies import awkward_graphs

from planted.graph import as_graph
from planted.graph.partitions import overlap
from planted.models import BlockModel, CorrectedColoring, ErdosRenyi
from planted.recovery.belief import belief_coloring, partial_belief_coloring, settled_messages
from planted.recovery.belief.counting import color_counts
from planted.recovery.belief.messages import Messages
from planted.runtime.budget import Budget

ONE = Budget(workers=1)


def finish(steps):
    """The result, and the work that it took."""
    work = 0
    try:
        while True:
            work += next(steps)
    except StopIteration as done:
        return done.value, work


def planting(n, q, degree, seed=0):
    return CorrectedColoring(n, q, p=degree / n).sample(seed)


def is_proper(graph, labels):
    own, other = np.repeat(labels, graph.degrees()), labels[graph.neighbor_lists()[1]]
    return not ((own == other) & (own >= 0)).any()


@pytest.mark.parametrize(("q", "ratio"), [(3, 0), (5, 0.2), (2, 4), (10, 0)])
def test_a_sweep_matches_the_equations_written_out(q, ratio):
    """With 8 vertices of one degree each is a block, so the sweep takes them one by one."""
    network, random = nx.random_regular_graph(3, 8, seed=q), np.random.default_rng(q)
    graph = as_graph(nx.to_numpy_array(network, range(8)))
    messages, beliefs = Messages(graph, q, ratio, ONE), random.dirichlet(np.ones(q), 8)
    finish(messages.prepare())
    messages.beliefs[:] = beliefs
    sent = {(u, v): np.full(q, 1 / q) for u in network for v in network[u]}
    for memory in (1.0, 0.0, 0.5):
        finish(messages.sweep(memory))
        for v in range(8):
            factors = {edge: 1 + (max(ratio, 1e-4) - 1) * message for edge, message in sent.items()}
            field = np.mean(list(factors.values()), axis=0) ** -3
            belief = ((1 - memory) / q + memory * beliefs[v]) * field * np.prod([factors[u, v] for u in network[v]], 0)
            beliefs[v] = belief / belief.sum()
            sent |= {(v, u): belief / factors[u, v] / (belief / factors[u, v]).sum() for u in network[v]}
        assert messages.beliefs == pytest.approx(beliefs, abs=1e-4)


@pytest.mark.parametrize(
    ("n", "q", "degree"), [(3000, 2, 3), (30_000, 3, 5), (10_000, 5, 19), (4000, 10, 110), (200, 5, 80)]
)
@pytest.mark.parametrize("told", [True, False])
def test_a_planted_coloring_above_the_threshold_is_found(n, q, degree, told):
    sample = planting(n, q, degree)
    labels, _ = finish(belief_coloring(sample.graph, q if told else None, ONE, 0))
    assert set(labels.tolist()) == set(range(q)) and is_proper(sample.graph, labels)
    assert overlap(labels, sample.labels) > 0.85


def test_a_planting_with_fewer_colors_than_were_allowed_is_found():
    graph = planting(10_000, 4, 13).graph
    labels, _ = finish(belief_coloring(graph, 5, ONE, 0))
    assert labels.max() < 5 and is_proper(graph, labels)


def test_the_result_and_the_work_do_not_depend_on_the_workers():
    graph = planting(150_000, 3, 8).graph
    (one, work), (three, same) = (finish(belief_coloring(graph, None, Budget(workers=count), 1)) for count in (1, 3))
    assert (one == three).all() and work == same


@pytest.mark.parametrize("q", [5, None])
def test_beliefs_that_freeze_are_started_again(q, monkeypatch):
    graph, starts = planting(5000, 5, 22).graph, []

    def first_on_noise(graph, colors, *arguments):
        heard = graph if starts else ErdosRenyi(5000, 22 / 5000).sample(0).graph
        starts.append(colors)
        return settled_messages(heard, colors, *arguments)

    monkeypatch.setattr("planted.recovery.belief.coloring.settled_messages", first_on_noise)
    assert is_proper(graph, finish(belief_coloring(graph, q, ONE, 0))[0]) and starts.count(5) == 2


def test_the_order_of_the_vertices_does_not_matter():
    sample = planting(10_000, 4, 12)
    graph = sample.graph.subgraph(np.argsort(sample.labels))
    assert is_proper(graph, finish(belief_coloring(graph, 4, ONE, 0))[0])


@pytest.mark.parametrize("sign", [1, -1])
def test_noisy_blocks_are_found_from_their_ratio(sign):
    n, (inside, across) = 6000, (24, 4) if sign > 0 else (1, 16)
    sample = BlockModel(n, (across + (inside - across) * np.eye(3)) / n).sample(0)
    messages, _ = finish(settled_messages(sample.graph, 3, ONE, 0, ratio=inside / across))
    assert overlap(messages.beliefs.argmax(axis=1), sample.labels) > 0.85


@pytest.mark.parametrize("model", [ErdosRenyi(5000, 20 / 5000), CorrectedColoring(5000, 5, p=14.5 / 5000)], ids=str)
@pytest.mark.parametrize("q", [5, None])
def test_it_gives_up_with_nothing_planted_above_the_threshold(model, q):
    graph = model.sample(0).graph
    labels, work = finish(belief_coloring(graph, q, ONE, 0))
    assert labels is None and work < 2000 * graph.edge_count


@pytest.mark.parametrize(
    "make",
    [
        lambda: nx.triangular_lattice_graph(60, 100),
        lambda: nx.random_geometric_graph(2000, 0.05, seed=0),
        lambda: nx.powerlaw_cluster_graph(3000, 5, 0.5, seed=0),
    ],
)
def test_meshes_and_networks_are_dismissed_in_a_few_rounds(make):
    graph = as_graph(make())
    counts, work = finish(color_counts(graph, ONE, 0))
    assert not counts and work < 30 * (2 * graph.edge_count + 8 * graph.n)


@pytest.mark.parametrize("q", [None, 1, 2, 3, 4, 65])
def test_any_graph_gets_a_proper_coloring_or_none(q):
    for graph in map(as_graph, awkward_graphs()):
        labels, _ = finish(partial_belief_coloring(graph, q, ONE, 0))
        assert labels is None or (is_proper(graph, labels) and labels.max() < (q or 64))


def test_a_hub_does_not_take_beliefs_out_of_range():
    network = nx.complete_multipartite_graph(1, 30, 30)
    network.add_edges_from(itertools.product([0], range(61, 5000)))
    messages, _ = finish(settled_messages(as_graph(network), 3, ONE, 0))
    assert messages.beliefs.sum(axis=1) == pytest.approx(1, abs=1e-5)
