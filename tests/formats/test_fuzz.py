"""Damaged files end in a result or in our own error, and the fast path agrees with the slow one."""

import random

import networkx as nx
import pytest

from planted import verify
from planted.formats import FORMATS, FormatError, read_graphs, write_graph, write_solution
from planted.graph import as_graph

pytestmark = pytest.mark.filterwarnings("ignore::planted.formats.InputWarning")

ROUNDS = 200
PIECES = [bytes([byte]) for byte in b" \t\n\r\0,;\"'#%-+.:~?019eclpsv[]{}\xff"]
PIECES += [b"99999999999999999999999", b"\xef\xbb\xbf", b"nan", b"1e99", b"null", "²".encode(), b"source,target\n"]
NAMED = nx.relabel_nodes(nx.petersen_graph(), lambda v: f"n {v}")


def mutations(data):
    rng = random.Random(data)
    for _ in range(ROUNDS):
        damaged = bytearray(data)
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(min(len(damaged), rng.choice([20, 1000])) + 1)
            damaged[at : at + rng.choice([0, 0, 1, 1, 1, 5, 1000])] = rng.choice([b"", *PIECES])
        yield bytes(damaged)


@pytest.mark.parametrize("format", FORMATS)
def test_damaged_graphs(tmp_path, format):
    write_graph(NAMED if format == "tsv" else nx.petersen_graph(), path := tmp_path / "graph", format=format)
    for i, data in enumerate(mutations(path.read_bytes())):
        path.write_bytes(data)
        try:
            graphs = list(read_graphs(path, format=format if i % 2 else None, header=(None, True, False)[i % 3]))
        except FormatError as error:
            assert str(error).startswith(str(path))
            continue
        for adjacency in (graph.to_numpy() for graph in graphs if graph.n < 1000):
            assert (adjacency == adjacency.T).all() and not adjacency.diagonal().any()


@pytest.mark.parametrize("suffix", [".sol", ".csv", ".json"])
@pytest.mark.parametrize("graph", [nx.petersen_graph(), NAMED])
def test_damaged_solutions(tmp_path, suffix, graph):
    coloring, graph = nx.greedy_color(graph), as_graph(graph)
    write_solution([coloring[name] for name in graph.names], path := tmp_path / f"solution{suffix}", graph=graph)
    for data in mutations(path.read_bytes()):
        path.write_bytes(data)
        try:
            verdict = verify(graph, path)
        except FormatError:
            continue
        assert not verdict or int(verdict.reason.split()[-2]) >= 3


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_bulk_parsing_agrees_with_parsing_by_rows(edges_of, separator):
    def outcome(first, rest):
        try:
            return edges_of(first.encode() + rest, header=False, separator=separator, columns=(1, 2), exact_names=True)
        except FormatError as error:
            return str(error)

    for rest in mutations("".join(f"{i}{separator}{i * i}{separator}0.5\n" for i in range(8)).encode()):
        assert outcome(f"1{separator}2  \n", rest) == outcome(f'"1"{separator}2\n', rest)
