import pytest

from planted.formats import read_graph


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes under a name, and return the path."""

    def save(content, name="graph"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def read(saved):
    return lambda content, name="graph", **options: read_graph(saved(content, name), **options)


@pytest.fixture
def edges_of(read):
    """The edges in a file, as a set of 'u-v' under the names that the file gave."""

    def edges(*arguments, **options):
        graph = read(*arguments, **options)
        return {"-".join(sorted(str(graph.names[v]) for v in pair)) for pair in graph.edges().tolist()}

    return edges
