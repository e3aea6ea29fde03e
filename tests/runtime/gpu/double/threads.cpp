// Runs a CUDA grid on the CPU, a block at a time. Each thread is a fibre, which runs until it meets a barrier.
#include <cstdlib>
#include <ucontext.h>

struct Index { unsigned x; };
Index threadIdx, blockIdx, gridDim;

namespace {
constexpr int THREADS = 256, WARP = 32, STACK = 1 << 17;
enum State { READY, AT_SHUFFLE, AT_BARRIER, DONE };
struct Fibre { void* context[5]; State state; double given, taken; int source; } fibres[THREADS];
void* scheduler[5];
void (*kernel)(void**);
void** arguments;
ucontext_t creator;

// swapcontext makes a system call, so it only starts the fibres.
__attribute__((noinline)) void jump(void** to) { __builtin_longjmp(to, 1); }
__attribute__((noinline)) void switch_to(void** from, void** to) { if (!__builtin_setjmp(from)) jump(to); }

void pause(State state) {
  fibres[threadIdx.x].state = state;
  switch_to(fibres[threadIdx.x].context, scheduler);
}

void live() {
  if (!__builtin_setjmp(fibres[threadIdx.x].context)) setcontext(&creator);
  for (;; pause(DONE)) kernel(arguments);
}

__attribute__((constructor)) void create() {
  static ucontext_t context;
  for (threadIdx.x = 0; threadIdx.x < THREADS; threadIdx.x++) {
    getcontext(&context);
    context.uc_stack.ss_sp = malloc(STACK), context.uc_stack.ss_size = STACK;
    makecontext(&context, live, 0);
    swapcontext(&creator, &context);
  }
}

int count(int first, int stop, State state) {
  int found = 0;
  for (int at = first; at < stop; at++) found += fibres[at].state == state;
  return found;
}

// Each warp runs as far ahead of the others as it may, so that a missing barrier shows.
const char* run_block(bool backwards) {
  for (;;) {
    for (Fibre& fibre : fibres) fibre.state = READY;
    for (int warp = 0; warp < THREADS; warp += WARP) {
      const int first = backwards ? THREADS - WARP - warp : warp;
      for (;;) {
        for (int lane = 0; lane < WARP; lane++) {
          threadIdx.x = first + (backwards ? WARP - 1 - lane : lane);
          switch_to(scheduler, fibres[threadIdx.x].context);
        }
        const int shuffling = count(first, first + WARP, AT_SHUFFLE);
        if (!shuffling) break;
        if (shuffling < WARP) return "only some lanes of a warp reached a shuffle";
        for (int at = first; at < first + WARP; at++) fibres[at].taken = fibres[first + fibres[at].source].given;
      }
    }
    if (count(0, THREADS, DONE) == THREADS) return nullptr;
    if (count(0, THREADS, AT_BARRIER) < THREADS) return "only some threads of a block reached a barrier";
  }
}
}

void __syncthreads() { pause(AT_BARRIER); }

double exchange(double value, int source) {
  Fibre& fibre = fibres[threadIdx.x];
  fibre.given = value, fibre.source = source;
  pause(AT_SHUFFLE);
  return fibre.taken;
}

// Gives what went wrong, if anything did.
extern "C" const char* launch(void (*entry)(void**), void** values, unsigned blocks) {
  kernel = entry, arguments = values, gridDim.x = blocks;
  for (blockIdx.x = blocks; blockIdx.x--;) {
    if (const char* fault = run_block(blockIdx.x % 2)) return create(), fault;
  }
  return nullptr;
}
