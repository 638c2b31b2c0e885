#include "bench/measure/stage.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/errors.hpp"
#include "core/parallel.hpp"

namespace solverbench {
namespace {

/// In the order of Input.
constexpr std::array address_of{&Operands::ds,  &Operands::dl,     &Operands::d,
                                &Operands::du,  &Operands::dw,     &Operands::row_start,
                                &Operands::row, &Operands::column, &Operands::values,
                                &Operands::b,   &Operands::x};

bool is_vector(Input input) { return input == Input::b || input == Input::x; }

/// The first axis of the squarest grid of that many columns.
Index grid_width(Index columns) {
  auto width = static_cast<Index>(std::sqrt(columns));
  while (columns % width != 0) --width;
  return columns / width;
}

void set_strides(Operands& operands, Layout layout, Index rows, Index gap) {
  const Index columns = operands.batch * operands.rhs;
  operands.group = layout == Layout::middle ? grid_width(columns) : columns;
  operands.stride = layout == Layout::strided ? rows + gap : 1;
  operands.row_stride = layout == Layout::strided ? 1 : operands.group + gap;
  operands.group_stride = layout == Layout::middle ? rows * operands.row_stride + gap : 0;
}

template <class T>
T scaled(T value, float factor) {
  return value * Real<T>{factor};
}

}  // namespace

Arrangement arrangement_for(const Description& solver, const ProblemKey& key) {
  return {solver.device,
          solver.family,
          solver.format,
          solver.block,
          solver.layout.value_or(Layout::strided),
          solver.repeats_matrix(key.shape),
          solver.packed ? 0 : key.options.gap};
}

Stage::Stage(Device& device, const Problem& problem, Arrangement arrangement)
    : device_(device), problem_(problem), arrangement_(arrangement) {
  const ProblemKey& key = problem.key;
  const Index block = arrangement.format == Format::bsr ? arrangement.block.size : 1;
  rows_ = (key.shape.n + block - 1) / block * block;
  operands_ = {.family = arrangement.family,
               .type = key.type,
               .format = arrangement.format,
               .block = arrangement.block,
               .options = key.options,
               .n = key.shape.n,
               .batch = arrangement.matrix_repeated ? key.shape.columns() : key.shape.batch,
               .rhs = arrangement.matrix_repeated ? 1 : key.shape.rhs,
               .stream = {device.stream()}};
  set_strides(operands_, arrangement.layout, rows_, arrangement.gap);
  if (key.family == Family::spmv) {
    operands_.alpha = has_imaginary_part(key.type) ? product_alpha : product_alpha.real();
    operands_.beta = has_imaginary_part(key.type) ? product_beta : product_beta.real();
  }
  if (arrangement.format != Format::band) {
    pattern_ = csr_pattern(problem);
    if (pattern_.entries() == 0 && arrangement.device == Processor::gpu) {
      throw CaseStopped(Status::unsupported, "the matrix stores no entry");
    }
    placement_ = place_entries(pattern_, operands_);
    operands_.entries = placement_.entries;
    operands_.stored = placement_.stored;
    for (const auto& [input, indices] : std::exchange(placement_.indices, {})) {
      add(input, Round::first, indices.data(), std::ssize(indices));
    }
  }
  begin(Round::first);
  if (key.family != Family::spmv) operands_.x = operands_.b;
}

template <class T>
T* Stage::scratch(Index count) {
  scratch_.resize(std::max(scratch_.size(), count * sizeof(T) / sizeof(Complex) + 1));
  return reinterpret_cast<T*>(scratch_.data());
}

Index Stage::elements_in(Index columns) const {
  return operands_.offset(columns - 1, rows_ - 1) + 1 + arrangement_.gap;
}

void Stage::for_each_element(Index columns, Index rows, const auto& body) const {
  // In tiles, so that interleaving uses whole cache lines on both sides.
  constexpr Index width = 16;
  for_each_piece((columns + width - 1) / width, rows, [&](Piece piece) {
    const Index first = piece.column * width;
    std::array<Index, width> starts{};
    for (Index k = 0; k < width; ++k) starts[k] = operands_.offset(first + k, 0);
    for (Index top = piece.first; top < piece.last; top += width) {
      for (Index k = 0; k < std::min(width, columns - first); ++k) {
        for (Index row = top; row < std::min(piece.last, top + width); ++row) {
          body(starts[k] + row * operands_.row_stride, first + k, row);
        }
      }
    }
  });
}

template <class T>
void Stage::stage_columns(Input input, Round round, Index columns, const auto& value) {
  const Index count = elements_in(columns);
  T* staged = scratch<T>(count);
  if (arrangement_.gap > 0) std::fill_n(staged, count, poison_value<T>());
  for_each_element(columns, rows_, [&](Index at, Index column, Index row) {
    staged[at] = row < operands_.n ? value(column, row) : T{};
  });
  add(input, round, staged, count);
}

template <class T>
void Stage::stage_vectors(Round round) {
  const Shape& shape = problem_.key.shape;
  const Scaling scaling(round, problem_.key);
  const T* b = std::get<std::vector<T>>(problem_.b).data();
  stage_columns<T>(Input::b, round, shape.columns(), [&](Index column, Index row) {
    return scaled(b[column * shape.n + row], scaling.of_b(row));
  });
  if (problem_.key.family != Family::spmv) return;
  const T* y = std::get<std::vector<T>>(problem_.y).data();
  stage_columns<T>(Input::x, round, shape.columns(), [&](Index column, Index row) {
    return scaled(y[column * shape.n + row], scaling.of_x(row));
  });
}

template <class T>
void Stage::stage_band(Round round) {
  const Scaling scaling(round, problem_.key);
  const Band band = std::get<Band>(problem_.pattern);
  const Index n = operands_.n;
  const Index copies = operands_.batch / problem_.matrices;
  const T* a = std::get<std::vector<T>>(problem_.a).data();
  const Index width = half_width_of(arrangement_.family);
  for (Index k = -width; k <= width; ++k) {
    stage_columns<T>(diagonal_input(k), round, operands_.batch, [&](Index system, Index row) {
      if (std::abs(k) > band.half_width) return T{};
      return scaled(a[band.place(problem_.matrices, n, system / copies, row, row + k)],
                    scaling.of_entry(row, row + k));
    });
  }
}

template <class T>
void Stage::stage_values(Round round) {
  const Scaling scaling(round, problem_.key);
  const Options& options = operands_.options;
  const Index copies = operands_.batch / problem_.matrices;
  const Index count = operands_.batch * operands_.stored;
  T* staged = scratch<T>(count);
  if (operands_.stored != pattern_.entries()) std::fill_n(staged, count, T{});
  for_each_piece(operands_.batch, operands_.n, [&](Piece piece) {
    T* values = staged + piece.column * operands_.stored;
    Index k = pattern_.row_start[piece.first];
    for (Index row = piece.first; row < piece.last; ++row) {
      for_each_entry<T>(problem_, piece.column / copies, row, [&](Index column, T value) {
        // A solver that reads a unit diagonal must not get away with it.
        if (column == row && options.diagonal == Diagonal::unit) value = 7;
        if (options.operation == Operation::c) value = conjugate(value);
        values[placement_.place[k++]] = scaled(value, scaling.of_entry(row, column));
      });
    }
    if (piece.first > 0) return;
    for (const CsrIndex at : placement_.ones) values[at] = 1;
  });
  if (arrangement_.format == Format::dense && round == Round::first) {
    operands_.entries = operands_.stored - std::count(staged, staged + operands_.stored, T{});
  }
  add(Input::values, round, staged, count);
}

template <class Element>
void Stage::add(Input input, Round round, const Element* data, Index count) {
  const Index bytes = count * Index{sizeof(Element)};
  if (round == Round::first) {
    const Index skew = problem_.key.options.gap > 0 ? sizeof(Element) : 0;
    Array array{{device_, bytes, poison_for(operands_.type), skew}};
    operands_.*address_of.at(static_cast<std::size_t>(input)) = {array.live.data()};
    arrays_.emplace(input, std::move(array));
  }
  Buffer original = device_.allocate(std::max<Index>(bytes, 1));
  device_.copy(original.get(), data, bytes);
  arrays_.at(input).originals.emplace(round, std::move(original));
}

GuardedArray Stage::make_vector() const {
  return {device_, arrays_.at(Input::b).live.bytes(), poison_for(operands_.type),
          problem_.key.options.gap > 0 ? size_of(operands_.type) : 0};
}

const std::byte* Stage::original_of(const Array& array) const {
  return array.originals.at(array.originals.contains(round_) ? round_ : Round::first).get();
}

void Stage::begin(Round round) {
  if (!arrays_.contains(Input::b) || !arrays_.at(Input::b).originals.contains(round)) {
    with_type(operands_.type, [&]<class T>(T) {
      stage_vectors<T>(round);
      if (round == Round::negated) return;
      arrangement_.format == Format::band ? stage_band<T>(round) : stage_values<T>(round);
    });
  }
  round_ = round;
  // Under −b the factors, which may lie where the matrix did, are used again.
  if (round == Round::negated) return;
  std::set<Input> all;
  for (const auto& [input, array] : arrays_) all.insert(input);
  restore_matrix(all);
}

void Stage::restore_matrix(const std::set<Input>& inputs) {
  for (auto& [input, array] : arrays_) {
    if (is_vector(input) || !inputs.contains(input)) continue;
    device_.copy(array.live.data(), original_of(array), array.live.bytes());
  }
}

void Stage::load_vectors() {
  for (auto& [input, array] : arrays_) {
    if (is_vector(input)) device_.copy(array.live.data(), original_of(array), array.live.bytes());
  }
}

void Stage::poison_b() { arrays_.at(Input::b).live.poison(); }

const Values& Stage::fetch(const void* x, Round round) {
  const Index columns = problem_.key.shape.columns();
  const Index n = operands_.n;
  const Scaling scaling(round, problem_.key);
  Values& values = answers_.at(round_ == Round::first ? 0 : 1);
  with_type(operands_.type, [&]<class T>(T) {
    T* staged = scratch<T>(elements_in(columns));
    device_.copy(staged, x, arrays_.at(Input::b).live.bytes());
    device_.finish();
    if (count_of(values) == 0) values = std::vector<T>(n * columns);
    T* answer = std::get<std::vector<T>>(values).data();
    // By negation, since a product would turn the poison quiet.
    for_each_element(columns, n, [&](Index at, Index column, Index row) {
      answer[column * n + row] = scaling.of_x(row) > 0 ? staged[at] : -staged[at];
    });
  });
  return values;
}

bool Stage::gaps_intact(const void* x) {
  if (arrangement_.gap == 0) return true;
  const Index columns = problem_.key.shape.columns();
  return with_type(operands_.type, [&]<class T>(T) {
    const std::span staged(scratch<T>(elements_in(columns)), elements_in(columns));
    device_.copy(staged.data(), x, staged.size_bytes());
    device_.finish();
    for_each_element(columns, rows_,
                     [&](Index at, Index, Index) { staged[at] = poison_value<T>(); });
    return std::all_of(staged.begin(), staged.end(),
                       [](T value) { return taint_of(value) == Taint::poison; });
  });
}

void Stage::guard_inputs(Guards& guards, const std::set<Input>& overwrites) const {
  for (const auto& [input, array] : arrays_) {
    array.live.guard_margins(guards, fmt::format("the buffer of {}", name_of(input)));
    if (input == Input::x || overwrites.contains(input)) continue;
    guards.add(
        {array.live.data(), array.live.bytes(), original_of(array)},
        fmt::format("the solver changed {}, which its description calls constant", name_of(input)),
        "changed_input");
  }
}

std::vector<Index> Stage::array_bytes() const {
  std::vector<Index> bytes;
  bytes.reserve(arrays_.size());
  for (const auto& [input, array] : arrays_) bytes.push_back(array.live.bytes());
  return bytes;
}

void Stage::upload() {
  for (auto& [input, array] : arrays_) {
    device_.copy(array.live.data(), scratch<char>(array.live.bytes()), array.live.bytes());
  }
}

void Stage::download() {
  const GuardedArray& b = arrays_.at(Input::b).live;
  device_.copy(scratch<char>(b.bytes()), b.data(), b.bytes());
}

}  // namespace solverbench
