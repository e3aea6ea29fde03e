// As much of CUDA C++ as dmlrun's kernels use, for g++.
#define __device__
#define __global__
#define __forceinline__ inline
#define __noinline__ inline
#define __launch_bounds__(threads)
#define __shared__ static

extern struct Index { unsigned x; } threadIdx, blockIdx, gridDim;
void __syncthreads();
double exchange(double value, int source);

extern "C" {
double fabs(double), floor(double), ceil(double), sqrt(double), copysign(double, double), fmin(double, double),
    fmax(double, double), fma(double, double, double);
}

// CUDA's other functions may be an ulp off, so these are.
inline double nudged(double exact) {
  return __builtin_isnormal(exact) && fabs(exact) != 1.0 ? __builtin_nextafter(exact, 0.0) : exact;
}
inline double pow(double a, double b) { return nudged(__builtin_pow(a, b)); }
#define NUDGED(name) inline double name(double a) { return nudged(__builtin_##name(a)); }
NUDGED(exp) NUDGED(log) NUDGED(sin) NUDGED(cos) NUDGED(tan) NUDGED(asin) NUDGED(acos) NUDGED(atan)
NUDGED(sinh) NUDGED(cosh) NUDGED(tanh)

inline void sincos(double a, double* sine, double* cosine) { *sine = sin(a), *cosine = cos(a); }
template <class T> void atomicAdd(T* total, T x) { *total += x; }
inline double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }
inline long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
template <class T> T __ldcs(const T* at) { return *at; }
inline double __shfl_xor_sync(unsigned, double x, int bits) { return exchange(x, threadIdx.x % 32 ^ bits); }
inline double __shfl_sync(unsigned, double x, int lane, int width) {
  return exchange(x, threadIdx.x % 32 / width * width + lane % width);
}

// A kernel's parameters as NumPy's letters, in capitals for pointers.
template <class T> constexpr char LETTER = '?';
template <> constexpr char LETTER<double> = 'd';
template <> constexpr char LETTER<int> = 'i';
template <> constexpr char LETTER<long long> = 'l';
template <class T> constexpr char LETTER<const T> = LETTER<T>;
template <class T> constexpr char LETTER<T*> = LETTER<T> - 'a' + 'A';

template <class... Types>
const char* letters(void (*)(Types...)) {
  static const char text[] = {LETTER<Types>..., 0};
  return text;
}

template <class T>
T next(void**& values) { return values += sizeof(T) / 8, *(T*)(values - sizeof(T) / 8); }

template <class... Types>
int bytes(void (*)(Types...)) { return (sizeof(Types) + ...); }

struct InOrder {  // a call written with braces evaluates its arguments from left to right
  template <class... Types>
  InOrder(void (*kernel)(Types...), Types... values) { kernel(values...); }
};

template <class... Types>
void unpack(void (*kernel)(Types...), void** values) { InOrder{kernel, next<Types>(values)...}; }

#define EXPORT(name)                                                         \
  extern "C" const char* letters_##name() { return letters(name); }          \
  extern "C" int bytes_##name() { return bytes(name); }                      \
  extern "C" void entry_##name(void** values) { unpack(name, values); }
