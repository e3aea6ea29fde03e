// Products of matrices inside a pass, in tiles for tensor cores. Four lanes hold a row, so a warp has eight rows.
// Lane 4 * g + t has a[g][t] of an 8 x 4 tile, b[t][g] of a 4 x 8 tile, and [g][2 * t] and the next of their product.

INLINE void add_product(double& first, double& second, double a, double b) {
#if __CUDA_ARCH__ >= 800
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
               : "+d"(first), "+d"(second) : "d"(a), "d"(b));
#else
  EACH(k, 4) {
    const double cell = __shfl_sync(WHOLE_WARP, a, k, 4);
    first = fma(cell, __shfl_sync(WHOLE_WARP, b, threadIdx.x % 4 * 8 + k, 32), first);
    second = fma(cell, __shfl_sync(WHOLE_WARP, b, threadIdx.x % 4 * 8 + 4 + k, 32), second);
  }
#endif
}

// As `stage`, tile by tile. A tile's columns are interleaved, so that the product's fall into the slots of a row.
template <int ROWS, int COLS>
INLINE void stage_tiles(double (&to)[ROWS][COLS], const double* from, Size down, Size across, Size rows, Size cols) {
  for (int at = threadIdx.x; at < ROWS * COLS; at += THREADS) {
    const int tile = at / 32, g = at % 32 / 4;
    const int row = tile / (COLS / 8) * 4 + at % 4, col = tile % (COLS / 8) * 8 + g / 2 + g % 2 * 4;
    to[at / COLS][at % COLS] = row < rows && col < cols ? from[row * down + col * across] : 0.0;
  }
  __syncthreads();
}

template <int K, int M>
INLINE void times_matrix(double (&out)[M], const double (&x)[K], const double (&factor)[K * 4][M * 4], Size left, Size width) {
  const double* tiles = &factor[0][0] + threadIdx.x % 32;
  EACH(m, M) out[m] = 0.0;
  EACH(k, K) EACH(n, M / 2) {
    add_product(out[2 * n], out[2 * n + 1], left + k * 4 < width ? x[k] : 0.0, tiles[(k * M / 2 + n) * 32]);
  }
}

// Turns two slots of the warp's rows: the lane gets column g of row t in `top`, and of row 4 + t in `bottom`.
INLINE void turn(double low, double high, double& top, double& bottom) {
  const int g = threadIdx.x % 32 / 4, source = (threadIdx.x % 4 + g / 4 * 4) * 4 + g % 4;
  const double same = __shfl_sync(WHOLE_WARP, g < 4 ? low : high, source, 32);
  const double other = __shfl_sync(WHOLE_WARP, g < 4 ? high : low, source ^ 16, 32);
  top = g < 4 ? same : other, bottom = g < 4 ? other : same;
}

// Adds the products of each cell of the row `x` with each of the row `y`.
template <int K, int M>
INLINE void add_pairs(double (&sums)[K / 2][M / 2][2], const double (&x)[K], const double (&y)[M], bool exists) {
  double a[K], b[M];
  EACH(i, K / 2) turn(exists ? x[2 * i] : 0.0, exists ? x[2 * i + 1] : 0.0, a[2 * i], a[2 * i + 1]);
  EACH(j, M / 2) turn(exists ? y[2 * j] : 0.0, exists ? y[2 * j + 1] : 0.0, b[2 * j], b[2 * j + 1]);
  EACH(half, 2) EACH(i, K / 2) EACH(j, M / 2) {
    add_product(sums[i][j][0], sums[i][j][1], a[2 * i + half], b[2 * j + half]);
  }
}

template <int I, int J>
INLINE void leave_tiles(
    const double (&sums)[I][J][2], double* shared, double* parts, Size first, Size bands, Size rows, Size cols) {
  EACH(i, I) EACH(j, J) {
    EACH(e, 2) shared[threadIdx.x * 2 + e] = sums[i][j][e];
    __syncthreads();
    const int row = 8 * i + threadIdx.x / 8, col = 8 * j + threadIdx.x % 8;
    if (threadIdx.x < 64 && row < rows && col < cols) {
      double total = 0.0;
      EACH(warp, THREADS / 32) total += shared[64 * warp + threadIdx.x];
      double* part = parts + 2 * (first + (row * cols + col) * bands);
      part[0] = total, part[1] = 0.0;
    }
    __syncthreads();
  }
}
