// The primitives of the spec's formulas that CUDA lacks, or defines otherwise than SystemDS does.

typedef long long Size;
#define INLINE __device__ __forceinline__
#define EACH(name, count) _Pragma("unroll") for (int name = 0; name < (count); name++)

constexpr int THREADS = 256;  // of every block
constexpr unsigned WHOLE_WARP = 0xffffffffu;

INLINE Size thread_number() { return (Size)blockIdx.x * THREADS + threadIdx.x; }
INLINE double infinity() { return __longlong_as_double(0x7ff0000000000000LL); }
INLINE double not_a_number() { return __longlong_as_double(0x7ff8000000000000LL); }

INLINE double minimum(double a, double b) { return a <= b || a != a ? a : b; }
INLINE double maximum(double a, double b) { return a >= b || a != a ? a : b; }
INLINE double truncate(double a) { return copysign(floor(fabs(a) + 1.1102230246251565e-16), a) + 0.0; }

// Whether `a *= b` lost nothing.
INLINE bool multiply_exactly(double& a, double b) {
  const double product = a * b, lost = fma(a, b, -product);
  a = product;
  return lost == 0.0 && fabs(product) > 1e-270;
}

// CUDA's pow may be two ulps off even where the power is a double, so that floor(10 ^ 3) could be 999.
__device__ __noinline__ double other_power(double a, double b) {
  if (b == 0.5 && a > 0.0) return sqrt(a);
  if (fabs(a) == 1.0 && !(fabs(b) < infinity())) return not_a_number();
  if (fabs(b) <= 1024.0 && b == floor(b)) {
    double result = 1.0, square = a;
    bool exact = true;
    for (int rest = (int)fabs(b); rest && exact; rest /= 2) {
      if (rest % 2) exact = multiply_exactly(result, square);
      if (rest > 1 && exact) exact = multiply_exactly(square, square);
    }
    if (exact) return b < 0.0 ? 1.0 / result : result;
  }
  return pow(a, b);
}

INLINE double power(double a, double b) { return b == 2.0 ? a * a : other_power(a, b); }

// Bits that, as an integer, are ordered as the doubles are. The two zeros are equal, and NaN is the greatest.
INLINE double rank_bits(double a, double is_decreasing) {
  const Size bits = __double_as_longlong(a == a ? a + 0.0 : not_a_number());
  return __longlong_as_double(bits ^ (bits >> 63 & 0x7fffffffffffffffLL) ^ -(Size)(is_decreasing != 0.0));
}

INLINE int int32(double a) { return a == a ? (int)fmin(fmax(truncate(a), -2147483648.0), 2147483647.0) : 0; }
INLINE double bit_and(double a, double b) { return int32(a) & int32(b); }
INLINE double bit_or(double a, double b) { return int32(a) | int32(b); }
INLINE double bit_xor(double a, double b) { return int32(a) ^ int32(b); }
INLINE double shift_right(double a, double b) { return int32(a) >> (int32(b) & 31); }

INLINE double shift_left(double a, double b) {
  const unsigned shifted = (unsigned)int32(a) << (int32(b) & 31);
  return shifted == 0x80000000u ? not_a_number() : (double)(int)shifted;
}
