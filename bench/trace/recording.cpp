#include "bench/trace/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <numeric>

#include "core/text.hpp"

namespace solverbench {
namespace {

using trace::Routine;

template <class Record>
bool read_record(const std::filesystem::path& file, Record& record) {
  return std::ifstream(file, std::ios::binary)
      .read(reinterpret_cast<char*>(&record), sizeof record)
      .good();
}

std::vector<std::string> lines_from(const std::string& command) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(popen(command.c_str(), "re"),
                                                               pclose);
  std::vector<std::string> lines;
  for (std::array<char, 4096> line{};
       output && std::fgets(line.data(), line.size(), output.get()) != nullptr;)
    lines.emplace_back(line.data(), std::string_view(line.data()).find_last_not_of('\n') + 1);
  return lines;
}

}  // namespace

std::string RecordedCall::read(int array) const {
  std::string bytes(sample.bytes.at(array), '\0');
  std::ifstream in(file, std::ios::binary);
  in.seekg(
      std::accumulate(sample.bytes.begin(), sample.bytes.begin() + array, Index{sizeof sample}));
  if (!in.read(bytes.data(), std::ssize(bytes)))
    throw std::runtime_error("a recorded call is cut short");
  return bytes;
}

std::string RecordedCall::place() const {
  const std::filesystem::path caller = sample.caller_file.data();
  const std::vector<std::string> found =
      lines_from(fmt::format("addr2line -Cfs -e {} {:#x} 2>/dev/null", shell_word(caller.string()),
                             sample.caller_address));
  if (found.size() == 2 && !found[1].starts_with("??") && !found[1].ends_with(":?"))
    return printable(found[1].substr(0, found[1].find(" (")));
  // Without its lines, the nearest symbol may be another function's.
  return printable(caller.filename().string());
}

double RecordedKind::seconds() const {
  const auto ran = static_cast<double>(tally.calls - tally.captured - tally.failed);
  if (tally.timed == 0) return ran * tally.first_s;
  return tally.first_s +
         (ran - (tally.first_s > 0 ? 1 : 0)) * tally.timed_s / static_cast<double>(tally.timed);
}

std::string RecordedKind::routine() const {
  constexpr std::array names{"gtsv2",
                             "gtsv2_nopivot",
                             "gtsv2StridedBatch",
                             "gtsvInterleavedBatch",
                             "gpsvInterleavedBatch",
                             "SpSV",
                             "SpSM",
                             "csrlsvchol",
                             "csrlsvqr"};
  constexpr std::array steps{"solve", "analysis", "updateMatrix"};
  const Routine own = kind().routine;
  const char* const name = names.at(static_cast<std::size_t>(own));
  if (is_triangular(own))
    return fmt::format("cusparse{}_{}", name, steps.at(static_cast<std::size_t>(kind().step)));
  return fmt::format("{}{}{}", is_banded(own) ? "cusparse" : "cusolverSp",
                     std::string_view("SDCZ").at(kind().type), name);
}

std::string RecordedKind::shape_text() const {
  const trace::CallKind& own = kind();
  const bool is_batch = is_banded(own.routine) && own.routine > Routine::gtsv2_nopivot;
  if (is_batch && own.columns != 1) return fmt::format("{} systems of {} rows", own.columns, own.n);
  const char* const what = !is_triangular(own.routine) ? "a system"
                           : own.upper != 0            ? "an upper triangle"
                                                       : "a lower triangle";
  return fmt::format("{} of {} rows{}", what, own.n,
                     own.columns == 1 ? "" : fmt::format(" with {} right-hand sides", own.columns));
}

std::string RecordedKind::solver() const {
  constexpr std::array names{"cusparse_gtsv2",
                             "cusparse_gtsv2_nopivot",
                             "cusparse_gtsv2_strided_batch",
                             "cusparse_gtsv_interleaved",
                             "cusparse_gpsv_interleaved_qr",
                             "cusparse_spsv_csr",
                             "cusparse_spsm_csr",
                             "cusolver_csrlsvchol",
                             "cusolver_csrlsvqr"};
  constexpr std::array methods{"_thomas", "_lu", "_qr"};
  constexpr std::array orders{"_natural", "_symrcm", "_symamd", "_metis"};
  const auto variant = static_cast<std::size_t>(kind().algorithm);
  const std::string name = names.at(static_cast<std::size_t>(kind().routine));
  if (kind().routine == Routine::gtsv_interleaved)
    return name + methods.at(variant % methods.size());
  return kind().routine >= Routine::csrlsvchol ? name + orders.at(variant % orders.size()) : name;
}

bool RecordedKind::pivots() const {
  const Routine own = kind().routine;
  return own != Routine::gtsv2_nopivot && own != Routine::gtsv2_strided_batch &&
         (own != Routine::gtsv_interleaved || kind().algorithm != 0);
}

std::map<Index, Recording> read_recordings(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> journals;
  std::multimap<std::pair<std::string, Index>, RecordedCall> samples;  // By journal and tally.
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
    if (file.extension() == trace::journal_suffix) journals.push_back(file);
    if (RecordedCall call{file};
        file.extension() == trace::sample_suffix && read_record(file, call.sample))
      samples.emplace(std::pair(file.stem().stem().stem(), call.sample.tally), call);
  }
  std::map<Index, Recording> recordings;
  const auto journal = std::make_unique<trace::Journal>();
  for (Index process = 0; process < std::ssize(journals); ++process) {
    if (!read_record(journals[process], *journal)) continue;
    Recording& recording = recordings[journal->rank];
    recording.uncounted += journal->uncounted;
    for (Index place = 0; place < trace::Journal::room; ++place) {
      if (journal->tallies.at(place).calls == 0) continue;
      RecordedKind& kind =
          recording.kinds.emplace_back(RecordedKind{journal->tallies.at(place), {}, process});
      const auto [first, end] = samples.equal_range({journals[process].filename(), place});
      for (auto found = first; found != end; ++found) kind.samples.push_back(found->second);
      std::ranges::sort(kind.samples, {},
                        [](const RecordedCall& call) { return call.sample.call; });
    }
  }
  for (auto& [rank, recording] : recordings)
    std::ranges::sort(recording.kinds, std::greater(), &RecordedKind::seconds);
  return recordings;
}

}  // namespace solverbench
