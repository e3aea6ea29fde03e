"""Searches and ranks. A row is a node."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from benchmarks.library.cases import case


def random_graph(nodes, degree, random):
    G = sparse.random_array((nodes, nodes), density=degree / nodes, format="csr", rng=random)
    G.data = 1 + 9 * G.data
    return G


@case("components", "SciPy", large=1_000_000)
def components(rows, random):
    G = random_graph(rows, 2, random)
    G = G + G.T
    return {"G": G, "verbose": False}, lambda: csgraph.connected_components(G, connection="strong")


@case("shortestPath", "SciPy", large=500_000)
def shortest_path(rows, random):
    G = random_graph(rows, 10, random)
    return {"G": G, "sourceNode": 1}, lambda: csgraph.dijkstra(G, indices=0)


@case("shortestPath", "SciPy", large=1_000_000)
def shortest_path_on_a_grid(rows, random):
    line = sparse.diags_array([np.ones(int(rows**0.5) - 1)] * 2, offsets=[1, -1])
    G = sparse.kronsum(line, line, format="csr")
    G.data = random.random(G.nnz)
    return {"G": G, "sourceNode": 1}, lambda: csgraph.dijkstra(G, indices=0)


@case("pageRank", "SciPy", large=500_000)
def page_rank(rows, random):
    G = random_graph(rows, 10, random)

    def peer():
        outgoing, ranks = G.sum(0), np.full(rows, 1 / rows)
        shares = np.divide(0.85, outgoing, out=np.zeros(rows), where=outgoing > 0)
        for _ in range(20):
            ranks = G @ (shares * ranks)
            ranks += (1 - ranks.sum()) / rows
        return ranks

    return {"G": G, "seed": 1}, peer
