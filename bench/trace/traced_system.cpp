#include "bench/trace/traced_system.hpp"

#include <fmt/format.h>

#include <cstring>

#include "core/errors.hpp"
#include "files/matrix_market.hpp"

namespace solverbench {
namespace {

template <class T>
std::vector<T> numbers_in(const std::string& bytes) {
  std::vector<T> numbers(bytes.size() / sizeof(T));
  std::copy_n(bytes.data(), bytes.size(), reinterpret_cast<char*>(numbers.data()));
  return numbers;
}

std::vector<Index> indices_in(const std::string& bytes, Index size, Index base) {
  std::vector<Index> indices(std::ssize(bytes) / size);
  for (std::size_t k = 0; k < indices.size(); ++k) {
    std::memcpy(&indices[k], &bytes[k * size], size);
    indices[k] -= base;
  }
  return indices;
}

template <class T>
class SystemReader {
 public:
  SystemReader(const trace::CallKind& kind, const RecordedCall& call) : kind_(kind), call_(call) {}

  TracedSystem read() {
    system_.selection.types = {type_};
    const bool is_batch = is_banded(kind_.routine) &&
                          (kind_.routine > trace::Routine::gtsv2_nopivot || columns_ == 1);
    if (is_batch) {
      read_batch();
      return std::move(system_);
    }
    std::vector<Triplet<Double<T>>> entries =
        is_banded(kind_.routine) ? band_entries() : sparse_entries();
    if (kind_.routine == trace::Routine::csrlsvchol) mirror_a_triangle(entries);
    system_.sources = {
        {.name = "A", .sparse = file_of(assemble(n_, n_, entries), Storage::coordinate)},
        vectors("b", trace::b),
        vectors("x", trace::x)};
    if (is_triangular(kind_.routine)) {
      ChosenOptions& options = system_.selection.options;
      options.triangle = kind_.upper != 0 ? Triangle::upper : Triangle::lower;
      options.diagonal = kind_.unit_diagonal != 0 ? Diagonal::unit : Diagonal::stored;
      options.operation = static_cast<Operation>(kind_.operation);
    }
    return std::move(system_);
  }

 private:
  trace::Strides strides_of(int array) const {
    return array == trace::x ? sample_.of_x : sample_.of_b;
  }

  /// Appends one system after another. A routine ignores the ends that lie outside the matrix.
  void append_systems(int array, Index offset, std::vector<T>& all) const {
    const std::vector<T> given = numbers_in<T>(call_.read(array));
    const auto [down, across] = strides_of(array);
    for (Index system = 0; system < columns_; ++system) {
      for (Index row = 0; row < n_; ++row)
        all.push_back(row + offset >= 0 && row + offset < n_ ? given[row * down + system * across]
                                                             : T{});
    }
  }

  void read_batch() {
    const int width = kind_.routine == trace::Routine::gpsv_interleaved ? 2 : 1;
    std::vector<T> arrays;
    std::vector<T> x;
    arrays.reserve((2 * width + 2) * columns_ * n_);
    for (int k = 0; k <= 2 * width; ++k) append_systems(k, k - width, arrays);
    append_systems(trace::b, 0, arrays);
    append_systems(trace::x, 0, x);
    system_.sources.a = {"A", NpyArray{{2 * width + 2, columns_, n_}, std::move(arrays), type_}};
    system_.sources.x = {"x", NpyArray{{columns_, n_}, std::move(x), type_}};
    Selection& selection = system_.selection;
    selection.diagonals = "A";
    selection.layout = Layout::strided;
    selection.n = {n_};
    selection.batch = {columns_};
  }

  Source vectors(const char* name, int array) const {
    const std::vector<T> given = numbers_in<T>(call_.read(array));
    const auto [down, across] = strides_of(array);
    T factor = 1;
    if (array == trace::b && is_triangular(kind_.routine))
      std::copy_n(sample_.alpha.data(), sizeof(T), reinterpret_cast<unsigned char*>(&factor));
    std::vector<T> by_rows(n_ * columns_);
    for (Index k = 0; k < std::ssize(by_rows); ++k) {
      const Complex value = given[k / columns_ * down + k % columns_ * across];
      by_rows[k] =
          factor *
          round_to<T>(array == trace::b && sample_.conjugates_b != 0 ? std::conj(value) : value);
    }
    return {name, NpyArray{{n_, columns_}, std::move(by_rows), type_}};
  }

  std::vector<Triplet<Double<T>>> band_entries() const {
    std::vector<Triplet<Double<T>>> entries;
    for (int k = 0; k < 3; ++k) {
      const std::vector<T> diagonal = numbers_in<T>(call_.read(k));
      for (CsrIndex row = k == 0 ? 1 : 0; row < n_ - (k == 2 ? 1 : 0); ++row)
        entries.push_back({row, row + k - 1, diagonal[row]});
    }
    return entries;
  }

  std::vector<Triplet<Double<T>>> sparse_entries() const {
    const std::vector<Index> rows =
        indices_in(call_.read(trace::rows), sample_.row_bytes, sample_.base);
    const std::vector<Index> columns =
        indices_in(call_.read(trace::columns), sample_.column_bytes, sample_.base);
    const std::vector<T> values = numbers_in<T>(call_.read(trace::values));
    const bool is_csr = sample_.is_coo == 0;
    if (is_csr &&
        (rows.front() != 0 || rows.back() != kind_.entries || !std::ranges::is_sorted(rows))) {
      throw InputError(
          fmt::format("the row offsets do not rise from {0} to {0} + {1}, the index base and the "
                      "number of entries",
                      sample_.base, kind_.entries));
    }
    std::vector<Triplet<Double<T>>> entries;
    for (Index k = 0, row = 0; k < kind_.entries; ++k) {
      if (!is_csr) row = rows[k];
      while (is_csr && rows[row + 1] <= k) ++row;
      if (std::min(row, columns[k]) < 0 || std::max(row, columns[k]) >= n_)
        throw InputError(fmt::format("entry {} lies outside the matrix, with the index base {}", k,
                                     sample_.base));
      entries.push_back({static_cast<CsrIndex>(row), static_cast<CsrIndex>(columns[k]), values[k]});
    }
    return entries;
  }

  /// Cholesky may be given half of its matrix.
  static void mirror_a_triangle(std::vector<Triplet<Double<T>>>& entries) {
    const auto has = [&](auto order) {
      return std::ranges::any_of(entries,
                                 [&](const auto& entry) { return order(entry.row, entry.column); });
    };
    if (has(std::less()) && has(std::greater())) return;
    for (const auto& [row, column, value] : std::vector(entries)) {
      if (row != column)
        entries.push_back({column, row, round_to<Double<T>>(std::conj(Complex(value)))});
    }
  }

  const trace::CallKind& kind_;
  const RecordedCall& call_;
  const trace::Sample& sample_ = call_.sample;
  Index n_ = kind_.n, columns_ = sample_.columns;
  ValueType type_ = static_cast<ValueType>(kind_.type);
  TracedSystem system_;
};

}  // namespace

TracedSystem system_of(const trace::CallKind& kind, const RecordedCall& call) {
  return with_type(static_cast<ValueType>(kind.type),
                   [&]<class T>(T) { return SystemReader<T>(kind, call).read(); });
}

Selection save_system(const TracedSystem& system, const std::filesystem::path& folder) {
  const auto& [a, b, x] = system.sources;
  Selection saved = system.selection;
  if (a.array) {
    write_npy(saved.diagonals = folder / "diagonals.npy", *a.array);
  } else {
    saved.matrices = {folder / "A.mtx"};
    write_matrix_market(saved.matrices[0], a.sparse.value().matrix, a.sparse.value().banner);
    write_npy(saved.b_file = folder / "b.npy", b.array.value());
  }
  if (x.array) write_npy(folder / "x.npy", *x.array);
  return saved;
}

std::string check_arguments(const Selection& saved, const std::filesystem::path& folder) {
  std::string text =
      saved.matrices.empty()
          ? fmt::format("check --diagonals={} --layout=strided --n={} --batch={}",
                        shell_word(saved.diagonals), saved.n.at(0), saved.batch.at(0))
          : fmt::format("check --matrix={} --b={}", shell_word(saved.matrices[0]),
                        shell_word(saved.b_file));
  for (const auto& [option, value] : option_texts(saved.options))
    text += fmt::format(" {}={}", option.flag, value);
  return text + " --x=" + shell_word((folder / "x.npy").string());
}

}  // namespace solverbench
