// Copies a range of cells, or with no address fills it with `value`. Each side starts some cells past its address.
extern "C" __global__ void copy_cells(
    const double* __restrict__ from, double value, const double* skipped_at, double skipped, double* __restrict__ to,
    const double* shift_at, double shift, Size rows, Size cols, Size from_down, Size from_across, Size to_down,
    Size to_across) {
  const Size source = skipped_at ? *skipped_at : skipped, target = shift_at ? *shift_at : shift;
  double cells[4];
  Size places[4];
  EACH(k, 4) {
    const Size at = ((Size)blockIdx.x * 4 + k) * THREADS + threadIdx.x, row = at / cols, col = at - row * cols;
    places[k] = row < rows ? target + row * to_down + col * to_across : -1;
    cells[k] = from && row < rows ? from[source + row * from_down + col * from_across] : value;
  }
  EACH(k, 4) if (places[k] >= 0) to[places[k]] = cells[k];
}
