// Running folds down the columns. A thread takes one chunk of one column, in three launches.

// value = term + factor * value. `b` is the product of the factors.
struct SumProd {
  double a = 0.0, b = 1.0;
  INLINE void merge(double term, double factor) { a = term + factor * a, b *= factor; }
  INLINE double value() const { return a; }
};

template <class Fold>
INLINE void take(Fold& fold, const double* cell, Size) { fold.add(*cell); }
INLINE void take(SumProd& fold, const double* cell, Size across) { fold.merge(cell[0], cell[across]); }

constexpr Size TOTALS = 0, CARRIES = 1;  // and then the cells

template <class Fold>
INLINE void scan(
    Size phase, const double* __restrict__ x, Size down, Size across, Size rows, Size cols, Size length, Size chunks,
    double* __restrict__ parts, double* __restrict__ out, double* __restrict__ strayed) {
  const Size at = thread_number(), chunk = at / cols, col = at % cols;
  if (chunk >= (phase == CARRIES ? 1 : chunks)) return;
  const Size first = chunk * length, stop = first + length < rows ? first + length : rows;
  Fold fold;
  if (phase == TOTALS) {
#pragma unroll 8
    for (Size row = first; row < stop; row++) take(fold, x + row * down + col * across, across);
    parts[2 * at] = fold.a, parts[2 * at + 1] = fold.b;
  } else if (phase == CARRIES) {
    for (Size part = col; part < chunks * cols; part += cols) {
      const double a = parts[2 * part], b = parts[2 * part + 1];
      parts[2 * part] = fold.a, parts[2 * part + 1] = fold.b;
      fold.merge(a, b);
    }
  } else {
    if (chunk) fold.a = parts[2 * at], fold.b = parts[2 * at + 1];
#pragma unroll 8
    for (Size row = first; row < stop; row++) {
      take(fold, x + row * down + col * across, across);
      out[row * cols + col] = fold.value();
    }
    if (chunk + 1 < chunks) {  // the next chunk should have started from this value
      const double reached = fold.a, assumed = parts[2 * (at + cols)];
      const bool same = reached == assumed || (reached != reached && assumed != assumed);
      if (!same && !(fabs(reached - assumed) < 1e-11 * fmin(fabs(reached), fabs(assumed)))) *strayed = 1.0;
    }
  }
}

#define SCAN(Fold)                                                                                                \
  extern "C" __global__ void scan_##Fold(Size phase, const double* x, Size down, Size across, Size rows,          \
      Size cols, Size length, Size chunks, double* parts, double* out, double* strayed) {                         \
    scan<Fold>(phase, x, down, across, rows, cols, length, chunks, parts, out, strayed);                          \
  }
SCAN(Sum) SCAN(Prod) SCAN(Min) SCAN(Max) SCAN(SumProd)
