from pathlib import Path

import pytest

import planted


@pytest.fixture
def blocks(cli):
    sample = planted.BlockModel(100, [[0.9, 0.1], [0.1, 0.9]]).sample(rng=0)
    planted.write_graph(sample.graph, "g.col")
    planted.write_solution(sample.labels, "truth.sol")
    return cli


def test_blocks_are_found_written_drawn_and_taken_up_again(blocks):
    common = "partition", "g.col", "-q", 2, "--cliques", "--json", "-o", "s.csv"
    result = blocks(*common, "--truth", "truth.sol", "--plot", "p.png").json
    assert result["overlap"] == 1 and not result["optimal"] and Path("p.png").read_bytes().startswith(b"\x89PNG")
    adjacent, labels = planted.read_graph("g.col").to_numpy(), result["labels"]
    missing = [[u + 1, v + 1] for u in range(100) for v in range(u + 1, 100) if labels[u] == labels[v]]
    assert result["conflicting_pairs"] == [[u, v] for u, v in missing if not adjacent[u - 1, v - 1]]
    assert result["conflicts"] == len(result["conflicting_pairs"])
    again = blocks(*common, "--start", "s.csv", "--time-limit", 0).json
    assert (again["labels"], again["found_by"]) == (labels, "the given start")


def test_the_summary_lists_conflicts_and_says_what_is_proved(blocks):
    Path("g.txt").write_text("a b\nb c\nc a\nc d\n")
    outcome = blocks("partition", "g.txt", "-q", 2)
    assert outcome.status == 0 and outcome.out.count("conflict: ") == 1 and "checked: optimal" in outcome.out
    text = blocks("partition", "g.col", "-q", 2, "--cliques").out
    assert text.count("conflict: ") == 50 and "more (--json" in text and "fewer may be possible" in text


def test_solve_points_here_when_it_misses(cli):
    assert "planted partition -q 2" in cli("solve", "-", "-q", 2, stdin=b"D~{\n").err
    assert cli("solve", "-", "-q", 5, stdin=b"D~{\n").err == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "-q"), (["-q", 0], "-q"), (["-q", 2, "-o", "g.col"], "overwritten"), (["-q", 2, "--start", "no"], "no")],
)
def test_bad_usage_gets_one_line(blocks, arguments, cause):
    assert blocks("partition", "g.col", *arguments).refused(cause)
