"""Searches, ranks, embeddings and matchings, against SciPy and their definitions. Models wrote these tests."""

from itertools import permutations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.sparse import csgraph
from sklearn import cluster, metrics

from dmlrun import library as lib
from dmlrun_runtime.core.errors import DMLError
from dmlrun_runtime.kernels.graphs import paths, walks
from tests.library.support import NAN, close, rng
from tests.support import dense

ROADS = rng().integers(1, 9, (25, 25)) * (rng(1).random((25, 25)) < 0.08) * (1 - np.eye(25))
WEIGHTS = {
    "equal": lambda draw, count: np.ones(count),
    "uniform": lambda draw, count: draw.random(count),
    "skewed": lambda draw, count: np.exp(draw.normal(0, 8, count)),
    "two scales": lambda draw, count: draw.choice([1e-9, 1, 1, 1e12], count) * draw.random(count),
    "extreme": lambda draw, count: draw.choice([5e-324, 1e-300, 1e300, np.inf], count),
}


def random_graph(nodes, degree, weights="uniform", seed=0):
    G = sparse.random_array((nodes, nodes), density=min(1, degree / nodes), format="csr", rng=rng(seed))
    G.data = WEIGHTS[weights](rng(seed), G.nnz)
    return G


def with_stored_zeros(G):
    """Also the same graph without them."""
    G = G.copy()
    G.data[G.data < 0.4] = 0
    return G, sparse.csr_array(G.toarray())


def greatest_members(G):
    labels = csgraph.connected_components(G)[1]
    greatest = np.zeros(len(labels))
    np.maximum.at(greatest, labels, np.arange(len(labels)) + 1)
    return greatest[labels]


@pytest.mark.parametrize("degree", [0, 0.3, 0.7, 2, 6])
@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csr_array.toarray])
def test_components_groups(degree, form, either_tier):
    G = random_graph(600, degree)
    G = G + G.T
    close(lib.components(form(G), verbose=False), greatest_members(G))


def test_components_of_many_nodes_and_of_a_long_chain():
    order = rng().permutation(100_000)
    chain = sparse.csr_array((np.ones(99_999), (order[1:], order[:-1])), (100_000, 100_000))
    for G in (chain, random_graph(100_000, 0.8)):
        close(lib.components(G + G.T, verbose=False), greatest_members(G))


def test_components_takes_no_stored_zero_for_an_edge(either_tier):
    G = sparse.triu(random_graph(900, 4)).tocsr()
    stored, plain = with_stored_zeros(G + G.T)
    close(lib.components(stored, verbose=False), greatest_members(plain))


def test_components_in_rounds(capsys):
    close(lib.components(ROADS + ROADS.T), greatest_members(ROADS))
    assert capsys.readouterr().out.endswith("#diff = 0.0\n")
    close(lib.components(np.eye(5, k=1) + np.eye(5, k=-1), maxi=2, verbose=False), [3, 4, 5, 5, 5])
    lib.components(np.eye(101))
    assert capsys.readouterr().out == "Connected components: 101\n"


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("degree", [0, 1.5, 5, 40])
def test_shortestPath_distances(weights, degree, either_tier):
    G = random_graph(300, degree, weights)
    for start in (0, 299):
        expected = csgraph.dijkstra(G, indices=start)[:, None]
        assert_array_equal(lib.shortestPath(G, sourceNode=start + 1), expected)


@pytest.mark.parametrize("weights", ["equal", "uniform"])
def test_shortestPath_needs_no_heap_for_ordinary_weights(weights, monkeypatch):
    monkeypatch.delattr(paths, "_dijkstra")
    line = sparse.diags_array([np.ones(199), np.ones(199)], offsets=[1, -1])
    grid = sparse.kronsum(line, line, format="csr")
    grid.data = WEIGHTS[weights](rng(), grid.nnz)
    for G in (grid, random_graph(50_000, 8, weights), sparse.eye_array(50_000, k=1, format="csr")):
        assert_array_equal(lib.shortestPath(G, sourceNode=1)[:, 0], csgraph.dijkstra(G, indices=0))


@pytest.mark.parametrize("budget", [paths._BUDGET, -2])
def test_shortestPath_takes_no_stored_zero_for_an_edge(budget, monkeypatch, either_tier):
    monkeypatch.setattr(paths, "_BUDGET", budget)
    stored, plain = with_stored_zeros(random_graph(900, 8))
    assert_array_equal(lib.shortestPath(stored, sourceNode=1)[:, 0], csgraph.dijkstra(plain, indices=0))


@pytest.mark.parametrize("verbose", [False, True])
def test_shortestPath_of_so_many_edges(verbose):
    expected = np.where(np.arange(25) == 3, 0, np.inf)
    for hops in range(1, 9):
        expected = np.minimum(expected, (expected[:, None] + np.where(ROADS, ROADS, np.inf)).min(0))
        close(lib.shortestPath(ROADS, hops, 4, verbose), expected)


def stationary(G, landing, alpha=0.85):
    landing, outgoing = landing / landing.sum(), G.sum(0)
    steps = np.where(outgoing > 0, G / np.maximum(outgoing, 1e-300), landing[:, None])
    return np.linalg.solve(np.eye(len(G)) - alpha * steps, (1 - alpha) * landing)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_pageRank_of_weighted_links_and_dead_ends(form):
    assert (ROADS.sum(0) == 0).any()
    close(lib.pageRank(form(ROADS), max_iter=10**9), stationary(ROADS, np.ones(25)), 1e-11)
    assert lib.pageRank(form(ROADS)).sum() == pytest.approx(1)
    assert_array_equal(lib.pageRank(form(ROADS), seed=3), lib.pageRank(form(ROADS), seed=3))


@pytest.mark.parametrize("name", ["e", "u"])
def test_pageRank_personalised(name):
    landing = rng().integers(3, size=25) * 1.0
    close(lib.pageRank(ROADS, alpha=0.6, max_iter=200, **{name: landing}), stationary(ROADS, landing, 0.6), 1e-11)


def test_pageRank_with_both_vectors_is_the_plain_recurrence():
    p, e, u = rng().random((3, 25))
    step = 0.85 * ROADS + 0.15 * np.outer(e, u)
    close(lib.pageRank(ROADS, p, e, u[None], max_iter=11), np.linalg.matrix_power(step, 11) @ p, 1e-11)


def test_deepWalk_finds_planted_communities():
    groups = np.arange(150) % 3
    G = np.triu(rng().random((150, 150)) < np.where(groups[:, None] == groups, 0.25, 0.01), 1) * 1.0
    embed = lib.deepWalk.using(seed=1)
    Phi = embed(G + G.T, w=3, d=12, gamma=8, t=20)
    assert metrics.adjusted_rand_score(groups, cluster.KMeans(3, n_init=3, random_state=0).fit_predict(Phi)) > 0.95
    assert_array_equal(embed(sparse.csr_array(G + G.T), w=3, d=12, gamma=8, t=20), Phi)


@pytest.mark.parametrize("G", [np.zeros((1, 1)), np.eye(3, k=1)])
def test_deepWalk_with_dead_ends(G, either_tier):
    Phi = lib.deepWalk(G, w=9, d=3, gamma=2, t=4)
    assert Phi.shape == (len(G), 3) and np.isfinite(Phi).all()


def test_a_walk_picks_among_the_edges_evenly():
    G = np.array([[0.0, 9, 1, 1], [1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 1, 0]])
    found = walks.random_walks(G, np.ones((3000, 1)), rng().random((3000, 2)))
    routes, counts = np.unique(found, axis=0, return_counts=True)
    assert routes.tolist() == [[1, 2, 1], [1, 3, 0], [1, 4, 3]]
    assert_allclose(counts, 1000, rtol=0.1)


def test_skip_gram_descends_the_gradient_of_its_likelihood(either_tier):
    route, model = np.array([[1.0, 5, 2, 1, 0]]), rng().normal(size=(2, 5, 9))

    def likelihood(vectors, branches):
        total = 0.0
        for i, j in permutations(range(4), 2):
            node = 5 + int(route[0, j]) - 1
            while node > 1 and abs(i - j) <= 2:
                score = vectors[int(route[0, i]) - 1] @ branches[node // 2 - 1]
                total, node = total - np.logaddexp(0, -score if node % 2 else score), node // 2
        return total

    nudges = 1e-6 * np.eye(model.size).reshape(-1, *model.shape)
    slopes = [(likelihood(*model + nudge) - likelihood(*model - nudge)) / 2e-6 for nudge in nudges]
    close((np.array(walks.skip_gram(route, *model, 2, 1e-8)) - model) / 1e-8, slopes, 1e-5)


def best_stable(wishes, scores, capacities):
    """By trying every matching: the position in each proposer's list, or the list's length if it has no place."""
    length, found = wishes.shape[1], []
    for places in product(range(length + 1), repeat=len(wishes)):
        held = [[] for _ in scores]
        for proposer, place in enumerate(places):
            if place < length:
                held[wishes[proposer, place] - 1].append(scores[wishes[proposer, place] - 1, proposer])
        if any(len(each) > room or 0 in each for each, room in zip(held, capacities, strict=True)):
            continue
        bars = [
            min(each, default=np.inf) if len(each) == room else 0 for each, room in zip(held, capacities, strict=True)
        ]
        if all(scores[a - 1, p] <= bars[a - 1] for p, place in enumerate(places) for a in wishes[p, :place]):
            found.append(places)
    return np.min(found, axis=0)


def shuffled_rows(rows, cols, seed):
    return rng(seed).random((rows, cols)).argsort(1) + 1


@pytest.mark.parametrize("seed", range(4))
def test_stableMarriage_is_the_best_for_the_proposers(seed, either_tier):
    P, A = shuffled_rows(4, 4, seed), shuffled_rows(4, 4, seed + 9)
    p_scores, a_scores = 4 - P.argsort(1), 4 - A.argsort(1)
    partners = P[range(4), best_stable(P, a_scores, [1] * 4)]
    expected = (np.arange(1, 5)[:, None] == partners) * a_scores
    close(lib.stableMarriage(P, A), expected)
    close(lib.stableMarriage(p_scores - 2, a_scores - 4.5, ordered=False), np.where(expected, expected - 4.5, 0))


def test_stableMarriage_of_many_with_ties_has_no_blocking_pair():
    P, A = rng().integers(1, 20, (2, 200, 200))
    matched = dense(lib.stableMarriage(P, A, ordered=False)) != 0
    assert (matched.sum(0) == 1).all() and (matched.sum(1) == 1).all()
    assert not ((P[matched.T][:, None] < P).T & (A[matched][:, None] < A)).any()


@pytest.mark.parametrize("seed", range(6))
def test_hospitalResidencyMatch_is_the_best_for_the_residents(seed, either_tier):
    R, H = shuffled_rows(6, 3, seed)[:, :2], shuffled_rows(3, 6, seed + 9) - 1
    capacities = rng(seed).integers(4, size=3)
    expected = np.zeros((6, 3))
    for resident, place in enumerate(best_stable(R, H, capacities)):
        if place < 2:
            expected[resident, R[resident, place] - 1] = place + 1
    residents, hospitals = lib.hospitalResidencyMatch(np.c_[R, np.zeros(6)], H, capacities)
    close(residents, expected)
    close(hospitals, (expected.T > 0) * H)


def test_hospitalResidencyMatch_keeps_the_best_of_many(either_tier):
    scores = shuffled_rows(1, 300, 0)
    close(lib.hospitalResidencyMatch(np.ones((300, 1)), scores, [[40]])[1], scores * (scores > 260))


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("components", [np.ones((2, 3))], "square"),
        ("components", [np.eye(3, k=1)], "symmetric"),
        ("components", [np.eye(3, k=1), 0, False], "symmetric"),
        ("shortestPath", [-ROADS, 0, 1], "positive"),
        ("shortestPath", [ROADS * NAN, 0, 1], "NaN"),
        ("shortestPath", [ROADS, 0, 26], "from 1 to 25"),
        ("pageRank", [-ROADS], "negative"),
        ("pageRank", [ROADS, np.ones(3)], "each of 25 nodes"),
        ("deepWalk", [ROADS, 0, 2, 1, 1], "positive"),
        ("stableMarriage", [np.ones((2, 2)), [[1, 2], [1, 2]]], "P must list all"),
        ("stableMarriage", [[[1, 2], [1, 2]], np.ones((2, 2))], "A must list all"),
        ("stableMarriage", [np.eye(2), np.eye(2), False], "no score of 0"),
        ("hospitalResidencyMatch", [[[3]], [[1]], [[1]]], "from 1 to 1"),
        ("hospitalResidencyMatch", [[[1]], [[1]], [[1], [1]]], "needs a capacity"),
        ("hospitalResidencyMatch", [[[1]], [[1]], [[-1]]], "negative"),
    ],
)
def test_bad_input_is_named(name, arguments, message):
    with pytest.raises(DMLError, match=message):
        getattr(lib, name)(*arguments)
