#include "files/diagonals_read.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>

#include "core/errors.hpp"
#include "files/binary_reader.hpp"
#include "files/file_format.hpp"
#include "files/npy_file.hpp"
#include "files/number_table.hpp"
#include "files/table_names.hpp"

namespace solverbench {
namespace {

/// Ways in which a binary file could be read, each without its numbers.
using Readings = std::vector<DiagonalsFile>;

/// The bands that the flags allow, each as a file of which nothing else is known.
Readings possible_bands(const DiagonalsFlags& flags) {
  Readings bands;
  for (const Family family : families_where(flags.options.kl ? has_any_width : has_fixed_width))
    bands.push_back({.family = family, .options = within(family, with_chosen(flags.options))});
  return bands;
}

std::optional<DiagonalsFile> band_with_arrays(Index count, const DiagonalsFlags& flags) {
  for (const DiagonalsFile& band : possible_bands(flags)) {
    if (band.arrays() == count) return band;
  }
  return std::nullopt;
}

/// `usual`, or else the number of arrays that --bands means.
std::string arrays_text(const DiagonalsFlags& flags, const std::string& usual) {
  return flags.options.kl ? std::to_string(possible_bands(flags).front().arrays()) : usual;
}

DiagonalsFile reading_of(DiagonalsFile band, Shape shape, Layout layout,
                         std::optional<ValueType> type, bool is_array_after_array) {
  band.shape = shape;
  band.layout = layout;
  band.type = type;
  band.is_array_after_array = is_array_after_array;
  return band;
}

std::pair<Index, Layout> n_and_layout(const DiagonalsFlags& flags) {
  if (!flags.n) throw InputError("--diagonals needs --n with one number: the rows of each system");
  if (!flags.layout) throw InputError("--diagonals needs --layout=strided or interleaved");
  return {*flags.n, *flags.layout};
}

constexpr const char* padding_remedy =
    "the off-diagonals seem to have n − 1 elements, as LAPACK's do; pad each to n, with a zero "
    "before dl and one after du";

/// Of one system's diagonals and b, where each holds only its elements inside the matrix.
Index unpadded_count(const Band& band, Index n) {
  Index count = n;
  for (Index offset = -band.lower; offset <= band.upper; ++offset)
    count += n - std::min(n, std::abs(offset));
  return count;
}

void refuse_unpadded_lines(const NumberTable& table, Index n, const DiagonalsFlags& flags) {
  for (const DiagonalsFile& possible : possible_bands(flags)) {
    if (table.uneven_line && count_of(table.numbers) % unpadded_count(possible.band(), n) == 0) {
      table.fail(
          fmt::format("the lines differ in length, and {}. Then write each array as a column, such "
                      "as dl d du b",
                      padding_remedy));
    }
  }
}

void settle_columns(NumberTable& table, Index n, const DiagonalsFlags& flags) {
  const auto can_be_paired = [&] {
    return table.has_pairs_of_real_columns() && band_with_arrays(table.columns / 2, flags);
  };
  if (table.names.empty() && table.leading_integers == 2 && table.columns > 2 &&
      (table.counts_rows(0, n) || table.counts_rows(1, n))) {
    table.fail(
        "the first two columns seem to number the systems and the rows; delete them, or name the "
        "columns in a first line such as 'system row dl d du b'");
  }
  if (!band_with_arrays(table.columns, flags) && !can_be_paired() && table.columns > 1 &&
      table.counts_rows(0, n)) {
    table.drop_index_column();
  }
  if (!band_with_arrays(table.columns, flags) && can_be_paired()) table.pair_columns();
}

DiagonalsFile diagonals_from_table(const std::string& path, const DiagonalsFlags& flags) {
  const auto [n, layout] = n_and_layout(flags);
  NumberTable table = read_number_table(path);
  refuse_unpadded_lines(table, n, flags);
  table.require_even_lines();
  settle_columns(table, n, flags);
  const std::optional<DiagonalsFile> band = band_with_arrays(table.columns, flags);
  if (!band) {
    table.fail(fmt::format(
        "a line holds {} numbers, but needs {}, or twice as many for real and imaginary parts; "
        "--bands gives any other band",
        table.columns, arrays_text(flags, "4 (dl d du b) or 6 (ds dl d du dw b)")));
  }
  order_named_diagonals(table, band->band());
  const Index lines = table.rows();
  if (lines % n != 0 || flags.batch.value_or(lines / n) != lines / n) {
    table.fail(fmt::format("its {} lines do not make {} systems of --n={} rows{}", lines,
                           flags.batch ? std::to_string(*flags.batch) : "whole", n,
                           table.hint_for_count(lines % n == 1 ? 1 : -1)));
  }
  DiagonalsFile file = reading_of(*band, {n, lines / n}, layout, std::nullopt, false);
  file.numbers = std::move(table.numbers);
  file.notes = std::move(table.notes);
  file.is_text = true;
  return file;
}

/// The readings in which the ends of the diagonals are zero, or the only one, with their numbers.
Readings likely_among(Readings readings, const std::function<Values(const DiagonalsFile&)>& load) {
  Readings likely;
  for (DiagonalsFile& file : readings) {
    file.numbers = load(file);
    if (readings.size() == 1 || count_nonzero_ends(file) == 0) {
      likely.push_back(std::move(file));
    } else {
      file.numbers = {};
    }
  }
  return likely;
}

/// With `short_diagonals`, each holds only its elements inside the matrix, as LAPACK's do.
Readings raw_readings(Index bytes, const DiagonalsFlags& flags, bool short_diagonals) {
  const auto [n, layout] = n_and_layout(flags);
  const std::vector real_types{ValueType::f32, ValueType::f64};
  Readings readings;
  for (const ValueType type : flags.types.empty() ? real_types : flags.types) {
    for (const DiagonalsFile& possible : possible_bands(flags)) {
      DiagonalsFile file = reading_of(possible, {n}, layout, type, true);
      const Index elements = short_diagonals ? unpadded_count(file.band(), n) : file.arrays() * n;
      file.shape.batch = bytes / (elements * size_of(type));
      if (bytes > 0 && bytes % (elements * size_of(type)) == 0 &&
          flags.batch.value_or(file.shape.batch) == file.shape.batch) {
        readings.push_back(std::move(file));
      }
    }
  }
  return readings;
}

DiagonalsFile diagonals_from_raw(const std::string& path, const DiagonalsFlags& flags) {
  const Index bytes = raw_bytes(path);
  const Readings readings = raw_readings(bytes, flags, false);
  const bool fits_short_diagonals = !raw_readings(bytes, flags, true).empty();
  if (readings.empty()) {
    throw InputError(fmt::format(
        "{}: its {} bytes of raw binary are not {} arrays of whole systems of {} rows; {}", path,
        bytes, arrays_text(flags, "4 or 6"), n_and_layout(flags).first,
        fits_short_diagonals
            ? padding_remedy
            : "check --n, --batch and --type, and in Fortran write with access='stream'"));
  }
  Readings likely = likely_among(
      readings, [&](const DiagonalsFile& file) { return read_raw(path, file.type.value()); });
  // Five diagonals pass for three, since the outer ones have zero ends too; three never for five.
  if (likely.size() == 2 && likely[0].type == likely[1].type) return std::move(likely.back());
  const bool may_be_short =
      fits_short_diagonals && !flags.batch && (likely.empty() || count_nonzero_ends(likely[0]) > 0);
  if (likely.size() == 1 && !may_be_short) return std::move(likely.front());
  std::vector<std::string> choices;
  for (const DiagonalsFile& file : readings) {
    choices.push_back(fmt::format("--type={} --batch={} for {} diagonals",
                                  name_of(file.type.value()), file.shape.batch, file.arrays() - 1));
  }
  throw InputError(fmt::format(
      "{}: {}; {}give {}", path,
      may_be_short ? padding_remedy : "raw binary of this size can be read in several ways",
      may_be_short ? "if they have n already, " : "", fmt::join(choices, ", or ")));
}

/// The arrays lie along the first axis, as numpy.stack puts them, or along the last.
Readings npy_readings(const NpyArray& array, const DiagonalsFlags& flags) {
  Readings readings;
  const std::vector<Index>& shape = array.shape;
  if (shape.size() != 2 && shape.size() != 3) return readings;
  for (const bool first : {true, false}) {
    const auto band = band_with_arrays(first ? shape.front() : shape.back(), flags);
    if (!band) continue;
    const Index* sizes = &shape[first ? 1 : 0];
    const auto add = [&](Layout layout, Index n, Index batch) {
      readings.push_back(reading_of(*band, {n, batch}, layout, array.type, first));
    };
    if (shape.size() == 2) {
      add(flags.layout.value_or(Layout::strided), sizes[0], 1);
    } else {
      add(Layout::strided, sizes[1], sizes[0]);
      add(Layout::interleaved, sizes[0], sizes[1]);
    }
  }
  return readings;
}

std::string flags_text(const Readings& readings) {
  std::vector<std::string> choices;
  for (const DiagonalsFile& file : readings) {
    choices.push_back(fmt::format("--layout={} --n={} --batch={}", name_of(file.layout),
                                  file.shape.n, file.shape.batch));
  }
  return fmt::to_string(fmt::join(choices, ", or "));
}

DiagonalsFile diagonals_from_npy(const std::string& path, NpyArray array,
                                 const DiagonalsFlags& flags) {
  if (array.type && !flags.types.empty() && flags.types != std::vector{*array.type}) {
    throw InputError(
        fmt::format("--type: {} holds {}, so leave --type out", path, name_of(*array.type)));
  }
  const Readings possible = npy_readings(array, flags);
  if (possible.empty()) {
    throw InputError(fmt::format(
        "{0}: the array has the shape {1}, but needs ({2}, batch, n) or ({2}, n, batch), "
        "as from numpy.stack({3}",
        path, array.shape_text(), arrays_text(flags, "4"),
        flags.options.kl ? "[*diagonals, b])" : "[dl, d, du, b]), or 6 in place of 4"));
  }
  Readings readings = possible;
  std::erase_if(readings, [&](const DiagonalsFile& file) {
    return flags.n.value_or(file.shape.n) != file.shape.n ||
           flags.batch.value_or(file.shape.batch) != file.shape.batch ||
           flags.layout.value_or(file.layout) != file.layout;
  });
  if (readings.empty()) {
    throw InputError(
        fmt::format("{}: --n, --batch or --layout disagrees with the shape {}, which means {}",
                    path, array.shape_text(), flags_text(possible)));
  }
  // Once the flags have given the whole shape, the arrays lie where numpy.stack puts them.
  if (readings.size() == 1 || (flags.n && flags.batch && flags.layout)) {
    readings.front().numbers = std::move(array.numbers);
    return std::move(readings.front());
  }
  Readings likely = likely_among(readings, [&](const DiagonalsFile&) { return array.numbers; });
  if (likely.size() == 1) return std::move(likely.front());
  const auto is_like_first = [&](const DiagonalsFile& file) {
    return file.shape == readings[0].shape && file.layout == readings[0].layout;
  };
  if (!std::all_of(readings.begin(), readings.end(), is_like_first)) {
    throw InputError(fmt::format("{}: the shape {} can be read in several ways; give {}", path,
                                 array.shape_text(), flags_text(readings)));
  }
  DiagonalsFile& file = readings.front();
  file.numbers = array.numbers;
  file.notes.push_back(path + ": the diagonals and b were taken to lie along the first axis");
  return std::move(file);
}

}  // namespace

DiagonalsFile read_diagonals(const Source& source, const DiagonalsFlags& flags) {
  const std::string& path = source.name;
  if (extension_of(path) != ".npy") n_and_layout(flags);  // Bad usage is named before a bad file.
  switch (source.format()) {
    case FileFormat::table:
      return diagonals_from_table(path, flags);
    case FileFormat::raw:
      return diagonals_from_raw(path, flags);
    case FileFormat::npy:
      return diagonals_from_npy(path, source.npy(), flags);
    case FileFormat::matrix_market:
    case FileFormat::petsc:
      break;
  }
  throw InputError(
      fmt::format("--diagonals: {} is a Matrix Market or PETSc file; give it with --matrix", path));
}

}  // namespace solverbench
