import math
import re
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import planted
from planted.experiments.rules import evaluate
from planted.experiments.spec import read_spec

BASE = {"task": "recover", "model": "coloring", "n": 100, "q": 5}


@pytest.mark.parametrize(
    ("rule", "value"),
    [
        ("n^0.5", 20),
        ("2n", 800),
        ("0.5 sqrt(n)", 10),
        ("0.5*n**0.5", 10),
        ("n / 8 + q", 53),
        ("n^(1/4)", 400**0.25),
        ("2 log2(n)", 2 * math.log2(400)),
        ("sqrt(n log(n))", math.sqrt(400 * math.log(400))),
        ("1e-2 n", 4),
        ("n^-0.5", 0.05),
        ("ceil(n/7)", 58),
    ],
)
def test_rules_mean_what_they_say(rule, value):
    assert evaluate("k", rule, {"n": 400, "q": 3}) == pytest.approx(value)


@given(st.text("nq0123456789.+-*/^() sqrtloge'_[]", max_size=14))
def test_any_rule_gives_a_number_or_a_value_error(rule):
    try:
        assert math.isfinite(evaluate("k", rule, {"n": 400}))
    except ValueError as error:
        assert str(error).startswith("k ")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"trails": 3}, "unknown key 'trails': did you mean 'trials'"),
        ({"grid": {"methd": ["auto"]}}, "did you mean 'method'"),
        ({"k": 3}, "unknown key 'k'"),
        ({"model": "colouring"}, "got 'colouring'"),
        ({"task": "solve"}, "got 'solve'"),
        ({"method": "annealing"}, "got 'annealing'"),
        ({"q": [5, 101]}, "cell model=coloring, n=100, q=101: q must be between 1 and n=100"),
        ({"q": "2n"}, "q=2n: q must be between"),
        ({"q": "n^2/3"}, "ambiguous"),
        ({"q": "n^n^n"}, "no finite value"),
        ({"q": "abs(n)"}, "must be a number or a rule"),
        ({"q": 2.5}, "q must be an integer"),
        ({"q": True}, "q must be an integer"),
        ({"q": []}, "q has no values"),
        ({"q": [[1, 2]]}, "q must be a finite number"),
        ({"p": 1.5}, "p must be between 0 and 1"),
        ({"effort": 0}, "effort must be a number above 0"),
        ({"effort": 0.1, "time_limit": 1}, "only one of them"),
        ({"told": "no"}, "told must be true or false"),
        ({"trials": 0}, "trials must be an integer of at least 1"),
        ({"grid": {"trials": 3}}, "put it above [grid]"),
        ({"grid": {"q": [3]}}, "given twice"),
        ({"n": range(1000), "q": range(1000)}, "at most 200,000 cells"),
        ({"model": "partial", "k": 30}, "need 150 vertices"),
        ({"task": "refute", "model": "gnp", "k": 4}, "not both"),
        ({"task": "detect", "versus": "q"}, "versus must differ"),
        ({"task": "advantage"}, "needs D"),
        ({"task": "advantage", "degree": 2}, "did you mean 'D'"),
        ({"task": "advantage", "model": "quiet", "D": 40}, "out of reach"),
        ({"task": "advantage", "model": "flat", "D": 2}, "cell model=flat"),
        ({"method": [lambda graph: None, lambda graph: 0]}, "two methods are called <lambda>"),
        ({"method": lambda graph, q: None, "told": False}, "needs q"),
        ({"method": lambda graph, status: None, "status": 1}, "name of a column"),
    ],
)
def test_bad_specs_are_refused_by_name_before_a_store_exists(change, cause, tmp_path):
    with pytest.raises(ValueError, match=re.escape(cause)):
        planted.sweep(BASE | change, tmp_path / "store")
    assert not list(tmp_path.iterdir())


def test_a_cell_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr("planted.runtime.memory.available_memory", lambda: 10**9)
    with pytest.raises(ValueError, match=r"n=100000.*GB of memory"):
        planted.sweep(BASE | {"n": [100, 100_000]})


def test_spellings_of_one_cell_are_one_cell():
    [plain] = read_spec(BASE).cells
    spellings = [
        {"n": 100.0, "q": np.array([5]), "p": "1/2", "method": "auto", "effort": 1.0, "told": True},
        {"q": [5, "n/20", "0.5 sqrt(n)"]},
        {"model": planted.PlantedColoring},
    ]
    specs = [BASE | spelling for spelling in spellings] + [
        {"task": "recover", "model": planted.PlantedColoring(100, 5)}
    ]
    for spec in specs:
        [cell] = read_spec(spec).cells
        assert (repr(cell.parameters), cell.key) == (repr(plain.parameters), plain.key)


def test_each_model_takes_its_own_keys():
    cells = read_spec(BASE | {"model": ["coloring", "clique"], "q": [2, 3], "k": 9}).cells
    assert [cell.model for cell in cells] == [
        planted.PlantedColoring(100, 2),
        planted.PlantedColoring(100, 3),
        planted.PlantedClique(100, 9),
    ]


def test_seeds_follow_the_model_the_seed_and_the_trial_alone():
    def seeds(**change):
        return [cell.graph_seed(trial) for cell in read_spec(BASE | change).cells for trial in range(3)]

    assert seeds() == seeds(method="tabu", effort=0.1) == seeds(task="detect") == seeds(q=[4, 5])[3:]
    assert len({*seeds(), *seeds(seed=1), *seeds(q=6), *seeds(model="cliques")}) == 12
    assert seeds()[0] == 136812828420691  # Stores depend on this staying as it is.


def test_a_partial_keeps_what_it_fixed():
    [cell] = read_spec(BASE | {"method": partial(planted.recover, method="tabu")}).cells
    assert cell.parameters["method"] == "recover"
    with pytest.raises(ValueError, match="unknown key 'steps'"):
        read_spec(BASE | {"method": partial(lambda graph, steps: None, steps=3), "steps": 4})


def test_rules_set_and_use_the_keys_of_a_users_own_code():
    def blocks(n, gap, p):
        return planted.BlockModel(n, [[p + gap, p], [p, p + gap]])

    def method(graph, steps: int, strategy, name: str):
        return None

    own = {"gap": "0.2/sqrt(n)", "p": "10 gap", "steps": "n/3", "strategy": "largest first", "name": "1/2"}
    [columns] = read_spec({"task": "recover", "model": blocks, "method": method, **own, "n": 100}).columns
    assert [columns[key] for key in own] == [0.02, 0.2, 33, "largest first", "1/2"]
    assert [key for key in columns if key.endswith("_rule")] == ["gap_rule", "p_rule", "steps_rule"]


def test_a_key_may_serve_only_as_a_variable_of_rules():
    plan = read_spec(BASE | {"p": "c/n", "c": "x (q - 1)^2", "x": [0.5, 1]})
    assert [(cell["x"], cell["c"], cell["p"]) for cell in plan.columns] == [(0.5, 8, 0.08), (1, 16, 0.16)]
    assert plan.cells[0].parameters == read_spec(BASE | {"p": 0.08}).cells[0].parameters
    with pytest.raises(ValueError, match="n must be a number or a rule"):
        read_spec(BASE | {"n": "10 q", "q": "n/10"})
