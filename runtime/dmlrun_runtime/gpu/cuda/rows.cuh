// The steps of a fused pass. L neighbouring lanes hold one row: slot k of a lane is the column `left + k * L`.
// Slots past the width hold rubbish. Every lane of a warp takes every step, whether or not its row exists.

template <int L, int K>
INLINE double column_of(const double (&x)[K], int column) {
  return __shfl_sync(WHOLE_WARP, x[column / L], column % L, L);
}

template <class Fold, int L, int K>
INLINE Fold fold_row(const double (&x)[K], Size left, Size width) {
  Fold fold;
  EACH(k, K) if (left + k * L < width) fold.add(x[k], left + k * L);
  merge_lanes(fold, 1, L);
  return fold;
}

// A row of up to 8 cells is summed in SystemDS's very order, as the last bit breaks ties.
template <int L, int K>
INLINE double sum_row(const double (&x)[K], Size left, Size width) {
  if (K > 2 || width > 8) return fold_row<Sum, L>(x, left, width).value();
  double total = 0.0, carry = 0.0, plain = 0.0;
  EACH(column, K * L < 8 ? K * L : 8) {
    const double term = column_of<L>(x, column);
    if (column < width) {
      const double corrected = term + carry, next = total + corrected;
      carry = corrected - (next - total), total = next, plain += term;
    }
  }
  return total == total ? total : plain;
}

// Copies the right side of a product to shared memory, with zeros around it.
template <int ROWS, int COLS>
INLINE void stage(double (&to)[ROWS][COLS], const double* from, Size down, Size across, Size rows, Size cols) {
  for (int at = threadIdx.x; at < ROWS * COLS; at += THREADS) {
    const int row = at / COLS, col = at % COLS;
    to[row][col] = row < rows && col < cols ? from[row * down + col * across] : 0.0;
  }
  __syncthreads();
}

template <int L, int K>
INLINE double times_column(const double (&x)[K], const double (&factor)[K * L][1], Size left, Size width) {
  double total = 0.0;
  EACH(k, K) if (left + k * L < width) total = fma(x[k], factor[left + k * L][0], total);
  return add_lanes(total, 1, L);
}

// Merges the states that a block's threads have for each column of K slots, and leaves them in `parts` for `finish`.
// The block's columns begin at `start`, and the parts of one lie `bands` apart. `shared` takes 128 columns at a time.
template <class Fold, int L, int K, class StateOf>
INLINE void leave(StateOf state_of, double* shared, double* parts, Size first, Size bands, Size start, Size width) {
  constexpr int SLOTS = K * L < 128 ? K : 128 / L, COLUMNS = SLOTS * L, WARPS = THREADS / 32;
  EACH(round, (K + SLOTS - 1) / SLOTS) {
    EACH(slot, SLOTS) if (round * SLOTS + slot < K) {
      Fold fold = state_of(round * SLOTS + slot);
      merge_lanes(fold, L, 32);
      const int at = threadIdx.x / 32 * COLUMNS + slot * L + threadIdx.x % 32;
      if (threadIdx.x % 32 < L) shared[at] = fold.a, shared[WARPS * COLUMNS + at] = fold.b;
    }
    __syncthreads();
    const int inside = round * COLUMNS + threadIdx.x;
    if (threadIdx.x < COLUMNS && inside < K * L && start + inside < width) {
      Fold fold;
      EACH(warp, WARPS) fold.merge(shared[warp * COLUMNS + threadIdx.x], shared[(WARPS + warp) * COLUMNS + threadIdx.x]);
      double* part = parts + 2 * (first + (start + inside) * bands);
      part[0] = fold.a, part[1] = fold.b;
    }
    __syncthreads();
  }
}

// One warp merges the parts of one cell of a result, in an order that is the same on every run.
template <class Fold>
INLINE void finish_cell(const double* parts, Size first, Size count, double cells, double* out, double* told = 0) {
  Fold fold;
#pragma unroll 8
  for (Size at = first + threadIdx.x % 32; at < first + count; at += 32) fold.merge(parts[2 * at], parts[2 * at + 1]);
  merge_lanes(fold, 1, 32);
  if (threadIdx.x % 32) return;
  *out = fold.value(cells);
  if (told) *told = fold.value(cells);
}
