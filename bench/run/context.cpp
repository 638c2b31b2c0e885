#include "bench/run/context.hpp"

#include <fmt/chrono.h>
#include <zlib.h>

#include <cstdio>
#include <cstring>
#include <fstream>

#include "bench/plan/launcher.hpp"
#include "core/text.hpp"
#include "solvers/module.hpp"

namespace solverbench {
namespace {

/// Of the repository that the run started in, which in CI is the code under test.
std::string current_commit() {
  const auto close = [](std::FILE* pipe) { pclose(pipe); };
  const std::unique_ptr<std::FILE, decltype(close)> git(
      popen("git rev-parse --verify HEAD 2>/dev/null", "re"), close);
  std::array<char, 80> line{};
  if (!git || std::fgets(line.data(), line.size(), git.get()) == nullptr) return "";
  return {line.data(), std::strcspn(line.data(), "\n")};
}

std::string digest_of(const std::vector<Case>& plan, const RunOptions& options) {
  uLong sum = 0;
  const auto add = [&](const std::string& line) {
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(line.c_str()), line.size() + 1);
  };
  add(fmt::format("{} {} {} {}", options.selection.seed, name_of(options.settings.cache),
                  options.settings.timed, options.selection.b_file));
  for (const Case& id : plan) add(case_name(id));
  return fmt::format("{}-{:08x}", plan.size(), sum);
}

std::string digest_of_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> block(1 << 16);
  uLong sum = 0;
  Index bytes = 0;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(block.data()), file.gcount());
    bytes += file.gcount();
  }
  return fmt::format("{}-{:08x}", bytes, sum);
}

/// By role and not by path, since the same file can be named in many ways.
std::map<std::string, std::string> digests_of_inputs(const std::vector<Case>& plan,
                                                     const RunOptions& options,
                                                     const Catalog& catalog) {
  std::map<std::string, std::string> by_role;
  std::map<std::string, std::string> by_path;
  const auto add = [&](const char* role, const std::string& name, const std::string& path) {
    if (path.empty()) return;
    if (!by_path.contains(path)) by_path[path] = digest_of_file(path);
    by_role[role + name] = by_path[path];
  };
  add("build of bench", "", "/proc/self/exe");
  for (const char* part :
       {"solverbench_cpu.so", "solverbench_nvidia.so", "../../lib/libsolverbench.so.2"})
    add("build of ", std::filesystem::path(part).filename(), module_folder() / part);
  add("file of --expect", "", options.expect);
  for (const Case& id : plan) {
    add("file of the matrix ", id.problem.matrix, id.problem.matrix_file);
    add("file of b for the matrix ", id.problem.matrix, id.problem.b_file);
    if (!options.settings.plugins.empty()) {
      add("plug-in of the solver ", id.solver, description_of(id, catalog).plugin_file);
    }
  }
  return by_role;
}

}  // namespace

Context make_context(const RunOptions& options, const Plan& plan, const Catalog& catalog,
                     const Invocation& invocation) {
  std::string command = invocation.program;
  for (const std::string& argument : invocation.arguments) command += " " + shell_word(argument);
  Context context{
      .date = fmt::format("{:%Y-%m-%dT%H:%M:%S}+00:00", fmt::gmtime(std::time(nullptr))),
      .executable = invocation.program,
#ifdef NDEBUG
      .library_build_type = "release",
#else
      .library_build_type = "debug",
#endif
      .commit = current_commit(),
      .label = options.label,
      .command = command,
      .seed = options.selection.seed,
      .cache = options.settings.cache,
      .plan = digest_of(plan.cases, options),
      .digests = digests_of_inputs(plan.cases, options, catalog),
      .notes = plan.notes};
  if (options.shard) {
    context.shard = options.shard->number;
    context.shards = options.shard->count;
    if (options.shard->task) context.array = options.shard->task->numbering;
    context.ranks_on_node = ranks_on_node();
  }
  return context;
}

}  // namespace solverbench
