"""Small groups of automorphisms, by refining vertex classes along random paths (after McKay, 1981)."""

import itertools

import numpy as np

from planted.graph import Graph
from planted.runtime.effort import Steps
from planted.runtime.jit import Array

_PATHS = 24
_LONGEST_PATH = 24  # Longer ones come from many interchangeable vertices, whose symmetry is of no use here.
_LARGEST_GROUP = 32
_MOST_GROUPS = 16


def _discrete(graph: Graph, adjacency: Array, codes: Array, rng: np.random.Generator) -> Steps[Array | None]:
    """Split the vertices into classes of one, in a way that depends on their names only through the random choices."""
    labels, count, choices = np.zeros(graph.n, np.int64), 1, 0
    while count < graph.n and choices <= _LONGEST_PATH:
        _, labels = np.unique(labels << 40 | adjacency @ codes[labels], return_inverse=True)
        yield 30_000 + graph.n**2 / 2
        if labels.max() + 1 == count:
            labels[rng.choice(np.flatnonzero(labels == np.bincount(labels).argmax()))] = count
            choices += 1
        count = labels.max() + 1
    return labels if count == graph.n else None


def _automorphisms(graph: Graph, rng: np.random.Generator) -> Steps[list[Array]]:
    """Random ones other than the identity. Two paths that end alike give one."""
    adjacency, codes = graph.to_numpy().astype(np.int64), rng.integers(2**30, size=graph.n)
    first, found = (yield from _discrete(graph, adjacency, codes, rng)), dict[bytes, Array]()
    for path in range(_PATHS):
        if first is None or (path == _PATHS // 4 and not found):
            break
        if (other := (yield from _discrete(graph, adjacency, codes, rng))) is not None:
            image = np.argsort(other)[first]
            if (first != other).any() and graph.subgraph(image) == graph:
                found[image.tobytes()] = image
    return list(found.values())


def _powers(image: Array, most: int) -> Array | None:
    """The cyclic group of a permutation, one element a row, unless it has more than `most`."""
    powers = [np.arange(len(image))]
    while ((power := image[powers[-1]]) != powers[0]).any():
        if len(powers) == most:
            return None
        powers.append(power)
    return np.array(powers)


def small_groups(graph: Graph, rng: np.random.Generator) -> Steps[list[Array]]:
    """Abelian groups of automorphisms, one element a row, with those of fewest orbits first.

    Of groups that look alike in their orbits only one is kept, since they are usually conjugate.
    """
    cyclic = {}
    for image in (yield from _automorphisms(graph, rng)):
        powers = _powers(image, _LARGEST_GROUP**2)
        for order in range(2, _LARGEST_GROUP + 1):
            if powers is not None and len(powers) % order == 0:
                group = powers[:: len(powers) // order]
                cyclic[group.min(axis=0).tobytes()] = group
        yield 200_000
    groups = list(cyclic.values())
    for one, other in itertools.combinations(cyclic.values(), 2):
        if len(one) * len(other) <= _LARGEST_GROUP and (one[1][other[1]] == other[1][one[1]]).all():
            elements = {element.tobytes(): element for element in one[:, other].reshape(-1, graph.n)}
            groups.append(np.array(list(elements.values())))
    adjacency, kinds = graph.to_numpy(), dict[tuple[int, ...], Array]()
    for group in groups:
        orbits = group.min(axis=0)
        inner_edges = int((adjacency & (orbits[:, None] == orbits)).sum())
        kinds.setdefault((len(np.unique(orbits)), len(group), inner_edges), group)
        yield 30_000 + graph.n**2
    return [kinds[kind] for kind in sorted(kinds)[:_MOST_GROUPS]]
