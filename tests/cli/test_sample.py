from pathlib import Path

import pytest

from planted import read_graph, read_solution
from planted.graph.partitions import overlap
from planted.models import MODELS, make_model

SIZES = {"clique": {"k": 6}, "partial": {"q": 3, "k": 6}}


@pytest.mark.parametrize("name", [name for name in MODELS if name not in ("gnp", "whitened")])
def test_the_files_hold_the_librarys_sample_and_its_truth(cli, name):
    sizes = SIZES.get(name, {"q": 4})
    flags = [part for key, value in sizes.items() for part in (f"-{key}", value)]
    assert cli("sample", name, "-n", 30, *flags, "--seed", 7, "-o", "g.col", "--truth", "g.sol").status == 0
    sample, graph = make_model(name, n=30, **sizes).sample(7), read_graph("g.col")
    assert graph == sample.graph and overlap(read_solution("g.sol", graph).labels, sample.labels) == 1
    assert cli("verify", "g.col", "g.sol", *["--cliques"] * (name == "cliques")).status == 0


@pytest.mark.parametrize("graph", ["g.col", "g.g6", "g.mtx", "g.npy", "g.txt", "g.csv"])
@pytest.mark.parametrize("truth", ["t.sol", "t.csv", "t.json"])
def test_the_truth_names_the_vertices_as_the_graph_file_does(cli, graph, truth):
    assert cli("sample", "clique", "-n", 30, "-k", 8, "--seed", 2, "-o", graph, "--truth", truth).status == 0
    assert cli("verify", graph, truth).out == "valid: a clique of size 8\n"
    planted = make_model("clique", n=30, k=8).sample(2).labels
    assert read_solution(truth, read_graph(graph)).labels.tolist() == planted.tolist()


def test_the_truth_of_a_random_graph_has_no_class(cli):
    assert cli("sample", "gnp", "-n", 5, "-o", "g.col", "--truth", "t.sol", "--json").json["classes"] == 0
    assert read_solution("t.sol", read_graph("g.col")).labels.tolist() == [-1] * 5


def test_a_fresh_seed_is_reported_and_kept_out_of_the_file(cli):
    first, second = (cli("sample", "gnp", "-n", "2e1", "-p", "1/4", "-o", name, "--json").json for name in "ab")
    assert first["seed"] != second["seed"] and str(first["seed"]) not in Path("a").read_text()
    again = cli("sample", "gnp", "-n", 20, "-p", 0.25, "-o", "-", "--seed", first["seed"])
    assert again.out == Path("a").read_text() and str(first["seed"]) in again.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("coloring -n 10", "needs q"),
        ("coloring -q 3", "needs n"),
        ("coloring -n 10 -q 11", "between 1 and n=10"),
        ("coloring -n ten -q 3", "whole number"),
        ("gnp -n 10 -p half", "not a number"),
        ("gnp -n 1e9", "100,000,000 vertices"),
        ("gnp -n 10 --format gml", "--format"),
        ("clique -n 10 -k 3 --truth g.col", "twice"),
        ("clique -n 10 -k 3 --truth missing/t.sol", "cannot write"),
    ],
)
def test_bad_input_writes_nothing(cli, arguments, cause):
    assert cli("sample", *arguments.split(), "-o", "g.col").refused(cause)
    assert not list(Path().iterdir())


def test_the_help_names_every_model(cli):
    assert set(MODELS) <= set(cli("sample", "--help").out.split())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
def test_the_seed_is_printed_even_if_the_truth_cannot_be_written(cli):
    outcome = cli("sample", "coloring", "-n", 20, "-q", 3, "-o", "g.col", "--truth", "/dev/full")
    assert outcome.status == 2 and "--seed" in outcome.out and "/dev/full: No space" in outcome.err
