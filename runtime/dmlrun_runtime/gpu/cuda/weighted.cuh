// out = weighed(w, u %*% t(v), x) %*% v at the stored weights. A warp takes a row of them, and L lanes each weight.
// An instruction skips a stored zero, and a script does not.
// `others` has x at the same places if `is_matrix`. If not, it and `other` are a number.
extern "C" __global__ void __launch_bounds__(THREADS) times_factor(
    const int* __restrict__ starts, const int* __restrict__ columns, const double* __restrict__ weights,
    const double* __restrict__ others, double other, const double* __restrict__ u, const double* __restrict__ v,
    double* __restrict__ out, Size rows, Size rank, Size is_matrix) {
  const Size row = thread_number() / 32;
  if (row >= rows) return;
  if (others && !is_matrix) other = *others;
  const int left = threadIdx.x % L;
  double own[K], sums[K] = {};
  EACH(k, K) own[k] = left + k * L < rank ? u[row * rank + left + k * L] : 0.0;
  const Size stop = starts[row + 1];
  for (Size first = starts[row]; first < stop; first += 32 / L) {
    const Size at = first + threadIdx.x % 32 / L;
    const bool exists = at < stop;
    const double* met = v + (exists ? __ldcs(columns + at) : 0) * rank + left;
    const double w = exists ? __ldcs(weights + at) : 0.0, x = exists && is_matrix ? __ldcs(others + at) : other;
    double cells[K], p = 0.0;
    EACH(k, K) cells[k] = left + k * L < rank ? met[k * L] : 0.0;
    EACH(k, K) p = fma(own[k], cells[k], p);
    p = add_lanes(p, 1, L);
    const double factor = (SCRIPTED ? exists : w != 0.0) ? weighed(w, p, x) : 0.0;
    EACH(k, K) sums[k] = fma(factor, cells[k], sums[k]);
  }
  EACH(k, K) {
    const double total = add_lanes(sums[k], L, 32);
    if (threadIdx.x % 32 < L && left + k * L < rank) out[row * rank + left + k * L] = total;
  }
}
