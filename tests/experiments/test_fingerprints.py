import importlib
import sys

import pytest

from planted.experiments.fingerprints import fingerprint


def _defined(source):
    namespace = {"__name__": "__main__"}
    exec(source, namespace)
    return namespace["f"]


@pytest.mark.parametrize(
    "source",
    [
        "def f(g): return {}",
        "def f(g, steps={}): return steps",
        "STEPS = {}\ndef f(g): return [STEPS for _ in g]",
        "def helper(): return {}\ndef f(g): return helper() + f(g)",
        "def make(x): return lambda g: x\nf = make({})",
        "import numpy as np\nW = np.full(2000, {})\ndef f(g): return W",
        "import functools\nf = functools.partial(round, ndigits={})",
        "from fractions import Fraction\nX = Fraction({}, 7)\ndef f(g): return X",
        "class C:\n def __init__(s, x): s.x = x\n def go(s, g): return s.x\nf = C({}).go",
        "import planted\nclass f(planted.LabelModel):\n def table(s, q): return dict(a=1/{})",
        "import planted\nf = planted.BlockModel(9, [[1/{}]])",
        "import numba\n@numba.njit\ndef k(): return {}\ndef f(g): return k()",
        "import argparse\nA = argparse.Namespace(steps={})\ndef f(g): return A.steps",
        "import types\nA = types.SimpleNamespace(steps={})\ndef f(g): return A.steps",
        "import dataclasses as d\nC = d.make_dataclass('C', ['x'], slots=True, frozen=True)\nf = C({})",
        "class C:\n __slots__ = ('x',)\nf = C()\nf.x = {}",
        "class C(dict): pass\nf = C()\nf.x = {}",
        "import collections\nf = collections.deque([{}])",
        "import decimal, re\nf = decimal.Decimal(1), re.compile('{}')",
        "import numpy as np\nf = np.random.default_rng({})",
        "import pandas as pd\nf = pd.DataFrame([[0]] * 99 + [[{}]] + [[0]] * 99)",
        "def f(g): return f.steps\nf.steps = {}",
        "from random import shuffle, random, seed\nseed()\ndef f(g): return shuffle, random, {}",
        "import numpy as np\nfrom numpy.random import rand\nrand()\ndef f(g): return rand, np.add, {}",
    ],
)
def test_a_fingerprint_follows_the_code_and_not_its_place(source):
    first, moved, edited = (_defined(text) for text in (source.format(1), "\n\n" + source.format(1), source.format(2)))
    assert fingerprint(first) == fingerprint(moved) != fingerprint(edited)
    assert not fingerprint(first).unseen


def test_a_fingerprint_ignores_a_global_named_like_an_attribute():
    assert len({fingerprint(_defined(f"n = {n}\ndef f(graph): return graph.n")) for n in (1, 2)}) == 1


@pytest.fixture
def own_package(tmp_path, monkeypatch):
    """Write the user's package `mine` afresh, as between two runs of a script."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in ("mine", "mine.settings"):
            sys.modules.pop(name, None)

    def write(settings, folder=tmp_path):
        (folder / "mine").mkdir(parents=True, exist_ok=True)
        (folder / "mine/__init__.py").write_text("def steps():\n from .settings import STEPS\n return STEPS")
        (folder / "mine/settings.py").write_text(settings)
        monkeypatch.syspath_prepend(folder)
        importlib.invalidate_caches()
        forget()

    yield write
    forget()


@pytest.mark.parametrize(
    ("source", "ignores_the_rest"),
    [
        ("from mine import settings\ndef f(g): return settings.STEPS", True),
        ("import mine.settings\ndef f(g): return mine.settings.STEPS", True),
        ("def f(g):\n from mine.settings import STEPS\n return STEPS", True),
        ("import mine\ndef f(g): return mine.steps()", True),
        ("def f(g):\n import mine.settings\n return mine.settings.STEPS", False),
        ("from mine import settings\ndef f(g): return getattr(settings, 'STEPS')", False),
    ],
)
def test_a_fingerprint_follows_a_constant_in_the_users_module(source, ignores_the_rest, own_package):
    found = []
    for steps, other in ((1, 1), (1, 1), (2, 1), (1, 2)):
        own_package(f"STEPS, OTHER = {steps}, {other}")
        found.append(fingerprint(_defined(source)))
    assert found[0] == found[1] != found[2] and (found[0] == found[3]) == ignores_the_rest


def test_a_package_installed_from_a_folder_is_the_users_own(own_package, tmp_path):
    record = tmp_path / "site-packages/mine-1.dist-info"
    record.mkdir(parents=True)
    for name, text in {"direct_url.json": "{}", "INSTALLER": "pip", "RECORD": "mine/settings.py,,"}.items():
        (record / name).write_text(text)
    found = set()
    for steps in (1, 2):
        own_package(f"STEPS = {steps}", record.parent)
        found.add(fingerprint(_defined("from mine import steps as f")))
    assert len(found) == 2


@pytest.mark.parametrize(
    ("source", "unseen"),
    [
        ("import threading\nLOCK = threading.Lock()\ndef f(g): return LOCK", "an object of type lock"),
        ("import os\ndef f(g): return os.environ['STEPS']", "the environment"),
        ("def read(): return open('steps')\ndef f(g): return read()", "a file"),
    ],
)
def test_a_fingerprint_says_what_it_cannot_follow(source, unseen):
    assert fingerprint(_defined(source)).unseen == (unseen,)
