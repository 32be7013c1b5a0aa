import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.special import expit
from scipy.stats import binomtest, t

from planted.experiments import (
    Results,
    fit_threshold,
    plot,
    plot_advantage,
    plot_exponent,
    plot_heatmap,
    plot_success,
)
from planted.experiments.curves import curves_of, wilson_interval
from planted.experiments.store import Record, Store


def simulated(seed=0, *, width=0.08, trials=12, methods=("auto",)):
    """Trials whose chance of success crosses 1/2 at q = 0.7 n^0.6."""
    random, store = np.random.default_rng(seed), Store(None, create=True)
    grid = [(n, c, method) for n in (400, 1600, 6400) for c in (0.8, 1.1, 1.4, 1.7, 2, 2.6) for method in methods]
    cells = [{"task": "recover", "model": "coloring", "n": n, "q": round(c * n**0.5), "method": m} for n, c, m in grid]
    ids = store.register(cells, [{"q_rule": f"{c} sqrt(n)"} for _, c, _ in grid])
    for cell, found in zip(ids, cells, strict=True):
        wins = random.random(trials) < expit(np.log(0.7 * found["n"] ** 0.6 / found["q"]) / width)
        store.add((cell, Record(i, 0, "ok", float(i), bool(win), "{}", None)) for i, win in enumerate(wins))
    return Results(store, store.cells())


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.mark.parametrize(("successes", "trials"), [(0, 1), (0, 20), (7, 20), (20, 20)])
def test_bands_are_wilsons(successes, trials):
    expected = binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson_interval(successes, trials) == pytest.approx(expected, abs=1e-6)


def test_bands_of_numbers_are_students():
    curve = curves_of(simulated(), "q", "seconds")[0]
    expected = t.interval(0.95, 11, 5.5, np.std(range(12), ddof=1) / 12**0.5)
    assert (curve.low[0], curve.high[0]) == pytest.approx(expected)


@pytest.mark.parametrize("width", [0.08, 1e-6])
def test_the_interval_covers_a_known_exponent(width):
    fits = [fit_threshold(simulated(seed, width=width)) for seed in range(30 if width > 0.01 else 1)]
    assert np.mean([fit.interval[0] < 0.6 < fit.interval[1] for fit in fits]) >= 0.85
    assert np.mean([fit.exponent for fit in fits]) == pytest.approx(0.6, abs=0.02 if width > 0.01 else 0.06)
    assert all(0.01 < fit.interval[1] - fit.interval[0] < 0.2 for fit in fits)


def test_a_fit_needs_crossings_of_one_method():
    with pytest.raises(ValueError, match="two values of n"):
        fit_threshold(simulated().where(q_rule=["0.8 sqrt(n)", "1.1 sqrt(n)"], n=[1600, 6400]))
    with pytest.raises(ValueError, match="one value of method"):
        fit_threshold(simulated(methods=("a", "b")))


def test_curves_show_each_cells_share(ax):
    results = simulated()
    plot_success(results, ax, scale=0.5)
    assert [line.get_label() for line in ax.lines] == ["n=400", "n=1600", "n=6400"]
    shares = [cell["successes"] / 12 for cell in results.summary()]
    assert np.concatenate([line.get_ydata() for line in ax.lines]) == pytest.approx(shares)
    assert ax.lines[2].get_xdata() == pytest.approx([0.8, 1.1, 1.4, 1.7, 2, 2.6])


def test_curves_along_n_follow_the_rules(ax):
    plot_success(simulated(), ax, x="n")
    assert (ax.lines[0].get_label(), len(ax.lines), len(ax.lines[0].get_xdata())) == ("q=0.8 sqrt(n)", 6, 3)


def test_the_heat_map_has_a_tile_a_cell_and_the_papers_line(ax):
    results = simulated()
    plot_heatmap(results, ax)
    shades = np.concatenate([mesh.get_array().ravel() for mesh in ax.collections])
    assert shades.tolist() == pytest.approx([cell["successes"] / 12 for cell in results.summary()])
    [line] = ax.lines
    assert line.get_ydata() == pytest.approx(np.sqrt(line.get_xdata()))


def test_advantage_by_degree_and_its_exponent(sweep, ax):
    rules = [f"{1.1**i} n^(3/4)" for i in range(-10, 3)]
    results = sweep({"task": "advantage", "model": "corrected", "n": [10**4, 10**12], "q": rules, "D": [3, 4]})
    plot_advantage(results.where(n=10**4, q=1000), ax)
    assert ax.lines[0].get_ydata()[0] == pytest.approx(np.log10(10**4 * 9999 * 9998 / 6 / 999**4))
    for fit in plot_exponent(results, Figure().subplots()):
        assert fit.interval[0] <= 0.75 <= fit.interval[1] < 0.76


def test_plot_picks_panels_and_takes_names_as_text(tmp_path):
    drawn = plot(simulated(methods=("auto", r"$\nonsense{$")), tmp_path / "all.svg")
    assert drawn.panels == ("success", "heatmap", "heatmap", "exponent") and len(drawn.fits) == 2
    assert "nonsense" in (tmp_path / "all.svg").read_text()
