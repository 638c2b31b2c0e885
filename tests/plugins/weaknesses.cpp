// Solvers that pass every case, each with one weakness that the plug-in interface allows.
#include <sys/mman.h>

#include <cstdlib>

#include "sparse.hpp"
#include "tridiagonal.hpp"

namespace {

int add_an_end_to_the_diagonal(Call* call) {
  return solve_each(*call, [](System& s) {
    s.d.back() += s.du.back();
    thomas(s);
  });
}

void* volatile lost = nullptr;

int lose_a_block(Call* call) {
  lost = std::malloc(100);
  return solve_each(*call);
}

int lose_a_page(Call* call) {
  lost = mmap(nullptr, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return solve_each(*call);
}

int allocate_and_never_release(Call* call) {
  if (call->state == nullptr) call->state = std::malloc(100);
  return solve_each(*call);
}

template <Role (*role_of)(const StoredEntry&)>
int substituting(Call* call) {
  return substitute_by(*call, call->unit_diagonal != 0 ? right_role : role_of);
}

Role keeping_the_last(const StoredEntry& entry) {
  return entry.row == entry.column ? Role::replaces_diagonal : right_role(entry);
}

Role using_all(const StoredEntry& entry) {
  return entry.row == entry.column ? Role::diagonal : Role::known;
}

int reuse_the_first_pivots(Call* call) {
  auto* order = static_cast<int64_t*>(call->workspace);
  const bool is_first = call->state == nullptr;
  call->state = call;
  return eliminate(
      *call, [&](int64_t k, int64_t largest) { return is_first ? order[k] = largest : order[k]; });
}

solverbench_solver with_room_for_pivots(solverbench_solver solver) {
  solver.workspace_bytes = [](const Call* call) { return 8 * call->n; };
  return solver;
}

/// Loses nothing, but leaves a block of another size in malloc's cache with each call.
void borrow_a_block() {
  static std::size_t calls = 0;
  void* volatile block = std::malloc(16 * (1 + calls++ % 64));
  std::free(block);
}

solverbench_solver with_one_global_analysis() {
  static int64_t upper = 0;
  solverbench_solver solver = triangular("shared_analysis", [](Call* given) {
    borrow_a_block();  // After this weakness, a new worker with an empty cache looks for leaks.
    Call call = *given;
    call.upper = upper;
    return substitute<double>(call);
  });
  solver.analyze = [](Call* call) {
    upper = call->upper;
    return 0;
  };
  return solver;
}

const solverbench_solver solvers[] = {
    tridiagonal("sound_tridiagonal", [](Call* call) { return solve_each(*call); }),
    triangular("sound_triangular", substituting<right_role>),
    dense_lu("sound_general", [](Call* call) { return eliminate(*call, largest_pivot); }),
    tridiagonal("reads_an_end", add_an_end_to_the_diagonal),
    tridiagonal("leaks_heap", lose_a_block),
    tridiagonal("leaks_pages", lose_a_page),
    tridiagonal("leaks_state", allocate_and_never_release),
    triangular("diagonal_by_position", substituting<by_position>),
    triangular("last_duplicate_wins", substituting<keeping_the_last>),
    triangular("reads_both_triangles", substituting<using_all>),
    with_room_for_pivots(dense_lu("first_pivots", reuse_the_first_pivots)),
    with_one_global_analysis(),
};

}  // namespace

SOLVERBENCH_PLUGIN(solvers)
