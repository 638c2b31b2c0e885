// Solvers that crash, hang or chatter, to test what surrounds a solve.
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <string>

#include "tridiagonal.hpp"

namespace {

template <void (*fault)(Call&)>
int after_solving(Call* call) {
  solve_each(*call);
  fault(*call);
  return 0;
}

void spoil_the_middle(Call& call) { doubles(call.x)[call.n / 2] = std::nan(""); }
void nudge_the_last(Call& call) { doubles(call.x)[call.batch * call.n - 1] *= 1 + 1e-9; }

void chatter(Call& /*call*/) { std::printf("chatter "); }

void crash_after_last_words(Call& /*call*/) {
  std::printf("last words");
  std::raise(SIGSEGV);
}

/// Each child leaves a file with its process number.
void start_children(Call& /*call*/) {
  static bool started = false;
  for (const bool leaves_the_group : {false, true}) {
    const pid_t child = started ? -1 : fork();
    if (child > 0) std::ofstream("child-" + std::to_string(child)).flush();
    if (child != 0) continue;
    if (leaves_the_group) setsid();
    sleep(60);
    _exit(0);
  }
  started = true;
}

void crash_with_children(Call& call) {
  start_children(call);
  std::raise(SIGSEGV);
}

template <int period>
void spoil_now_and_then(Call& call) {
  static int calls = 0;
  if (++calls % period == 0) spoil_the_middle(call);
}

void hang_unless_it_needs_pivoting(Call& call) {
  if (doubles(call.d)[0] != 0) sleep(600);
}

void take_a_while(Call& call) { usleep(call.n == 8 ? 400'000 : 0); }

solverbench_solver hanging_in_release(solverbench_solver solver) {
  solver.release = [](Call*) { sleep(600); };
  return solver;
}

const solverbench_solver solvers[] = {
    tridiagonal("faulty_nan", after_solving<spoil_the_middle>),
    tridiagonal("faulty_last_entry", after_solving<nudge_the_last>),
    tridiagonal("faulty_crash", [](Call*) { return std::raise(SIGSEGV); }),
    tridiagonal("faulty_exit", [](Call*) -> int { _exit(0); }),
    tridiagonal("faulty_hang", [](Call*) { return static_cast<int>(sleep(600)); }),
    tridiagonal("faulty_error", [](Call*) { return 7; }),
    tridiagonal("faulty_chatty", after_solving<chatter>),
    tridiagonal("last_words", after_solving<crash_after_last_words>),
    tridiagonal("has_children", after_solving<start_children>),
    tridiagonal("dies_with_children", after_solving<crash_with_children>),
    tridiagonal("every_seventh_call", after_solving<spoil_now_and_then<7>>),
    tridiagonal("slow_control", after_solving<hang_unless_it_needs_pivoting>, SOLVERBENCH_PIVOTS),
    tridiagonal("slow_but_right", after_solving<take_a_while>),
    hanging_in_release(tridiagonal("slow_release", after_solving<spoil_the_middle>)),
    tridiagonal("faulty_none", [](Call* call) { return solve_each(*call); }),
};

}  // namespace

SOLVERBENCH_PLUGIN(solvers)
