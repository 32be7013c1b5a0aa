"""Slow readings of the manual's formula, of LRAT and of an exported formula, sharing no code with the package."""

import base64
import json
from itertools import combinations

import numpy as np

from planted.runtime.budget import Budget
from planted.search.coloring.question import Question


def ask(graph, colors, clique=(), key=0, budget=None):
    return Question(graph, colors, np.full(graph.n, -1), np.array(clique, np.int64), budget or Budget(), key)


def finish(steps):
    """What a generator returns, and what it yielded."""
    yielded = []
    while True:
        try:
            yielded.append(next(steps))
        except StopIteration as end:
            return end.value, yielded


def formula(graph, proof):
    """The clauses of an ``lrat`` proof, as the manual defines them."""
    adjacent = graph.to_numpy()[np.ix_(proof["vertices"], proof["vertices"])]
    n, k = len(adjacent), proof["colors"]
    lists, done = [set(range(min(k, v + 1))) for v in range(n)], set()
    while fixed := [(v, min(lists[v])) for v in range(n) if len(lists[v]) == 1 and v not in done]:
        for v, color in fixed:
            done.add(v)
            for u in np.flatnonzero(adjacent[v]):
                lists[u].discard(color)
    x = {pair: i for i, pair in enumerate([(v, c) for v in range(n) for c in sorted(lists[v])], 1)}
    clauses = [[x[v, c] for c in sorted(lists[v])] for v in range(n)]
    for u, v in combinations(range(n), 2):
        clauses += [[-x[u, c], -x[v, c]] for c in sorted(lists[u] & lists[v]) if adjacent[u, v]]
    for v in range(n):
        clauses += [[-x[v, c], -x[v, d]] for c, d in combinations(sorted(lists[v]), 2) if len(lists[v]) <= 32]
    for v in range(proof["ordered"]):
        for c in sorted(lists[v] - {0}) if len(lists[v]) > 1 else ():
            if {c - 1} not in lists[:v]:
                clauses.append([-x[v, c], *(x[u, c - 1] for u in range(v) if c - 1 in lists[u])])
    members = iter(proof["cliques"])
    for size in proof["clique_sizes"]:
        clique = [next(members) for _ in range(size)]
        for c in sorted(set().union(*(lists[v] for v in clique))):
            clauses.append([x[v, c] for v in clique if c in lists[v]])
    return clauses


def decode(text):
    """The steps of an ``lrat`` proof, each a clause and its hints."""
    runs, number, shift = [[]], 0, 0
    for byte in base64.b64decode(text):
        number, shift = number | (byte & 127) << shift, shift + 7
        if byte < 128:
            runs[-1].append(number) if number else runs.append([])
            number = shift = 0
    return [([(-1) ** x * (x // 2) for x in run], hints) for run, hints in zip(runs[:-1:2], runs[1::2], strict=True)]


def encode(steps):
    data = bytearray()
    for clause, hints in steps:
        for number in [*(2 * abs(x) + (x < 0) for x in clause), 0, *hints, 0]:
            while number >= 128:
                data.append(number & 127 | 128)
                number >>= 7
            data.append(number)
    return base64.b64encode(data).decode()


def refutes(clauses, steps):
    """Whether every step follows by its hints, each a unit and the last a conflict, and the last step is empty."""
    clauses = list(clauses)
    for clause, hints in steps:
        true = {-x for x in clause}
        for place, hint in enumerate(hints, 1):
            left = [x for x in clauses[hint - 1] if -x not in true] if 0 < hint <= len(clauses) else None
            if left is None or len(left) != (place < len(hints)) or true.intersection(left):
                return False
            true.update(left)
        if not hints:
            return False
        clauses.append(clause)
    return bool(steps) and not clauses[-1]


def read_export(prefix):
    """The number of colors, the vertices' names, the clauses and the steps of two exported files."""
    lines = prefix.with_suffix(".cnf").read_text().splitlines()
    names = [json.loads(line.split(" ", 3)[3]) for line in lines if line.startswith("c vertex ")]
    (_, _, variables, count), *rows = [line.split() for line in lines if not line.startswith("c ")]
    assert int(count) == len(rows) and all(row[-1] == "0" for row in rows)
    steps = []
    for number, line in enumerate(prefix.with_suffix(".lrat").read_text().splitlines(), len(rows) + 1):
        first, *rest, last = map(int, line.split())
        assert (first, last) == (number, 0)
        steps.append((rest[: rest.index(0)], rest[rest.index(0) + 1 :]))
    return int(variables) // len(names), names, [list(map(int, row[:-1])) for row in rows], steps


def holds_of_every_coloring(clause, k, adjacent):
    """Whether a clause has one of the forms that an exported formula may have."""
    no = [divmod(-x - 1, k) for x in clause if x < 0]
    yes = {divmod(x - 1, k) for x in clause if x > 0}
    if len(no) == 2:
        (u, c), (v, d) = no
        return not yes and (c != d if u == v else c == d and adjacent(u, v))
    if len(no) == 1:
        [(v, c)] = no
        return c > v or (c > 0 and yes == {(u, c - 1) for u in range(v)})
    clique, colors = {v for v, _ in yes}, {c for _, c in yes}
    complete = len(yes) == len(clique) * len(colors) and all(adjacent(u, v) for u, v in combinations(clique, 2))
    return not no and complete and k - len(colors) < max(1, len(clique))
