// One tridiagonal matrix with a shift for each line, without pivoting. A thread eliminates all its
// rows but the last, which separates its part from the next. The separators of a line are a small
// tridiagonal system, and cyclic reduction solves it.
#include "kernels/banded/narrow_systems.hpp"
#include "kernels/lines/line_block.cuh"
#include "kernels/number.cuh"
#include "kernels/systems/singular.hpp"

namespace solverbench::kernels {
namespace {

/// `Entry` is the type of the matrix, and T that of b.
template <class Entry, class T>
class ShiftedLines {
 public:
  static constexpr int rows = 128 / sizeof(T) * (std::is_same_v<Entry, T> ? 2 : 3) / 2;
  static constexpr int most_threads = 512;
  using Lines = LineBlock<T, rows>;

  Lines lines;

  /// With a real matrix, each line of `in` is two of the job's systems.
  ShiftedLines(const solverbench_systems& in, const Job& job, int log_lines)
      : lines(in, log_lines), systems_(as_narrow(job.systems)), pending_(job.pending) {}

  Grid grid() const { return lines.grid(own_bytes()); }

  __device__ __forceinline__ void solve() const {
    let_next_launch_start();
    wait_for_earlier_launch();
    if (pending_.was_skipped()) return;
    char* const staging = shared_memory<char>() + own_bytes();
    Values values = {};
    lines.request(staging, values);
    request_matrix();
    const Entry shift =
        lines.has_line() ? static_cast<const Entry*>(systems_.shift)[lines.line()] : Entry{};
    lines.arrive(staging, values);
    const Part& part = shared_memory<Part>()[lines.has_part() ? lines.part() : 0];
    Entry inverses[rows - 1];
    if (lines.part() == 0) finding() = SOLVERBENCH_SOUND;
    const Cancellation<Real> cancellation = reduce(condense(part, shift, values, inverses));
    if (lines.has_part()) expand(part, values, inverses);
    if (pending_.exists() && lines.has_line() && (cancellation.column > 0 || holds_last_pivot()))
      judge_line(shift, cancellation);
    __syncthreads();
    if (lines.has_line() && lines.part() == 0) report();
    lines.store(staging, values, finding() != SOLVERBENCH_ZERO_PIVOT || !pending_.exists());
  }

 private:
  using Real = RealOf<Entry>;
  using Values = typename Lines::Values;
  static constexpr int systems_a_line = std::is_same_v<Entry, T> ? 1 : 2;

  /// The padding puts neighbouring parts in different banks.
  struct alignas(16) Part {
    Entry lower[rows], main[rows], upper[rows];
    char padding[16];
  };

  /// before·x[previous separator] + own·x[this one] + after·x[the next] = side
  struct Equation {
    Entry before, own, after;
    T side;
    bool is_bounded;
    Real scale;   ///< It takes the row as it was given to about 1.
    Real recent;  ///< The size of `own` a step ago, times the scale.
  };

  // After the matrix, shared memory holds for each part an equation over its own entry, and for
  // each line its finding.
  __host__ __device__ int slots() const { return (lines.parts() * lines.lines() + 3) & -4; }
  __host__ __device__ int own_bytes() const {
    return lines.parts() * sizeof(Part) + slots() * (sizeof(T) + 2 * sizeof(Entry) + sizeof(int));
  }
  __device__ T* sides() const {
    return reinterpret_cast<T*>(shared_memory<Part>() + lines.parts()) + threadIdx.x;
  }
  __device__ Entry* befores() const {
    return reinterpret_cast<Entry*>(sides() - threadIdx.x + slots()) + threadIdx.x;
  }
  __device__ Entry* afters() const { return befores() + slots(); }
  __device__ int& finding() const {
    return reinterpret_cast<int*>(afters() - threadIdx.x + slots())[lines.lane()];
  }

  /// The rows past the end get a diagonal entry that no shift is likely to cancel.
  __device__ __forceinline__ void request_matrix() const {
    const auto n = static_cast<int>(systems_.n);
    for (int row = threadIdx.x; row < lines.parts() * rows; row += blockDim.x) {
      Part& part = shared_memory<Part>()[row / rows];
      const auto given = [&](int k) {
        return static_cast<const Entry*>(systems_.diagonals[k]) + row * systems_.matrix.row;
      };
      start_copy_or_zero(&part.lower[row % rows], given(0), row > 0 && row < n);
      start_copy_or_zero(&part.upper[row % rows], given(2), row + 1 < n);
      if (row < n)
        start_copy(&part.main[row % rows], given(1), true);
      else
        part.main[row % rows] = one<Entry>() * Real{0x1p100};
    }
  }

  __device__ __forceinline__ static bool is_small(Entry value) {
    return magnitude(value) <= most_growth;
  }
  __device__ __forceinline__ static bool has_survived(const Equation& equation) {
    return !has_cancelled(magnitude(equation.own) * equation.scale, equation.recent);
  }
  __device__ __forceinline__ static T less(T from, T value, Entry factor) {
    if constexpr (std::is_same_v<T, Entry>)
      return less_product(from, value, factor);
    else
      return from - value * factor;
  }

  /// Leaves each value over its pivot, and returns the equation of the part's separator.
  __device__ __forceinline__ Equation condense(const Part& part, Entry shift, Values& values,
                                               Entry (&inverses)[rows - 1]) const {
    // The last row reads x[i] + up·x[i + 1] = side + spike·x[previous separator], and the first
    // x[0] + first.before·x[previous separator] + first.after·x[i + 1] = first.side.
    Entry up{}, spike = one<Entry>();
    T side{};
    Equation first{{}, {}, -one<Entry>(), {}, true};
#pragma unroll
    for (int i = 0; i < rows - 1; ++i) {
      inverses[i] = reciprocal(less_product(part.main[i] + shift, part.lower[i], up));
      const Entry down = part.lower[i] * inverses[i];
      up = part.upper[i] * inverses[i];
      side = less(values[i] = values[i] * inverses[i], side, down);
      spike = -down * spike;
      first.side = less(first.side, side, first.after);
      first.before += first.after * spike;
      first.after = -first.after * up;
      first.is_bounded &= is_small(up) & is_small(spike) & is_small(first.after);
    }
    if (lines.has_part()) publish(first);
    __syncthreads();
    const Entry lower = part.lower[rows - 1], upper = part.upper[rows - 1];
    const Entry main = part.main[rows - 1] + shift;
    const Real scale = unit_scale(magnitude(lower) + magnitude(main) + magnitude(upper));
    Equation last{lower * spike,
                  less_product(main, lower, up),
                  {},
                  less(values[rows - 1], side, lower),
                  first.is_bounded,
                  scale,
                  magnitude(main) * scale};
    if (lines.part() + 1 < lines.parts()) {
      const int next = lines.lines();
      last.own = less_product(last.own, upper, befores()[next]);
      last.after = -upper * afters()[next];
      last.side = less(last.side, sides()[next], upper);
    }
    last.is_bounded &= is_small(first.before);
    __syncthreads();
    return last;
  }

  __device__ __forceinline__ void publish(const Equation& equation) const {
    *befores() = equation.before;
    *afters() = equation.after;
    *sides() = equation.side;
  }

  /// A last pivot may cancel, as that of a pressure equation's constant mode does.
  __device__ __forceinline__ Cancellation<Real> settle(Equation& equation) const {
    equation.is_bounded &= magnitude(equation.before) + magnitude(equation.after) == 0;
    Entry pivot = equation.own * equation.scale;
    Cancellation<Real> found;
    finding() = settle_last_pivot(pivot, equation.recent, systems_.n, found);
    equation.own = pivot * reciprocal(equation.scale);
    return found;
  }

  /// Of the separators that lie within the line, cyclic reduction eliminates this one last.
  __device__ bool holds_last_pivot() const {
    return lines.part() + 1 == 1 << (31 - __clz(static_cast<int>(systems_.n) / rows));
  }

  /// By the thread of a last pivot. A null vector that is not constant is left to pivoting.
  __device__ __forceinline__ void judge_line(Entry shift, const Cancellation<Real>& found) const {
    const auto staged = band_view<1>({systems_.n, 1, 1, false}, [&](Index row, int offset) {
      const Part& part = shared_memory<Part>()[static_cast<unsigned>(row) / rows];
      const unsigned i = static_cast<unsigned>(row) % rows;
      return offset < 0 ? part.lower[i] : offset > 0 ? part.upper[i] : part.main[i] + shift;
    });
    const ZeroSums ends = staged.zero_sums_at_ends();
    if (!ends.any() && found.column == 0) return;
#pragma unroll 1
    for (int k = 0; k < systems_a_line; ++k) {
      LastUnknowns<Real> last;
      last.add(magnitude(reinterpret_cast<const Entry*>(sides())[k]), found);
      if (ends.only_columns() ||
          has_no_solution(staged, ends, RightHandSide<Entry>(systems_, first_system() + k), last))
        finding() = SOLVERBENCH_ZERO_PIVOT;
    }
  }

  /// Leaves each separator's unknown in its side. A part that is not sound sends NaN up to the
  /// root. Returns what became of the thread's pivot.
  __device__ __forceinline__ Cancellation<Real> reduce(Equation own) const {
    Cancellation<Real> found;
    const int number = lines.has_part() ? lines.part() + 1 : 0, level = number & -number;
    const auto has_before = [&](int span) { return number > span; };
    const auto has_after = [&](int span) { return number + span <= lines.parts(); };
    int span = 1;
#pragma unroll 1
    for (;; span *= 2) {
      if (span == level) {
        if (pending_.exists() && !has_survived(own)) found = settle(own);
        Entry inverse = reciprocal(own.own);
        own.is_bounded &= is_small(own.before * inverse) && is_small(own.after * inverse);
        if (!own.is_bounded && pending_.exists()) inverse = one<Entry>() * NAN;
        own = {own.before * inverse, own.own * inverse, own.after * inverse, own.side * inverse};
        publish(own);
        if (!has_before(span) && !has_after(span) && !is_finite(own.own))
          finding() = SOLVERBENCH_ZERO_PIVOT;
      }
      __syncthreads();
      if (2 * span > lines.parts()) break;
      if (span >= level) continue;
      const int apart = span * lines.lines();
      own.is_bounded &= has_survived(own);
      own.recent = magnitude(own.own) * own.scale;
      own.own = less_product(own.own, own.before, afters()[-apart]);
      own.side = less(own.side, sides()[-apart], own.before);
      own.before = -own.before * befores()[-apart];
      if (has_after(span)) {
        own.own = less_product(own.own, own.after, befores()[apart]);
        own.side = less(own.side, sides()[apart], own.after);
        own.after = -own.after * afters()[apart];
      }
    }
#pragma unroll 1
    while ((span /= 2) > 0) {
      if (const int apart = span * lines.lines(); span == level) {
        if (has_before(span)) own.side = less(own.side, sides()[-apart], own.before);
        if (has_after(span)) own.side = less(own.side, sides()[apart], own.after);
        *sides() = own.side;
      }
      __syncthreads();
    }
    return found;
  }

  __device__ __forceinline__ void expand(const Part& part, Values& values,
                                         const Entry (&inverses)[rows - 1]) const {
    T last = lines.part() > 0 ? sides()[-lines.lines()] : T{};
#pragma unroll
    for (int i = 0; i < rows - 1; ++i)
      last = values[i] = less(values[i], last, part.lower[i] * inverses[i]);
    values[rows - 1] = *sides();
#pragma unroll
    for (int i = rows - 2; i >= 0; --i)
      values[i] = less(values[i], values[i + 1], part.upper[i] * inverses[i]);
  }

  __device__ Index first_system() const { return Index{lines.line()} * systems_a_line; }

  __device__ __forceinline__ void report() const {
    for (int k = 0; k < systems_a_line; ++k) {
      const Index system = first_system() + k;
      if (pending_.exists()) pending_.record(system, finding() == SOLVERBENCH_ZERO_PIVOT);
      if (systems_.zero_pivot != nullptr) systems_.zero_pivot[system] = finding();
    }
  }

  NarrowSystems systems_;
  Pending pending_;
};

template <class Entry, class T>
Bytes run_type(const Job& job, const solverbench_systems& in) {
  using Solver = ShiftedLines<Entry, T>;
  // The last pivot of a line must be a separator's, since only those are tested for cancellation.
  if (in.n < Solver::rows || in.n > Solver::rows * Solver::most_threads / 4) return {};
  const auto solver = fit_lines<Solver>(128, in, job);
  if (!solver) return {};
  if (job.launches) launch(solve_lines<Solver>, solver->grid(), job.stream, *solver);
  return 0;
}

/// The complex lines that real_parts.hpp has split.
solverbench_systems as_pairs(solverbench_systems in) {
  in.inner /= 2;
  in.vectors.row /= 2;
  in.vectors.outer /= 2;
  simplify_batch(in);
  return in;
}

}  // namespace

Bytes solve_shifted(const Job& job) {
  const solverbench_systems& in = job.systems;
  if (in.shift == nullptr || in.lower != 1 || in.upper != 1 || job.is_periodic() ||
      in.matrix.inner != 0 || in.matrix.outer != 0)
    return {};
  Bytes bytes;
  with_type(in.type, [&](auto value) {
    using Entry = decltype(value);
    if constexpr (!is_complex<Entry>) {
      if ((in.options & pairs_share_shifts) != 0)
        return void(bytes = run_type<Entry, Complex<Entry>>(job, as_pairs(in)));
    }
    bytes = run_type<Entry, Entry>(job, in);
  });
  return bytes;
}

}  // namespace solverbench::kernels
