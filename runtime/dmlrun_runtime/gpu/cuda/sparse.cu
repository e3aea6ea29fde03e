// Kernels on CSR matrices. `lanes` neighbouring threads, a power of two, share each cell of a result.

// `not_finite` counts such cells in each column of `right`. One that meets a zero which is not stored gives NaN.
// There are 2 ^ `shift` lanes. One column's rows are read past the cache, which is better spent on `right`.
template <bool ONE_COLUMN>
INLINE void multiply(
    const int* __restrict__ starts, const int* __restrict__ columns, const double* __restrict__ values,
    const double* __restrict__ right, const double* __restrict__ not_finite, double* __restrict__ out, Size rows,
    Size cols, int shift) {
  const int lanes = 1 << shift, lane = threadIdx.x & (lanes - 1);
  const Size cell = thread_number() >> shift, row = cell / cols;
  double total = 0.0;
  if (row < rows) {
    const Size col = cell - row * cols, start = starts[row], stop = starts[row + 1];
    const double* column = right + col;
    double unmet = not_finite[col];
    for (Size first = start + lane; first < stop; first += 4 * lanes) {
      int places[4];
      double cells[4], met[4];
      EACH(k, 4) if (const Size at = first + k * lanes; at < stop) {
        places[k] = ONE_COLUMN ? __ldcs(columns + at) : columns[at];
        cells[k] = ONE_COLUMN ? __ldcs(values + at) : values[at];
      }
      EACH(k, 4) if (first + k * lanes < stop) met[k] = column[places[k] * cols];
      EACH(k, 4) if (first + k * lanes < stop) total = fma(cells[k], met[k], total);
    }
    if (unmet != 0.0 && lane == 0) {
      for (Size at = start; at < stop; at++) unmet -= !(fabs(column[columns[at] * cols]) < infinity());
      if (unmet != 0.0) total = not_a_number();
    }
  }
  total = add_lanes(total, 1, lanes);
  if (row < rows && lane == 0) out[cell] = total;
}

#define MULTIPLY(name, ONE_COLUMN)                                                                                \
  extern "C" __global__ void name(const int* starts, const int* columns, const double* values, const double* right, \
      const double* not_finite, double* out, Size rows, Size cols, Size shift) {                                  \
    multiply<ONE_COLUMN>(starts, columns, values, right, not_finite, out, rows, ONE_COLUMN ? 1 : cols, shift);    \
  }
MULTIPLY(times_column, true) MULTIPLY(times_dense, false)

// The cells of u %*% t(v) at the given places. Both are contiguous.
extern "C" __global__ void sampled_product(
    const int* __restrict__ rows, const int* __restrict__ columns, const double* __restrict__ u,
    const double* __restrict__ v, Size count, Size rank, Size lanes, double* out) {
  const int lane = threadIdx.x & (lanes - 1);
  const Size cell = thread_number() / lanes;
  double total = 0.0;
  if (cell < count) {
    const double *left = u + rows[cell] * rank, *right = v + columns[cell] * rank;
    for (Size at = lane; at < rank; at += lanes) total = fma(left[at], right[at], total);
  }
  total = add_lanes(total, 1, lanes);
  if (cell < count && lane == 0) out[cell] = total;
}

// One zero stands for all that a row leaves out.
template <class Fold>
INLINE void fold_rows(const int* starts, const double* values, Size rows, Size cols, Size lanes, double* out) {
  const int lane = threadIdx.x & (lanes - 1);
  const Size row = thread_number() / lanes;
  const Size first = row < rows ? starts[row] : 0, stop = row < rows ? starts[row + 1] : 0;
  Fold fold;
#pragma unroll 4
  for (Size at = first + lane; at < stop; at += lanes) fold.add(values[at]);
  merge_lanes(fold, 1, lanes);
  if (stop - first < cols) fold.add(0.0);
  if (row < rows && lane == 0) out[row] = fold.value(cols);
}

struct Squares : Sum {
  INLINE void add(double x) { Sum::add(x * x); }
};

#define FOLD_ROWS(Fold)                                                                                           \
  extern "C" __global__ void rows_##Fold(const int* starts, const double* values, Size rows, Size cols,           \
      Size lanes, double* out) {                                                                                  \
    fold_rows<Fold>(starts, values, rows, cols, lanes, out);                                                      \
  }
FOLD_ROWS(Sum) FOLD_ROWS(Squares) FOLD_ROWS(Mean) FOLD_ROWS(Prod) FOLD_ROWS(Min) FOLD_ROWS(Max)
