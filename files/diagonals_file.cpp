#include "files/diagonals_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "core/errors.hpp"
#include "files/plain_numbers.hpp"

namespace solverbench {
namespace {

std::optional<Family> family_with_arrays(Index count) {
  for (const Family family : families_where(is_banded)) {
    if (band_of(family).diagonals() + 1 == count) return family;
  }
  return std::nullopt;
}

DiagonalsFile read_text(const std::string& path, const DiagonalsFlags& flags) {
  NumberTable table = read_number_table(path);
  if (table.uneven_line) {
    throw InputError(fmt::format("{}:{}: the line does not hold {} numbers, as the first does",
                                 path, *table.uneven_line, table.columns));
  }
  const auto* parts = std::get_if<std::vector<double>>(&table.numbers);
  if (parts != nullptr && table.columns % 2 == 0 && family_with_arrays(table.columns / 2)) {
    std::vector<Complex> pairs(parts->size() / 2);
    for (std::size_t k = 0; k < pairs.size(); ++k)
      pairs[k] = {(*parts)[2 * k], (*parts)[2 * k + 1]};
    table = {std::move(pairs), table.columns / 2};
  }
  const std::optional<Family> family = family_with_arrays(table.columns);
  if (!family) {
    throw InputError(
        fmt::format("{}: a line holds {} numbers, but needs 4 (dl d du b) or 6 (ds dl d du dw b), "
                    "or twice as many for real and imaginary parts",
                    path, table.columns));
  }
  const Index lines = count_of(table.numbers) / table.columns;
  if (lines % flags.n != 0 || flags.batch.value_or(lines / flags.n) != lines / flags.n) {
    throw InputError(fmt::format("{}: its {} lines do not make {} systems of --n={} rows", path,
                                 lines, flags.batch ? std::to_string(*flags.batch) : "whole",
                                 flags.n));
  }
  return {
      *family, {flags.n, lines / flags.n}, flags.layout, std::nullopt, std::move(table.numbers)};
}

bool has_zero_ends(const DiagonalsFile& file) {
  for (Index array = 0; array < file.arrays(); ++array) {
    for (const Index row : {Index{0}, file.shape.n - 1}) {
      for (Index system = 0; system < file.shape.batch && !file.is_used(array, row); ++system) {
        if (file.at(array, system, row) != 0.0) return false;
      }
    }
  }
  return true;
}

/// Each way of reading the file that fits its size, without the numbers.
std::vector<DiagonalsFile> raw_readings(Index bytes, const DiagonalsFlags& flags) {
  const std::vector real_types{ValueType::f32, ValueType::f64};
  std::vector<DiagonalsFile> readings;
  for (const ValueType type : flags.types.empty() ? real_types : flags.types) {
    for (const Family family : families_where(is_banded)) {
      DiagonalsFile file{family, {flags.n}, flags.layout, type};
      const Index system_bytes = file.arrays() * flags.n * size_of(type);
      file.shape.batch = bytes / system_bytes;
      if (bytes % system_bytes == 0 && flags.batch.value_or(file.shape.batch) == file.shape.batch) {
        readings.push_back(std::move(file));
      }
    }
  }
  return readings;
}

DiagonalsFile read_binary(const std::string& path, const DiagonalsFlags& flags) {
  const auto bytes = static_cast<Index>(std::filesystem::file_size(path));
  std::vector<DiagonalsFile> readings = raw_readings(bytes, flags);
  if (readings.empty()) {
    throw InputError(fmt::format(
        "{}: its {} bytes of raw binary are not 4 or 6 arrays of whole systems of {} rows; check "
        "--n, --batch and --type, and in Fortran write with access='stream'",
        path, bytes, flags.n));
  }
  std::vector<std::string> choices;
  std::vector<DiagonalsFile> likely;
  for (DiagonalsFile& file : readings) {
    choices.push_back(fmt::format("--type={} --batch={} for {} diagonals", name_of(*file.raw_type),
                                  file.shape.batch, file.arrays() - 1));
    file.numbers = read_raw(path, *file.raw_type);
    if (readings.size() == 1 || has_zero_ends(file)) {
      likely.push_back(std::move(file));
    } else {
      file.numbers = {};
    }
  }
  // Five diagonals pass for three, since the outer ones have zero ends too; three never for five.
  if (likely.size() == 2 && likely[0].raw_type == likely[1].raw_type)
    return std::move(likely.back());
  if (likely.size() == 1) return std::move(likely.front());
  throw InputError(fmt::format("{}: raw binary of this size can be read in several ways; give {}",
                               path, fmt::join(choices, ", or ")));
}

}  // namespace

bool DiagonalsFile::is_used(Index array, Index row) const {
  const Band band = band_of(family);
  return array == arrays() - 1 || band.column(shape.n, row, array - band.lower);
}

Complex DiagonalsFile::at(Index array, Index system, Index row) const {
  const Index place = offset(system, row);
  return value_at(numbers,
                  raw_type ? array * shape.n * shape.batch + place : place * arrays() + array);
}

DiagonalsFile read_diagonals(const std::string& path, const DiagonalsFlags& flags) {
  return is_raw(path) ? read_binary(path, flags) : read_text(path, flags);
}

void refuse_non_finite(const DiagonalsFile& file, const std::string& path) {
  for (Index array = 0; array < file.arrays(); ++array) {
    for (Index system = 0; system < file.shape.batch; ++system) {
      for (Index row = 0; row < file.shape.n; ++row) {
        if (!file.is_used(array, row) || is_finite(file.at(array, system, row))) continue;
        throw InputError(fmt::format("{}: row {} of system {} is not finite, so it has no answer",
                                     path, row, system));
      }
    }
  }
}

void fill_from_diagonals(Problem& problem, const DiagonalsFile& file, bool keep_ends) {
  const Index size = file.shape.n * file.shape.batch;
  problem.pattern = band_of(file.family);
  problem.matrices = file.shape.batch;
  with_type(problem.key.type, [&]<class T>(T) {
    auto& a = problem.a.emplace<std::vector<T>>((file.arrays() - 1) * size);
    auto& b = problem.b.emplace<std::vector<T>>(size);
    problem.known_x = problem.y = std::vector<T>();
    for (Index array = 0; array < file.arrays(); ++array) {
      T* next = array == file.arrays() - 1 ? b.data() : &a[array * size];
      for (Index system = 0; system < file.shape.batch; ++system) {
        for (Index row = 0; row < file.shape.n; ++row) {
          const T value = round_to<T>(file.at(array, system, row));
          *next++ = file.is_used(array, row) || (keep_ends && is_finite(value)) ? value : T{};
        }
      }
    }
  });
}

Values read_batch_answer(const std::string& path, const DiagonalsFile& file, ValueType type) {
  const Shape& shape = file.shape;
  const Index size = shape.n * shape.batch;
  const Values given = is_raw(path) ? read_raw(path, type) : read_number_table(path).numbers;
  const bool in_parts = has_imaginary_part(type) && count_of(given) == 2 * size;
  if (count_of(given) != size && !in_parts) {
    throw InputError(fmt::format("{}: x has {} values, but the batch has {} unknowns", path,
                                 count_of(given), size));
  }
  std::vector<Complex> x(size);
  for (Index k = 0; k < size; ++k) {
    const Index at = file.offset(k / shape.n, k % shape.n);
    x[k] = in_parts ? Complex(value_at(given, 2 * at).real(), value_at(given, 2 * at + 1).real())
                    : value_at(given, at);
  }
  return x;
}

}  // namespace solverbench
