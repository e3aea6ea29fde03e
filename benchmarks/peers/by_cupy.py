"""The workloads as a practised CuPy user would write them: the NumPy versions, given CuPy in NumPy's place."""

from functools import partial
from types import FunctionType, SimpleNamespace

from benchmarks.peers import by_numpy

# Loops over scalars and tiny matrices are no work for a GPU, and are left out.
WORKLOADS = """bootstrap conjugate_gradient heat_diffusion kmeans line_search_svm monte_carlo nearest_neighbours
nonnegative_factors normal_equations option_pricing pagerank perceptron sparse_factorization""".split()  # noqa: SIM905


def on_cupy(name):
    import cupy
    from cupyx.scipy.sparse import csr_array

    sparse = SimpleNamespace(csr_array=csr_array, random_array=partial(_random_array, csr_array))
    names = {"np": cupy, "sp": sparse, "random": cupy.random.default_rng(1)}
    return FunctionType(getattr(by_numpy, name).__code__, vars(by_numpy) | names)


def _random_array(to_device, shape, density, format, rng):
    """On the host, as CuPy's own shuffles the numbers of all the cells."""
    return to_device(by_numpy.sp.random_array(shape, density=density, format=format, rng=1))
