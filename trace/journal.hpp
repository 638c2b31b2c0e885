// The files in which the recorder leaves a program's calls for `bench trace`.
//
// Each process has a Journal, which it maps, so that a crash loses nothing. Each sample is a file
// whose name begins with its journal's. It holds a Sample and then its arrays.
#pragma once

#include <array>
#include <cstdint>

namespace solverbench::trace {

inline constexpr const char* folder_variable = "SOLVERBENCH_TRACE";
inline constexpr const char* journal_suffix = ".journal";
inline constexpr const char* sample_suffix = ".sample";

enum class Routine : std::int64_t {
  gtsv2,
  gtsv2_nopivot,
  gtsv2_strided_batch,
  gtsv_interleaved,
  gpsv_interleaved,
  spsv,
  spsm,
  csrlsvchol,
  csrlsvqr
};
constexpr bool is_banded(Routine routine) { return routine <= Routine::gpsv_interleaved; }
constexpr bool is_interleaved(Routine routine) {
  return routine == Routine::gtsv_interleaved || routine == Routine::gpsv_interleaved;
}
constexpr bool is_triangular(Routine routine) {
  return routine == Routine::spsv || routine == Routine::spsm;
}

enum class Step : std::int64_t { solve, analysis, update };

/// Calls of one kind are counted and timed together.
struct CallKind {
  Routine routine{};
  Step step{};
  std::int64_t type = 0;       ///< f32, f64, c64 or c128, from 0.
  std::int64_t algorithm = 0;  ///< Of an interleaved routine, or the reordering of cuSOLVER's.
  std::int64_t upper = 0, unit_diagonal = 0, operation = 0;
  std::int64_t n = 0, columns = 1, entries = 0;

  bool operator==(const CallKind&) const = default;
};

constexpr std::int64_t bytes_of_value(std::int64_t type) {
  return type == 0 ? 4 : type == 3 ? 16 : 8;
}

/// Why a call could not be copied.
enum class Obstacle : std::int64_t { none, too_large, no_room, unreadable, format, other_values };

struct Tally {
  CallKind kind;
  std::int64_t calls = 0;
  std::int64_t captured = 0;  ///< Inside the capture of a graph, where they are left alone.
  std::int64_t failed = 0, last_status = 0;
  std::int64_t timed = 0;  ///< Those after the first, which may include loading the kernels.
  double first_s = 0, timed_s = 0;
  /// The most calls in a row whose x lay at equal steps in memory.
  std::int64_t longest_run = 0;
  Obstacle obstacle = Obstacle::none;
};

struct Journal {
  static constexpr std::int64_t room = 4096;

  std::int64_t rank = -1;      ///< In an MPI job of several.
  std::int64_t uncounted = 0;  ///< The calls whose kinds found no room.
  std::array<Tally, room> tallies;
};

/// A sample's arrays, in order. A band has its diagonals first, from the lowest up.
enum Array { rows, columns, values, b = 5, x, array_count };

/// Row i of column j is element i·row + j·column.
struct Strides {
  std::int64_t row = 1, column = 0;
};

struct Sample {
  std::int64_t tally = 0, call = 0;  ///< The call's number among those of its kind, from 1.
  /// Of a large batch, a sample may hold only some neighbouring systems.
  std::int64_t first_column = 0, columns = 0;
  Strides of_b, of_x;  ///< A batch's diagonals lie like b.
  /// The analysis or update that this call is, or that it relies on; from 1.
  std::int64_t generation = 0;
  std::int64_t is_coo = 0, base = 0, row_bytes = 4, column_bytes = 4;
  std::int64_t conjugates_b = 0;
  std::int64_t singularity = -1;
  std::array<unsigned char, 16> alpha{};  ///< In the call's type, for a triangle.
  std::array<char, 1024> caller_file{};
  std::uint64_t caller_address = 0;  ///< Within that file.
  std::array<std::int64_t, array_count> bytes{};
};

}  // namespace solverbench::trace
