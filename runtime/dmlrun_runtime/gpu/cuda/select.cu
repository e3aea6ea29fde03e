// Finds the values of two ranks, a byte of their bits in each launch. Even blocks look for one, and odd ones the other.

typedef unsigned long long Word;
constexpr int BYTES = 8;

// What the launch for one byte leaves. It starts as zeros.
struct Tally {
  Word counts[THREADS];  // of the values that begin with `prefix`, by their next byte
  Word prefix, rank;     // the rank is among those, from 0
};

INLINE Word key_of(double x) { return __double_as_longlong(rank_bits(x, 0.0)) ^ 1ULL << 63; }

INLINE double value_of(Word key) {
  const Size bits = key ^ 1ULL << 63;
  return __longlong_as_double(bits ^ (bits >> 63 & 0x7fffffffffffffffLL));
}

// The whole block finds the byte in whose count the rank falls.
INLINE void advance(const Tally& tally, Word& prefix, Word& rank) {
  __shared__ double totals[THREADS / 32];
  __shared__ Word found[2];
  const int lane = threadIdx.x % 32;
  const double own = tally.counts[threadIdx.x], wanted = tally.rank;
  double through = own;
  for (int step = 1; step < 32; step *= 2) {
    const double earlier = __shfl_sync(WHOLE_WARP, through, lane < step ? lane : lane - step, 32);
    if (lane >= step) through += earlier;
  }
  if (lane == 31) totals[threadIdx.x / 32] = through;
  __syncthreads();
  for (int warp = 0; warp < threadIdx.x / 32; warp++) through += totals[warp];
  if (through - own <= wanted && wanted < through) {
    found[0] = tally.prefix << 8 | threadIdx.x, found[1] = wanted - (through - own);
  }
  __syncthreads();
  prefix = found[0], rank = found[1];
}

extern "C" __global__ void count_byte(const double* x, double* space, Size rows, Size down, Size first, Size second, Size byte) {
  __shared__ unsigned counts[THREADS];
  Tally* tally = (Tally*)space + blockIdx.x % 2 * BYTES + byte;
  Word prefix = 0, rank = blockIdx.x % 2 ? second : first;
  counts[threadIdx.x] = 0;
  if (byte) advance(tally[-1], prefix, rank);
  if (blockIdx.x < 2 && !threadIdx.x) tally->prefix = prefix, tally->rank = rank;
  __syncthreads();
#pragma unroll 4
  for (Size row = (Size)(blockIdx.x / 2) * THREADS + threadIdx.x; row < rows; row += gridDim.x / 2 * THREADS) {
    const Word start = key_of(x[row * down]) >> (56 - 8 * byte);
    if (start >> 8 == prefix) atomicAdd(counts + (start & 255), 1u);
  }
  __syncthreads();
  if (counts[threadIdx.x]) atomicAdd(tally->counts + threadIdx.x, (Word)counts[threadIdx.x]);
}

extern "C" __global__ void read_values(const double* space, double* first, double* told_first, double* second, double* told_second) {
  Word key, rank;
  advance(((const Tally*)space)[blockIdx.x * BYTES + BYTES - 1], key, rank);
  if (!threadIdx.x) *(blockIdx.x ? second : first) = *(blockIdx.x ? told_second : told_first) = value_of(key);
}
