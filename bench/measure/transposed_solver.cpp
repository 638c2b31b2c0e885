#include "bench/measure/transposed_solver.hpp"

#include <algorithm>

namespace solverbench {
namespace {

/// Every `step`th column of both arrays. Where both have several groups of those, they must be the
/// same.
Box box_between(const ArrayLayout& to, const ArrayLayout& from, Index rows, Index step,
                ValueType type) {
  const auto group_of = [&](const ArrayLayout& layout) {
    return layout.group > step ? layout.group : from.columns;
  };
  const Index group = std::min(group_of(to), group_of(from));
  std::array<Box::Edge, 3> edges{
      {{rows, from.row_stride, to.row_stride},
       {group / step, from.offset(step, 0), to.offset(step, 0)},
       {from.columns / group, from.offset(group, 0), to.offset(group, 0)}}};
  const auto by = [](Index Box::Edge::*stride) {
    return [stride](const Box::Edge& a, const Box::Edge& b) {
      return std::pair(a.length == 1, a.*stride) < std::pair(b.length == 1, b.*stride);
    };
  };
  std::iter_swap(edges.begin(),
                 std::min_element(edges.begin(), edges.end(), by(&Box::Edge::from_stride)));
  const auto is_written_faster = by(&Box::Edge::to_stride);
  if (is_written_faster(edges[2], edges[1])) std::swap(edges[1], edges[2]);
  return {edges[0], edges[1], edges[2], is_written_faster(edges[1], edges[0]), size_of(type)};
}

class TransposedSolver final : public Solver {
 public:
  TransposedSolver(const Description& solver, const Operands& grid, const Arrangement& own,
                   Device& device, const AllocateNamed& allocate)
      : Solver(grid), description_(solver), device_(device), own_(grid) {
    own_.layout = own_.b_layout = own.x;
    own_.diagonal_layout = own.diagonals;
    if (!solver.takes.fits(in.layout)) make_vectors(allocate);
    if (sweep_of(in.options).value().varies())
      own.format == Format::band ? make_diagonals(allocate) : make_lapack_band(allocate);
    run(matrix_in_);
    device_.finish();
    solver_ = solver.make(own_);
  }

  void analyze() override { solver_->analyze(); }

  void factor() override {
    run(matrix_in_);
    wait_if_blocking(Phase::factor);
    solver_->factor();
  }

  void solve() override {
    if (!description_.phases.contains(Phase::factor)) run(matrix_in_);
    run(b_in_);
    wait_if_blocking(Phase::solve);
    solver_->solve();
    wait_if_blocking(Phase::solve);
    if (x_out_.empty()) return;
    const void* answer = solver_->own_answer();
    if (answer != nullptr) x_out_ = copies(in.x, in.layout, answer, own_.layout, in.n);
    run(x_out_);
  }

  const void* own_answer() override { return x_out_.empty() ? solver_->own_answer() : nullptr; }

  Outcome outcome() override { return solver_->outcome(); }

 private:
  struct Copy {
    void* to;
    const void* from;
    Box box;
  };

  Index bytes_of(Index elements) const { return elements * size_of(in.type); }
  void* advanced(void* array, Index elements) const {
    return static_cast<std::byte*>(array) + bytes_of(elements);
  }

  /// A box has three edges, so a grid that needs a fourth is copied field by field.
  std::vector<Copy> copies(void* to, const ArrayLayout& to_layout, const void* from,
                           const ArrayLayout& from_layout, Index rows) const {
    const Index fields = std::max(to_layout.fields, from_layout.fields);
    const Box box = box_between(to_layout, from_layout, rows, fields, in.type);
    std::vector<Copy> all;
    all.reserve(fields);
    for (Index field = 0; field < fields; ++field) {
      all.push_back({advanced(to, to_layout.offset(field, 0)),
                     static_cast<const std::byte*>(from) + bytes_of(from_layout.offset(field, 0)),
                     box});
    }
    return all;
  }

  void copy_diagonal(void* to, const ArrayLayout& layout, const void* from, Index rows) {
    std::ranges::copy(copies(to, layout, from, in.diagonal_layout, rows),
                      std::back_inserter(matrix_in_));
  }

  void make_vectors(const AllocateNamed& allocate) {
    const Index bytes = bytes_of(own_.layout.size_of_first(own_.layout.columns));
    own_.b = allocate("b", bytes);
    own_.x = in.x == in.b ? own_.b : allocate("x", bytes);
    b_in_ = copies(own_.b, own_.layout, in.b, in.layout, in.n);
    x_out_ = copies(in.x, in.layout, own_.x, own_.layout, in.n);
  }

  void make_diagonals(const AllocateNamed& allocate) {
    for (Index k = 0; k < in.band.diagonals(); ++k) {
      own_.diagonals[k] = allocate(name_of(Input::diagonal(k - in.band.lower)),
                                   bytes_of(own_.diagonal_layout.size_of_first(in.batch)));
      copy_diagonal(own_.diagonals[k], own_.diagonal_layout, in.diagonals[k], in.n);
    }
  }

  /// LAPACK reads neither the room for fill-in nor the places outside the matrix.
  void make_lapack_band(const AllocateNamed& allocate) {
    const Index above = in.band.lower + in.band.upper;
    const Index height = in.band.diagonals() + in.band.lower;
    own_.diagonals.clear();
    own_.matrix = {.format = Format::lapack_band, .stored = height * in.n};
    own_.matrix.values = allocate("values", bytes_of(own_.matrix.stored * in.batch));
    ArrayLayout diagonal(Layout::strided, own_.matrix.stored, in.batch);
    diagonal.row_stride = height;
    for (Index offset = -in.band.lower; offset <= in.band.upper; ++offset) {
      const Index rows = in.n - std::abs(offset);
      if (rows <= 0) continue;
      const Index first = std::max<Index>(0, -offset);
      copy_diagonal(
          advanced(own_.matrix.values, (first + offset) * height + above - offset), diagonal,
          advanced(in.diagonals[in.band.lower + offset], first * in.diagonal_layout.row_stride),
          rows);
    }
  }

  void run(const std::vector<Copy>& all) {
    for (const auto& [to, from, box] : all) device_.copy_box(to, from, box);
  }

  /// Such a phase may ignore the stream that the copies are on.
  void wait_if_blocking(Phase phase) {
    if (description_.blocking.contains(phase)) device_.finish();
  }

  const Description& description_;
  Device& device_;
  Operands own_;
  std::vector<Copy> matrix_in_, b_in_, x_out_;
  std::unique_ptr<Solver> solver_;
};

}  // namespace

std::unique_ptr<Solver> make_transposed(const Description& solver, const Operands& grid,
                                        const Arrangement& own, Device& device,
                                        const AllocateNamed& allocate) {
  return std::make_unique<TransposedSolver>(solver, grid, own, device, allocate);
}

}  // namespace solverbench
