"""Lists, fixed colors and balanced classes, with gcol beside each job. Times exclude reading and compiling."""

import multiprocessing
import random
import time
import warnings
from collections import Counter

import networkx as nx
import numpy as np
from harness import row, run, timed

import planted

PEER_SECONDS = 5
PEER_METHODS = {1: "backtracking", 2: "tabu search"}

# Two well-known puzzles: one that is hard for people, and one that has no solution and is slow to backtrack over.
HARD = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
IMPOSSIBLE = ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4........."


def as_networkx(graph):
    converted = nx.empty_graph(graph.n)
    converted.add_edges_from(graph.edges().tolist())
    return converted


def _call_gcol(answers, function, arguments, options):
    import gcol

    random.seed(0)
    answers.send("started")
    start = time.perf_counter()
    try:
        answers.send(timed(getattr(gcol, function), *arguments, **options))
    except (ValueError, RecursionError) as error:
        answers.send((None, f"{str(error)!r} after {time.perf_counter() - start:.2f} s"))


def peer(function, describe, *arguments, **options):
    """A row for a function of gcol, which has no time limit and so runs in a process of its own."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=_call_gcol, args=(theirs, function, arguments, options))
    process.start()
    theirs.close()
    ours.recv()
    coloring, seconds = ours.recv() if ours.poll(PEER_SECONDS) else (None, f"no answer in {PEER_SECONDS} s")
    process.kill()
    process.join()
    outcome = seconds if coloring is None else f"{describe(list(coloring.values()))} in {seconds:.2f} s"
    row(f"peer: gcol `{function}`, {PEER_METHODS[options['opt_alg']]}", "", outcome)


def list_peers(graph, lists, colors):
    """gcol wants a list for every vertex, and colors from 0."""
    allowed = {v: [color - 1 for color in lists.get(v, range(1, colors + 1))] for v in graph}
    for method in PEER_METHODS:
        peer("node_list_coloring", colors_of, graph, allowed, opt_alg=method, it_limit=10**9)


def colors_of(labels):
    return f"{len(set(labels))} colors"


def sizes_of(labels):
    sizes = Counter(labels).values()
    return f"{len(sizes)} classes of {min(sizes)} to {max(sizes)}"


def read(options, name):
    """A public graph and its lists, with the vertices shuffled; None, with a row that says so, if not given."""
    if options.graphs is None:
        row(name, "", "skipped: needs --graphs")
        return None, None
    with warnings.catch_warnings(action="ignore"):
        graph = planted.read_graph(options.graphs / name)
    order = np.random.default_rng(options.seed).permutation(graph.n).tolist()
    lists = {at: graph.lists[v + 1] for at, v in enumerate(order) if v + 1 in (graph.lists or {})}
    return graph.renamed(None).subgraph(order), lists


def sudoku_lists(puzzle):
    return {cell: range(1, 10) if digit == "." else [int(digit)] for cell, digit in enumerate(puzzle)}


def list_row(job, target, graph, lists, options, **limits):
    solution, seconds = timed(planted.solve, graph, lists=lists, rng=options.seed, **limits)
    verdict = planted.verify(graph, solution, lists=lists)
    if solution.feasible:
        outcome = f"{solution.colors} colors{', optimal' * verdict.optimal}, by {solution.found_by}"
    else:
        outcome = "no coloring found" if solution.feasible is None else f"refuted by {solution.bound_method}"
    row(job, target, f"{outcome}, in {seconds:.2f} s" + ("" if verdict else f"; NOT VALID: {verdict.reason}"))


def warm_up():
    for puzzle in (HARD, IMPOSSIBLE):
        planted.solve(nx.sudoku_graph(), lists=sudoku_lists(puzzle))
    graph = planted.ErdosRenyi(450, p=0.1).sample(rng=0).graph
    planted.solve(nx.sudoku_graph(4), lists=dict.fromkeys(range(256), range(16)))
    planted.solve(graph, 17, balance=True)
    planted.solve(graph, lists=dict.fromkeys(range(450), range(14)), effort=0.02, balance=True)


def quasigroup(options, name, seconds):
    graph, lists = read(options, f"lists/{name}.1.col.gz")
    if graph is None:
        return
    order = round(graph.n**0.5)
    list_row(name, f"{order} colors in {seconds} s", graph, lists, options, time_limit=max(seconds, 20))
    list_peers(as_networkx(graph), lists, order)


def quasigroups(options):
    for name in ("order18.holes120", "order30.holes316", "order30.holes320", "order35.holes405"):
        quasigroup(options, f"qwhdec.{name}", 2)
    quasigroup(options, "qwhopt.order30.holes320", 2)


def sudokus(options):
    graph = nx.sudoku_graph()
    for job, target, puzzle in (
        ("a hard Sudoku", "solved in 0.1 s", HARD),
        ("a Sudoku with no solution", "refuted in 1 s", IMPOSSIBLE),
    ):
        list_row(job, target, graph, lists := sudoku_lists(puzzle), options)
        list_peers(graph, lists, 9)


def balance_row(job, target, graph, q, options):
    solution, seconds = timed(planted.solve, graph, q, balance=True, rng=options.seed)
    row(job, target, f"{sizes_of(solution.labels.tolist())} in {seconds:.3f} s")
    peer("equitable_node_k_coloring", sizes_of, as_networkx(graph), q, opt_alg=2, it_limit=100_000)


def balance(options):
    if (exams := read(options, "../cases/exams.col.gz")[0]) is not None:
        balance_row("exams in 29 slots", "a smaller spread than gcol's, in half its time", exams, 29, options)
    graph = planted.ErdosRenyi(600, p=0.1).sample(rng=options.seed).graph
    balance_row("G(600, 0.1) in 17 colors", "sizes within 1", graph, 17, options)


if __name__ == "__main__":
    warm_up()
    jobs = {"quasigroups": quasigroups, "sudokus": sudokus, "balance": balance}
    jobs["ORDER60"] = lambda options: quasigroup(options, "qwhdec.order60.holes1620", 60)
    jobs["ORDER33"] = lambda options: quasigroup(options, "qwhdec.order33.holes381.bal", 300)
    run(jobs, __doc__)
