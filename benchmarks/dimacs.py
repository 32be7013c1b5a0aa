"""`planted solve` on shuffled copies of the DIMACS coloring graphs, beside the published figures."""

import argparse
import csv
from pathlib import Path

from harness import Solved, heading, interval, public_graph, row, solve_and_verify, suite_options

QUICK_SECONDS = 3


def index(options):
    with open(options.graphs / "index.csv", newline="") as stream:
        return {entry["instance"]: entry for entry in csv.DictReader(stream)}


def published_cells(entry):
    fastest = entry["fastest_published"] and f"{entry['seconds_published']} ({entry['fastest_published']})"
    return interval(entry["lower"], entry["upper"]), fastest, interval(entry["planted_lower"], entry["planted_colors"])


def summarize(results, entries):
    def named(holds):
        return [name for name, result in results.items() if holds(result, entries[name])]

    def listed(names):
        return f"{len(names)}: {', '.join(names)}" if names else 0

    optimal = named(lambda result, _: result.optimal)
    heading(f"Of {len(results)} graphs", "Target, of 134", "Measured")
    row("proved optimal", 110, len(optimal))
    row(f"of those, within {QUICK_SECONDS} s", 95, sum(results[name].seconds <= QUICK_SECONDS for name in optimal))
    row("colors as few as the best published", 122, len(named(lambda ours, entry: ours.colors <= int(entry["upper"]))))
    row("checks longer than the search and 2 s", 0, listed(named(lambda result, _: not result.checked_in_time)))
    row("closed here, and by none of the six solvers", "", listed([n for n in optimal if not is_closed(entries[n])]))
    row("closed by one of them, and not here", "", listed(named(lambda ours, e: is_closed(e) and not ours.optimal)))


def is_closed(entry):
    return bool(entry["fastest_published"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", type=Path, metavar="FOLDER", help="holds index.csv, and each graph as NAME.col.b.gz")
    options = suite_options(parser, index, time_limit=60)
    entries, results = index(options), {}
    heading("Graph", "Vertices", *Solved.TITLES, "Published bounds", "Fastest published, s", "0.1.0")
    for name in options.names:
        graph = public_graph(options, f"{name}.col.b.gz")
        results[name] = solve_and_verify(graph, options.time_limit)
        row(name, graph.n, *results[name].cells(), *published_cells(entries[name]))
    summarize(results, entries)


if __name__ == "__main__":
    main()
