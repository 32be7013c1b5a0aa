def test_find_writes_what_verify_accepts(cli):
    cli("sample", "partial", "-n", 200, "-q", 2, "-k", 20, "--seed", 1, "-o", "g.col")
    result = cli("find", "g.col", "-o", "s.sol", "--json").json
    assert [len(members) for members in result["sets"]] == [20, 20] and result["beyond_chance"]
    assert sorted([*result["sets"][0], *result["sets"][1], *result["left_out"]]) == list(range(1, 201))
    assert cli("verify", "g.col", "s.sol").status == 0


def test_a_missed_size_exits_1(cli):
    cli("sample", "gnp", "-n", 40, "--seed", 1, "-o", "g.col")
    outcome = cli("find", "g.col", "-k", 20)
    assert outcome.status == 1 and "proved maximum" in outcome.out
