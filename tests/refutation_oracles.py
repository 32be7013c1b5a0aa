"""Test graphs and exact answers that share no code with the checker or the provers."""

from functools import cache

import networkx as nx
import numpy as np
from oracles import chromatic_number, clique_number, from_networkx

from planted.graph import Graph


def random_graph(n, p, seed):
    upper = np.triu(np.random.default_rng(seed).random((n, n)) < p, 1)
    return Graph.from_numpy(upper | upper.T)


def heaviest_independent_set(graph, weights):
    other = nx.complement(nx.from_numpy_array(graph.to_numpy()))
    nx.set_node_attributes(other, dict(enumerate(weights.tolist())), "weight")
    return nx.max_weight_clique(other)[1]


@cache
def small_graphs():
    """Every graph of up to 7 vertices, with its chromatic number and clique number."""
    graphs = [from_networkx(graph) for graph in nx.graph_atlas_g()]
    return [(graph, chromatic_number(graph), clique_number(graph)) for graph in graphs]
