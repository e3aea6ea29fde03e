// The state of every fold is two doubles. `add` takes a cell and its column, and `merge` another fold's state.

// `b` is what rounding took from the total `a`. Beside an infinity it is NaN, and is ignored.
struct Sum {
  double a = 0.0, b = 0.0;
  INLINE void add(double x, Size = 0) {
    const double total = a + x, kept = total - a;
    b += (a - (total - kept)) + (x - kept);
    a = total;
  }
  INLINE void merge(double total, double lost) { b += lost, add(total); }
  INLINE double value(double = 0.0) const { return b == b ? a + b : a; }
};

// The remainder of the division is kept, so the mean of equal values is that value.
struct Mean : Sum {
  INLINE double value(double count) const {
    const double plain = a / count, exact = plain + (fma(-plain, count, a) + b) / count;
    return exact == exact ? exact : plain;
  }
};

struct Prod {
  double a = 1.0, b = 0.0;
  INLINE void add(double x, Size = 0) { a *= x; }
  INLINE void merge(double x, double) { add(x); }
  INLINE double value(double = 0.0) const { return a; }
};

struct Min {
  double a = infinity(), b = 0.0;
  INLINE void add(double x, Size = 0) { a = minimum(a, x); }
  INLINE void merge(double x, double) { add(x); }
  INLINE double value(double = 0.0) const { return a; }
};

struct Max {
  double a = -infinity(), b = 0.0;
  INLINE void add(double x, Size = 0) { a = maximum(a, x); }
  INLINE void merge(double x, double) { add(x); }
  INLINE double value(double = 0.0) const { return a; }
};

// The last of the largest cells, which is never a NaN.
struct Maxindex {
  double a = -infinity(), b = 1.0;
  INLINE void add(double x, Size column) { merge(x, column + 1.0); }
  INLINE void merge(double x, double index) {
    if (x > a || (x == a && index > b)) a = x, b = index;
  }
  INLINE double value(double = 0.0) const { return b; }
};

struct Minindex : Maxindex {
  INLINE void add(double x, Size column) { Maxindex::add(-x, column); }
};

// Merges the states of the lanes whose numbers differ in the bits from `low` up to, but not including, `high`.
template <class Fold>
INLINE void merge_lanes(Fold& fold, int low, int high) {
#pragma unroll
  for (int bit = 16; bit; bit /= 2) {
    if (bit >= low && bit < high) {
      const double a = __shfl_xor_sync(WHOLE_WARP, fold.a, bit), b = __shfl_xor_sync(WHOLE_WARP, fold.b, bit);
      fold.merge(a, b);
    }
  }
}

INLINE double add_lanes(double x, int low, int high) {
#pragma unroll
  for (int bit = 16; bit; bit /= 2) {
    if (bit >= low && bit < high) x += __shfl_xor_sync(WHOLE_WARP, x, bit);
  }
  return x;
}
