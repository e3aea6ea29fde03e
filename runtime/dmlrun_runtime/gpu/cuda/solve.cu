// Solves a small system in one block, by elimination with partial pivoting. A zero pivot leaves cells that are not finite.

constexpr int MOST_ROWS = 64, MOST_COLS = 80;  // of both sides together

extern "C" __global__ void solve(
    const double* a, const double* b, double* out, Size rows, Size others, Size a_down, Size a_across, Size b_down,
    Size b_across) {
  __shared__ double m[MOST_ROWS][MOST_COLS + 1];
  const int n = rows, cols = rows + others, lane = threadIdx.x % 32, warp = threadIdx.x / 32, WARPS = THREADS / 32;
  for (int row = warp; row < n; row += WARPS) {
    for (int col = lane; col < cols; col += 32) {
      m[row][col] = col < n ? a[row * a_down + col * a_across] : b[row * b_down + (col - n) * b_across];
    }
  }
  __syncthreads();
  for (int step = 0; step < n; step++) {
    Maxindex pivot;  // every warp finds it. Counting rows from the end makes it the first of the largest
    for (int row = step + lane; row < n; row += 32) pivot.add(fabs(m[row][step]), n - 1 - row);
    merge_lanes(pivot, 1, 32);
    const int chosen = n - (int)pivot.value();
    __syncthreads();
    if (threadIdx.x < cols) {
      const double cell = m[step][threadIdx.x];
      m[step][threadIdx.x] = m[chosen][threadIdx.x], m[chosen][threadIdx.x] = cell;
    }
    __syncthreads();
    const int row = step + 1 + threadIdx.x / 4;
    if (row < n) {
      const double factor = m[row][step] / m[step][step];
      for (int col = step + 1 + threadIdx.x % 4; col < cols; col += 4) m[row][col] -= factor * m[step][col];
    }
    __syncthreads();
  }
  for (int step = n - 1; step >= 0; step--) {
    for (int col = n + threadIdx.x % 4, row = threadIdx.x / 4; col < cols && row <= step; col += 4) {
      const double unknown = m[step][col] / m[step][step];
      if (row == step) out[row * others + col - n] = unknown;
      else m[row][col] -= m[row][step] * unknown;
    }
    __syncthreads();
  }
}
