"""Lists and balance on the command line."""

from pathlib import Path

PATH = "p edge 3 2\ne 1 2\ne 2 3\n"


def test_f_lines_count_unless_they_are_ignored(cli):
    Path("g.col").write_text(PATH + "f 1 5\nf 2 5 7\nf 3 9\n")
    found = cli("solve", "g.col", "-o", "g.sol", "--certificate", "g.json", "--json").json
    assert (found["labels"], found["optimal"], found["palette"]) == ([5, 7, 9], True, [5, 7, 9])
    assert Path("g.sol").read_text() == "s col 3\nl 1 5\nl 2 7\nl 3 9\n"
    assert cli("verify", "g.col", "g.sol", "g.json", "--json").json["optimal"]
    assert cli("verify", "g.col", "g.json", "--ignore-lists").status == 1
    assert cli("solve", "g.col", "--start", "g.sol", "--plot", "g.png", "--json").json["labels"] == [5, 7, 9]
    assert [cli("bound", "g.col", "-q", 2, *flag).status for flag in ([], ["--ignore-lists"])] == [0, 1]
    assert cli("solve", "g.col", "--ignore-lists", "-o", "plain.sol", "--json").json["colors"] == 2
    assert "vertex 1 has the color 1, which is not on its list" in cli("verify", "g.col", "plain.sol").out
    assert cli("verify", "g.col", "plain.sol", "--ignore-lists").status == 0


def test_impossible_lists_get_a_proof_and_leave_the_output_alone(cli):
    Path("g.csv").write_text("source,target\nArt,Bio\nBio,Chem\nChem,Art\nChem,Drama\n")
    Path("slots.csv").write_text("exam,slot\n" + "".join(f"{exam},Mon,Tue\n" for exam in ("Art", "Bio", "Chem")))
    Path("kept.csv").write_text("an earlier timetable")
    lists = "--lists", "slots.csv"
    outcome = cli("solve", "g.csv", *lists, "-o", "kept.csv", "--certificate", "proof.json")
    assert (outcome.status, Path("kept.csv").read_text()) == (1, "an earlier timetable")
    assert "no coloring keeps the lists" in outcome.out
    assert "the lists of these vertices: Art Bio Chem\n" in outcome.out
    assert cli("verify", "g.csv", "proof.json", *lists).out == "valid: no proper coloring keeps the lists\n"
    record = cli("solve", "g.csv", *lists, "--balance", "--json").json
    assert (record["feasible"], record["labels"], record["colors"]) == (False, None, None)
    outcome = cli("bound", "g.csv", *lists, "--method", "sat", "-o", "sat.json")
    assert (outcome.status, "no proper coloring keeps the lists" in outcome.out) == (1, True)
    assert cli("export", "g.csv", "sat.json", *lists, "-o", "out").status == 0
    assert "anchored graph" in Path("out.cnf").read_text()
    assert cli("export", "g.csv", "sat.json", "-o", "none").status == 1


def test_bad_lists_get_one_line(cli):
    Path("g.col").write_text(PATH)
    Path("lists.csv").write_text("vertex,color\n1,red\n4,blue\n")
    assert cli("solve", "g.col", "--lists", "lists.csv").refused("line 3: the graph has no vertex '4'")
    assert cli("verify", "g.col", "g.col", "--lists", "lists.csv", "--ignore-lists").refused("cannot go with")
    assert cli("solve", "g.col", "--lists", "lists.csv", "-o", "lists.csv").refused("would be overwritten")
    assert cli("bound", "g.col", "--lists", "lists.csv", "-k", 2).refused("--lists is about colors")


def test_balance_reports_the_smallest_and_the_largest_class(cli):
    Path("g.col").write_text("p edge 7 1\ne 1 2\n")
    assert "class sizes  smallest 3, largest 4" in cli("solve", "g.col", "--balance").out
    record = cli("solve", "g.col", "--balance", "-q", 3, "--json").json
    assert (record["colors"], record["smallest_class"], record["largest_class"], record["optimal"]) == (3, 2, 3, False)
