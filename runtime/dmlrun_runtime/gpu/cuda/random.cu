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

// Gives each block its first state, as `randomness/well.py` does. The seed's low 48 bits come as a number.
// Unrolled by its 32 words, WELL1024a stays in registers.
extern "C" __global__ void seed_blocks(const double* seed_at, double seed, Size* states, Size count) {
  if (threadIdx.x) return;
  const Steps one{0x5DEECE66DULL, 11};
  Word state = (Word)(seed_at ? *seed_at : seed) ^ one.times;
  unsigned words[32], high = 0;
  EACH(k, 32) words[k] = (state = one.from(state)) >> 16;
  for (Size first = 0; first < count; first += 16) {
    EACH(k, 32) {
      const int at = -k & 31;
      const unsigned a = words[(at + 3) & 31], b = words[(at + 24) & 31], c = words[(at + 10) & 31];
      const unsigned last = words[(at + 31) & 31], right = words[at] ^ a ^ a >> 8, left = b ^ b << 19 ^ c ^ c << 14;
      const unsigned word = last ^ last << 11 ^ right ^ right << 7 ^ left ^ left << 13;
      words[at] = right ^ left, words[(at + 31) & 31] = word;
      if (k % 2 && first + k / 2 < count) states[first + k / 2] = ((Word)high << 32 | word) ^ one.times;
      high = word;
    }
  }
}

// A warp draws `pairs` neighbouring pairs of values, and a block has `warps` warps. A pair takes four steps.
extern "C" __global__ void draw(
    const Size* states, const double* low_at, double low, const double* high_at, double high, double* out, Size rows,
    Size cols, Size side, Size skipped, Size pairs, Size warps, Size is_normal) {
  if (low_at) low = *low_at;
  const double span = (high_at ? *high_at : high) - low;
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
      const double radius = sqrt(-2.0 * log(values[0]));
      sincos(6.283185307179586 * values[1], values + 1, values);
      EACH(k, 2) values[k] *= radius;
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
