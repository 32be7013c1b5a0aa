import base64
import itertools
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

import planted
from planted.experiments import Section
from planted.experiments.report import assembly
from planted.experiments.report.counting import edge_ratio
from planted.experiments.report.page import render
from planted.experiments.report.recovering import expected_wrong_pairs
from planted.experiments.report.refuting import least_proved_degree
from planted.experiments.report.title import half_error_exponent


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_report_covers_the_paper_in_one_file(cli, tmp_path):
    outcome = cli("reproduce", "--quick", "--workers", 1, "--json")
    sections = {section["name"]: section for section in outcome.json["sections"]}
    theorems = [f"theorem-2.{number}" for number in (5, 7, 9, 10, 16, 17, 20)]
    assert list(sections) == ["title", "gap", *theorems, "proposition-a.1"]
    assert [row["exponent"] for row in sections["theorem-2.17"]["table"]] == ["1", "3/4", "2/3"]
    assert "low-degree" in sections["title"]["claim"]
    coloring = sections["gap"]["table"][0]
    assert coloring["least k detected"] < coloring["least k recovered"]
    page = Page((tmp_path / "report.html").read_text("utf-8"))
    sources = [attributes["src"].split(",") for _, attributes in page.tags if "src" in attributes]
    assert [(kind, base64.b64decode(data)[1:4]) for kind, data in sources] == [("data:image/png;base64", b"PNG")] * 10
    assert all(attributes["href"][1:] in sections for _, attributes in page.tags if "href" in attributes)
    assert all(part[key] in page.text for part in sections.values() for key in ("claim", "finding", "finite_size"))


def test_an_interrupted_report_leaves_the_finished_sections(cli, tmp_path, monkeypatch):
    def interrupt(lab):
        assert "first" in (tmp_path / "report.html").read_text("utf-8")  # Already there, should the process be killed.
        raise KeyboardInterrupt

    steps = {"one": lambda lab: Section("one", "first", *"cdef", [{"g": "h"}], b""), "the second": interrupt}
    monkeypatch.setattr(assembly, "_steps", lambda: steps)
    outcome = cli("reproduce")
    assert outcome.status == 130 and "1 of 2 sections" in outcome.err
    assert "Missing: the second." in Page((tmp_path / "report.html").read_text("utf-8")).text


def test_the_exponents_of_fixed_degree_are_those_of_the_longest_path():
    assert half_error_exponent("clique", 1) == pytest.approx(2 / 3, abs=2e-4)
    assert half_error_exponent("coloring", 3) == pytest.approx(3 / 5, abs=2e-4)


def test_text_in_the_page_stays_text():
    text = '"><b>1 < 2 & 3'
    plain = Section(*"abcdef", [{"g": "h"}], b"")
    marked = replace(plain, **dict.fromkeys(list(vars(plain))[:6], text), table=[{text: text}])
    before, after = Page(render([plain], "")), Page(render([marked], text))
    assert [tag for tag, _ in before.tags] == [tag for tag, _ in after.tags] and after.text.count(text) == 9


def test_expected_wrong_pairs_match_a_count_on_samples():
    n, k, counts = 120, 30, []
    for seed in range(100):
        sample = planted.PartialCliques(n, 3, k).sample(rng=seed)
        adjacency, inside = sample.graph.to_numpy().astype(float), np.flatnonzero(sample.labels >= 0)
        u, v = np.array(list(itertools.combinations(inside, 2))).T
        joined = (adjacency @ adjacency)[u, v] > n / 4 + 5 * k / 8 - 3 / 2
        counts.append(np.sum(joined != (sample.labels[u] == sample.labels[v])))
    assert abs(np.mean(counts) - expected_wrong_pairs(n, 3, k)) < 4 * np.std(counts) / 10


def test_the_edge_ratio_is_the_degree_one_advantage():
    excess = planted.advantage_squared(planted.MultipleCliques(500, 9), 1, versus=12).excess
    assert edge_ratio(500, 9, 3) ** 2 == pytest.approx(float(excess))


def test_the_degree_that_the_proof_of_the_trace_bound_needs():
    assert [least_proved_degree(10**4, q) for q in (10, 25, 39, 40)] == [8, 20, 106, None]
