// Fills the blocks of a random matrix from java.util.Random's generator, each row by row from its own state.
// Any number of its steps is one multiplication and one addition, so a thread can start anywhere in a stream.

typedef unsigned long long Word;  // only the low 48 bits count

struct Steps {
  Word times, plus;
  INLINE Word from(Word state) const { return state * times + plus; }
  INLINE Steps then(Steps next) const { return Steps{times * next.times, next.from(plus)}; }
};

INLINE Steps steps(Size count) {
  Steps all{1, 0};
  for (Steps some{0x5DEECE66DULL, 11}; count; count /= 2, some = some.then(some)) {
    if (count % 2) all = all.then(some);
  }
  return all;
}

INLINE double next_double(Word& state) {
  const Steps one{0x5DEECE66DULL, 11};
  const Word high = one.from(state);
  state = one.from(high);
  return (double)((high >> 22 & 0x3ffffff) << 27 | (state >> 21 & 0x7ffffff)) * 1.1102230246251565e-16;
}

// A warp draws `pairs` neighbouring pairs of values, and a block has `warps` warps. A pair takes four steps.
extern "C" __global__ void draw(
    const Size* states, Size rows, Size cols, Size side, Size skipped, Size pairs, Size warps, Size is_normal,
    double low, double span, double* out) {
  const Size warp = thread_number() / 32, block = warp / warps, across = (cols + side - 1) / side;
  const Size top = block / across * side, left = block % across * side;
  if (top >= rows) return;
  const Size height = rows - top < side ? rows - top : side, width = cols - left < side ? cols - left : side;
  const Size first = warp % warps * pairs, stop = first + pairs, lane = threadIdx.x % 32;
  const Steps past_the_others = steps(4 * 31);
  Word state = steps(4 * (first + lane)).from(states[block]);
  for (Size pair = first + lane; pair < stop && 2 * pair - skipped < height * width; pair += 32) {
    double values[2];
    EACH(k, 2) values[k] = next_double(state);
    state = past_the_others.from(state);
    if (is_normal) {
      const double radius = sqrt(-2.0 * log(values[0])), angle = 6.283185307179586 * values[1];
      values[0] = radius * cos(angle), values[1] = radius * sin(angle);
    } else {
      EACH(k, 2) values[k] = low + span * values[k];
    }
    EACH(k, 2) {
      const Size cell = 2 * pair + k - skipped;
      if (cell >= 0 && cell < height * width) {
        out[top * cols + left + (across == 1 ? cell : cell / width * cols + cell % width)] = values[k];
      }
    }
  }
}
