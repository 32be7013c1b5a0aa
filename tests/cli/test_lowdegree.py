from decimal import Decimal

import pytest


@pytest.mark.parametrize(
    ("arguments", "key", "expected"),
    [
        ("advantage quiet -n 5 -q 4 -D 1", "advantage_squared", "1.0390625"),
        ("advantage gnp -n 1e6 -D 6", "advantage_squared", "1"),
        ("advantage cliques -n 3 -q 2 --versus 3 -D 2", "fraction", "81/74"),
        ("advantage coloring -n 3 -q 2 --versus 3 -D 1 --bound", "bound", "1.1875"),
        ("advantage cliques -n 4 -q 3 --versus 2 -D 3", "advantage_squared", "inf"),
        ("advantage cliques -n 5 -q 2 -p 1/5 -D 4", "advantage_squared", "671"),
        ("advantage corrected -n 100 -q 3 -p 0.1 -D 4", "null", "G(n, 1/10)"),
        ("advantage quiet -n 100 -q 3 --null-p 1/3 -D 2", "null", "G(n, 1/3)"),
        ("advantage coloring -n 100 -q 3 -p 0.1 --versus 4 -D 3 --bound", "null", "the same model with q=4"),
        ("mmse coloring -n 5 -q 3 -D 1", "fraction", "1/6"),
        ("mmse clique -n 5 -k 3 -p 0.3 -D 2", "trivial_mmse", "0.24"),
        ("mmse cliques -n 1e6 -q 10 -D 3 --bound", "mmse_bound", "0"),
        ("mmse gnp -n 100 -D 2", "mmse", "0"),
        ("threshold corrected -p 0.1", "exponent", "3/4"),
        ("threshold clique -p 0.1", "null", "G(n, 1/10)"),
        ("threshold quiet", "exponent", "2/3"),
        ("threshold quiet -n 1000 -q 100", "shapes", ["4-cycle", "K4"]),
        ("threshold coloring", "exponent", "1"),
        ("threshold cliques --versus", "exponent", "1/2"),
        ("threshold clique", "exponent", "1/2"),
        ("threshold partial -n 1e4 -q 10 -k 50", "shapes", ["edge"]),
        ("quietest -n 4 -q 2 -D 6", "value", pytest.approx((23 / 41) ** 0.5)),
        ("quietest -n 4 -k 4 -D 1", "value", pytest.approx(6**0.5)),
        ("quietest -n 4 -q 2 -D 1", "refuter", None),
    ],
)
def test_results_as_json_and_in_words(cli, arguments, key, expected):
    record, text = cli(*arguments.split(), "--json").json, cli(*arguments.split())
    assert record[key] == expected
    assert text.status == 0 and record["meaning"] in " ".join(text.out.split())


def test_values_past_the_range_of_floats_and_of_printing(cli):
    record = cli("advantage", "clique", "-n", "1e90", "-k", "1e80", "-D", 60, "--json").json
    assert Decimal(record["advantage_squared"]).adjusted() > 4300 and len(record["fraction"]) > 4300


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("advantage quiet -n 1e6 -q 1e4 -D 40", "the largest that works is 16"),
        ("advantage quiet -n 100 -q 10 -D -1", "degree"),
        ("advantage flat -n 100 -q 10 -D 3", "detect"),
        ("advantage coloring -n 100 -q 10 -p 1 -D 3", "strictly between"),
        ("advantage clique -n 100 -k 10 --null-p 0.3 -D 3", "its own p"),
        ("advantage cliques -n 100 -q 10 --null-p 0.3 --versus 11 -D 3", "not both"),
        ("mmse coloring -n 100 -q 10 -D 6", "the largest that works is 5"),
        ("mmse coloring -n 100 -q 10 -D 11 --bound", "the largest that works is 10"),
        ("mmse quiet -n 100 -q 10 -D 3 --bound", "does not apply"),
        ("mmse flat -n 100 -q 10 -D 3", "dependent edges"),
        ("mmse coloring -n 1 -q 1 -D 3", "at least 2"),
        ("advantage cliques -n 100 -q 10 -D 3 --bound", "--versus"),
        ("advantage cliques -n 100 -q 2 --versus 3 -D 6 --bound", "divides by zero"),
        ("threshold partial", "sizes"),
        ("threshold quiet --versus", "cliques and coloring"),
        ("threshold quiet -p 0.3", "no parameter p"),
        ("threshold nothing", "must be one of"),
        ("quietest -n 30 -q 3 -D 3", "largest is 9"),
        ("quietest -n 5 -D 3", "exactly one"),
    ],
)
def test_bad_input(cli, arguments, cause):
    assert cli(*arguments.split()).refused(cause)
