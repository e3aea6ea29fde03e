// Copies several arrays into one room, or out of it. Each starts where a block's share of the room does.

constexpr int PIECES = 24, SHARE = 4 * THREADS;

// A piece of no cells is a number, whose bits stand in the place of its address.
struct Pieces {
  Size addresses[PIECES], cells[PIECES], first_blocks[PIECES];
  double* room;
};

template <bool INWARDS>
INLINE void copy_share(const Pieces& pieces) {
  Size address = 0, cells = 0, first = 0;
  EACH(k, PIECES) if (pieces.first_blocks[k] <= blockIdx.x) {
    address = pieces.addresses[k], cells = pieces.cells[k], first = pieces.first_blocks[k];
  }
  double *inside = pieces.room + first * SHARE, *outside = (double*)address;
  if (!cells && !threadIdx.x) *inside = __longlong_as_double(address);
  const Size start = (blockIdx.x - first) * SHARE + threadIdx.x;
  double held[SHARE / THREADS];
  EACH(k, SHARE / THREADS) if (start + k * THREADS < cells) held[k] = (INWARDS ? outside : inside)[start + k * THREADS];
  EACH(k, SHARE / THREADS) if (start + k * THREADS < cells) (INWARDS ? inside : outside)[start + k * THREADS] = held[k];
}

extern "C" __global__ void stage(const Pieces pieces) { copy_share<true>(pieces); }
extern "C" __global__ void unstage(const Pieces pieces) { copy_share<false>(pieces); }
