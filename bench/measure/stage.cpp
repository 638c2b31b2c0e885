#include "bench/measure/stage.hpp"

#include <utility>

#include "core/errors.hpp"
#include "core/parallel.hpp"

namespace solverbench {
namespace {

bool is_vector(Input input) { return input == Input::b || input == Input::x; }

void point_at(Operands& operands, Input input, void* array) {
  StoredMatrix& matrix = operands.matrix;
  const auto set = [&]<class Element>(Element*& pointer) {
    pointer = static_cast<Element*>(array);
  };
  switch (input.kind) {
    case Input::Kind::diagonal:
      return set(operands.diagonals.emplace_back());
    case Input::Kind::row_start:
      return set(matrix.row_start);
    case Input::Kind::row:
      return set(matrix.row);
    case Input::Kind::column:
      return set(matrix.column);
    case Input::Kind::values:
      return set(matrix.values);
    case Input::Kind::b:
      return set(operands.b);
    case Input::Kind::x:
      return set(operands.x);
    case Input::Kind::shift:
      return set(operands.shift);
  }
}

/// A unit triangle may store no diagonal, and a file may store zeros outside its band.
Csr stored_pattern(const Problem& problem, const Operands& operands) {
  const bool has_diagonal =
      problem.key.options.diagonal == Diagonal::stored || !problem.ignored_diagonal.empty();
  const bool is_band = operands.matrix.format == Format::lapack_band;
  return entries_where(sparse_pattern(problem), [&](Index row, Index column) {
    return is_band ? operands.band.has_diagonal(column - row) : row != column || has_diagonal;
  });
}

/// Calls `body(offset, column, row)` for each element of the first columns and rows of an array.
void for_each_element(const ArrayLayout& layout, Index columns, Index rows, const auto& body) {
  // In tiles, so that interleaving uses whole cache lines on both sides.
  constexpr Index width = 16;
  for_each_piece((columns + width - 1) / width, rows, [&](Piece piece) {
    const Index first = piece.column * width;
    std::array<Index, width> starts{};
    for (Index k = 0; k < width; ++k) starts[k] = layout.origin + layout.offset(first + k, 0);
    for (Index top = piece.first; top < piece.last; top += width) {
      for (Index k = 0; k < std::min(width, columns - first); ++k) {
        for (Index row = top; row < std::min(piece.last, top + width); ++row) {
          body(starts[k] + row * layout.row_stride, first + k, row);
        }
      }
    }
  });
}

/// A device copies multiples of four bytes, and allocates at least one.
Index in_whole_words(Index bytes) { return bytes / 4 * 4 + 4; }

std::uint8_t mask_of_entry(Index row, Index column) {
  return Variation::mask_of(row) ^ Variation::mask_of(column);
}

bool has_padding(const ArrayLayout& layout) { return layout.gap > 0 || layout.has_halo(); }

/// Whether all but the first columns of the array is poison. It overwrites those columns.
template <class T>
bool is_poison_around(std::span<T> array, const ArrayLayout& layout, Index columns) {
  const T poison = poison_value<T>();
  for_each_element(layout, columns, layout.rows,
                   [&](Index at, Index, Index) { array[at] = poison; });
  using Bits = std::array<std::uint32_t, sizeof poison / sizeof(std::uint32_t)>;
  return std::all_of(array.begin(), array.end(), [&](T value) {
    return std::bit_cast<Bits>(value) == std::bit_cast<Bits>(poison);
  });
}

}  // namespace

Stage::Stage(Device& device, const Problem& problem, const Arrangement& arrangement)
    : device_(device), problem_(problem), arrangement_(arrangement) {
  const ProblemKey& key = problem.key;
  operands_ = {.family = arrangement.family,
               .type = key.type,
               .options = key.options,
               .n = key.shape.n,
               .batch = arrangement.matrix_repeated ? key.shape.columns() : key.shape.batch,
               .rhs = arrangement.matrix_repeated ? 1 : key.shape.rhs,
               .layout = arrangement.x,
               .b_layout = arrangement.b,
               .diagonal_layout = arrangement.diagonals,
               .band = band_of(arrangement.family, key.options),
               .matrix = {arrangement.format, arrangement.block},
               .stream = device.stream()};
  if (arrangement.has_shift) operands_.rhs = std::exchange(operands_.batch, 1);
  if (is_product(key.family)) {
    operands_.product = has_imaginary_part(key.type)
                            ? Product{product_alpha, product_beta}
                            : Product{product_alpha.real(), product_beta.real()};
  }
  if (arrangement.format != Format::band) {
    pattern_ = stored_pattern(problem, operands_);
    if (pattern_.entries() == 0 && arrangement.device == Processor::gpu) {
      throw CaseStopped(Status::unsupported, "the matrix stores no entry");
    }
    placement_ = place_entries(pattern_, operands_);
    operands_.matrix.entries = placement_.entries;
    operands_.matrix.stored = placement_.stored;
    for (const auto& [input, indices] : std::exchange(placement_.indices, {})) {
      add(input, indices.data(), std::ssize(indices));
    }
  }
  with_type(key.type, [&]<class T>(T) { stage_vectors<T>(); });
  replace_values(problem);
  first_x_ = device.allocate(bytes_of_x());
  if (!is_product(key.family)) operands_.x = operands_.b;
}

template <class T>
T* Stage::scratch(Index count) {
  scratch_.resize(std::max(scratch_.size(), count * sizeof(T) / sizeof(Complex) + 1));
  return reinterpret_cast<T*>(scratch_.data());
}

template <class T>
std::span<T> Stage::read_columns(const void* first, const ArrayLayout& layout, Index columns) {
  const Index count = layout.size_of_first(columns);
  const std::span array(scratch<T>(count), count);
  device_.copy(array.data(), static_cast<const T*>(first) - layout.origin, array.size_bytes());
  device_.finish();
  return array;
}

Index Stage::bytes_of_x() const {
  return operands_.layout.size_of_first(operands_.layout.columns) * size_of(operands_.type);
}

template <class T>
Factors Stage::upload_masks(const Masks& masks, Index period, Index step) {
  const Buffer& held = tables_.emplace_back(device_.allocate(std::ssize(masks)));
  device_.copy(held.get(), masks.data(), std::ssize(masks));
  const Index parts = is_complex<T> ? 2 : 1;
  return {reinterpret_cast<const std::uint8_t*>(held.get()), std::max<Index>(period, 1) * parts,
          step * parts, is_single(operands_.type)};
}

template <class T>
Factors Stage::masks_by_row(const ArrayLayout& layout, const auto& mask) {
  const Index step = layout.row_stride;
  Masks masks(in_whole_words((layout.period + step - 1) / step));
  for_each_piece(1, layout.rows, [&](Piece piece) {
    for (Index row = piece.first; row < piece.last; ++row) masks[layout.halo + row] = mask(row);
  });
  return upload_masks<T>(masks, layout.period, step);
}

template <class T>
void Stage::stage_columns(Input input, const ArrayLayout& layout, Index columns,
                          const Factors& factors, const auto& value) {
  const Index count = layout.size_of_first(columns);
  T* staged = scratch<T>(count);
  if (has_padding(layout)) std::fill_n(staged, count, poison_value<T>());
  for_each_element(layout, columns, layout.rows, [&](Index at, Index column, Index row) {
    staged[at] = row < operands_.n ? value(column, row) : T{};
  });
  add(input, staged, count, factors, layout.origin);
}

template <class T>
void Stage::stage_vectors() {
  const Shape& shape = problem_.key.shape;
  x_factors_ = masks_by_row<T>(operands_.layout, Variation::mask_of);
  const auto stage = [&](Input input, const ArrayLayout& layout, const Values& values,
                         const Factors& factors) {
    const T* all = std::get<std::vector<T>>(values).data();
    stage_columns<T>(input, layout, shape.columns(), factors,
                     [&](Index column, Index row) { return all[column * shape.n + row]; });
  };
  stage(Input::b, operands_.b_layout, problem_.b,
        masks_by_row<T>(operands_.b_layout, Variation::mask_of));
  if (is_product(problem_.key.family)) stage(Input::x, operands_.layout, problem_.y, x_factors_);
}

template <class Entry>
void Stage::stage_diagonals(const auto& value) {
  const Band band = band_of(problem_.key.family, problem_.key.options);
  for (Index k = -operands_.band.lower; k <= operands_.band.upper; ++k) {
    const Factors factors = masks_by_row<Entry>(operands_.diagonal_layout, [&](Index row) {
      return mask_of_entry(row, band.column(operands_.n, row, k).value_or(row));
    });
    stage_columns<Entry>(Input::diagonal(k), operands_.diagonal_layout, operands_.batch, factors,
                         [&](Index system, Index row) { return value(system, row, k); });
  }
}

template <class T>
void Stage::stage_band(const Problem& problem) {
  const Band band = band_of(problem.key.family, problem.key.options);
  const bool is_sparse = std::holds_alternative<Csr>(problem.pattern);
  const Index copies = std::max<Index>(1, operands_.batch / problem.matrices);
  const T* a = std::get<std::vector<T>>(problem.a).data();
  const auto value = [&](Index system, Index row, Index k) {
    if (is_sparse) return entry_at<T>(problem, system / copies, row, row + k);
    return band.has_diagonal(k) ? a[problem.place_in_band(system / copies, row, k)] : T{};
  };
  if (!arrangement_.has_shift) return stage_diagonals<T>(value);
  stage_diagonals<Real<T>>([&](auto... place) { return std::real(value(place...)); });
  const std::vector<Real<T>> shifts(problem.shifts.begin(), problem.shifts.end());
  add(Input::shift, shifts.data(), std::ssize(shifts),
      upload_masks<Real<T>>(Masks(in_whole_words(1)), 1, 1));
}

template <class T>
void Stage::stage_values(const Problem& problem) {
  const Options& options = operands_.options;
  const Index copies = operands_.batch / problem.matrices;
  const Index count = operands_.batch * operands_.matrix.stored;
  T* staged = scratch<T>(count);
  if (operands_.matrix.stored != pattern_.entries()) std::fill_n(staged, count, T{});
  Masks masks(in_whole_words(operands_.matrix.stored));
  for_each_piece(operands_.batch, operands_.n, [&](Piece piece) {
    T* values = staged + piece.column * operands_.matrix.stored;
    Index k = pattern_.row_start[piece.first];
    for (Index row = piece.first; row < piece.last; ++row) {
      for_each_entry<T>(problem, piece.column / copies, row, [&](Index column, T value) {
        if (k == pattern_.row_start[row + 1] || pattern_.column[k] != column) return;
        if (column == row && options.diagonal == Diagonal::unit) {
          value = round_to<T>(problem.ignored_diagonal[row]);
        }
        const Index at = placement_.place[k++];
        values[at] = options.operation == Operation::c ? conjugate(value) : value;
        if (piece.column == 0) masks[at] = mask_of_entry(row, column);
      });
    }
    if (piece.first > 0) return;
    for (const CsrIndex at : placement_.ones) values[at] = 1;
  });
  if (arrangement_.format == Format::dense) {
    operands_.matrix.entries =
        operands_.matrix.stored - std::count(staged, staged + operands_.matrix.stored, T{});
  }
  add(Input::values, staged, count, upload_masks<T>(masks, operands_.matrix.stored, 1));
}

template <class Element>
void Stage::add(Input input, const Element* data, Index count, const Factors& factors,
                Index origin) {
  const Index bytes = count * Index{sizeof(Element)};
  if (!arrays_.contains(input)) {
    const Index skew = problem_.key.options.gap > 0 ? sizeof(Element) : 0;
    Array array{GuardedArray(device_, bytes, poison_for(operands_.type), skew),
                device_.allocate(std::max<Index>(bytes, 1)), factors, origin, sizeof(Element)};
    point_at(operands_, input, array.live.data() + origin * sizeof(Element));
    arrays_.emplace(input, std::move(array));
  }
  device_.copy(arrays_.at(input).original.get(), data, bytes);
}

void Stage::replace_values(const Problem& other) {
  with_type(operands_.type, [&]<class T>(T) {
    arrangement_.format == Format::band ? stage_band<T>(other) : stage_values<T>(other);
  });
}

GuardedArray Stage::make_vector() const {
  return {device_, bytes_of_x(), poison_for(operands_.type),
          problem_.key.options.gap > 0 ? size_of(operands_.type) : 0};
}

Factors Stage::factors_now(Input input, Factors factors) const {
  if (factors.masks == nullptr) return {};
  factors.signs = variation_.signs;
  factors.scale = input == Input::x   ? variation_.of_x
                  : input == Input::b ? variation_.of_b(problem_.key.family)
                                      : variation_.of_matrix;
  return factors;
}

void Stage::load(Input input, const Array& array) {
  const Factors factors = factors_now(input, array.factors);
  factors.change_nothing()
      ? device_.copy(array.live.data(), array.original.get(), array.live.bytes())
      : device_.scale(array.live.data(), array.original.get(), array.live.bytes(), factors);
}

void Stage::load_matrix() {
  for (const auto& [input, array] : arrays_) {
    if (!is_vector(input)) load(input, array);
  }
}

void Stage::restore_matrix(const std::set<Input>& inputs) {
  for (const auto& [input, array] : arrays_) {
    if (!is_vector(input) && inputs.contains(input)) load(input, array);
  }
}

void Stage::load_vectors() {
  for (const auto& [input, array] : arrays_) {
    if (is_vector(input)) load(input, array);
  }
}

void Stage::poison_b() { arrays_.at(Input::b).live.poison(); }

void Stage::keep_answer(const void* x) {
  device_.copy(first_x_.get(), static_cast<const std::byte*>(x) - origin_of_x(), bytes_of_x());
}

MemoryCheck Stage::same_answer(const void* x) const {
  return {static_cast<const std::byte*>(x) - origin_of_x(), bytes_of_x(), first_x_.get(),
          factors_now(Input::x, x_factors_)};
}

bool Stage::fetch(const void* x) {
  const Index columns = problem_.key.shape.columns();
  const Index n = operands_.n;
  return with_type(operands_.type, [&]<class T>(T) {
    const std::span staged = read_columns<T>(x, operands_.layout, columns);
    if (count_of(answer_) == 0) answer_ = std::vector<T>(n * columns);
    T* answer = std::get<std::vector<T>>(answer_).data();
    for_each_element(operands_.layout, columns, n, [&](Index at, Index column, Index row) {
      answer[column * n + row] = staged[at];
    });
    vary(answer_, n, variation_.signs, 1 / variation_.of_x);
    solverbench::negate(answer_, problem_.key.shape, negated_);
    return !has_padding(operands_.layout) || is_poison_around(staged, operands_.layout, columns);
  });
}

std::optional<Input> Stage::find_written_halo(const std::set<Input>& inputs) {
  const ArrayLayout& layout = operands_.diagonal_layout;
  for (Index k = 0; k < std::ssize(operands_.diagonals) && layout.has_halo(); ++k) {
    const Input input = Input::diagonal(k - operands_.band.lower);
    const auto is_intact = [&]<class T>(T) {
      return is_poison_around(read_columns<T>(operands_.diagonals[k], layout, operands_.batch),
                              layout, operands_.batch);
    };
    if (inputs.contains(input) && !with_type(operands_.type, is_intact)) return input;
  }
  return std::nullopt;
}

void Stage::guard_inputs(Guards& guards, const std::set<Input>& overwrites) const {
  for (const auto& [input, array] : arrays_) {
    array.live.guard_margins(guards, name_of(input));
    if (input == Input::x || overwrites.contains(input)) continue;
    guards.add({array.live.data(), array.live.bytes(), array.original.get(),
                factors_now(input, array.factors)},
               Cause::changed_input, Detail::none, name_of(input));
  }
}

std::vector<Index> Stage::array_bytes() const {
  std::vector<Index> bytes;
  bytes.reserve(arrays_.size());
  for (const auto& [input, array] : arrays_) bytes.push_back(array.live.bytes());
  return bytes;
}

void Stage::transfer(const GuardedArray& array, std::span<std::byte> pinned, const auto& copy) {
  const Index bytes = array.bytes();
  const std::span host = pinned.empty() ? std::span(scratch<std::byte>(bytes), bytes) : pinned;
  for (Index done = 0; done < bytes; done += std::ssize(host)) {
    copy(static_cast<std::byte*>(array.data()) + done, host.data(),
         std::min<Index>(bytes - done, std::ssize(host)));
  }
}

void Stage::upload(std::span<std::byte> pinned) {
  for (const auto& [input, array] : arrays_) {
    transfer(array.live, pinned,
             [&](void* own, void* host, Index bytes) { device_.copy(own, host, bytes); });
  }
}

void Stage::download(std::span<std::byte> pinned) {
  transfer(arrays_.at(Input::b).live, pinned,
           [&](void* own, void* host, Index bytes) { device_.copy(host, own, bytes); });
}

}  // namespace solverbench
