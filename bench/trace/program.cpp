#include "bench/trace/program.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <chrono>
#include <csignal>
#include <cstring>

#include "bench/process/worker_process.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "solvers/module.hpp"
#include "trace/journal.hpp"

namespace solverbench {
namespace {

std::vector<std::string> traced_environment(const std::filesystem::path& folder) {
  // LD_PRELOAD cannot hold a path with a space, as that of an installed tree may be.
  const std::filesystem::path recorder = folder / "recorder.so";
  std::filesystem::create_symlink(
      std::filesystem::canonical(module_folder() / "solverbench_recorder.so"), recorder);
  if (recorder.string().find_first_of(" :") != std::string::npos)
    throw InputError("TMPDIR: its path has a space or a colon, which LD_PRELOAD cannot hold");
  std::map<std::string, std::string> added{{"LD_PRELOAD", recorder},
                                           {"ASAN_OPTIONS", "verify_asan_link_order=0"}};
  std::vector<std::string> variables{fmt::format("{}={}", trace::folder_variable, folder.string())};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const auto ours = added.extract(std::string(*variable, std::strcspn(*variable, "=")));
    variables.push_back(*variable + (ours ? ':' + ours.mapped() : ""));
  }
  for (const auto& [name, value] : added) variables.push_back(fmt::format("{}={}", name, value));
  return variables;
}

/// Returns the wait status. A terminal sends its signals to the program too, so only those from
/// another process are passed on.
int wait_and_pass_on(pid_t program, const sigset_t& signals) {
  int status = 0;
  while (checked(waitpid(program, &status, WNOHANG), "waitpid") == 0) {
    siginfo_t signal{};
    if (sigwaitinfo(&signals, &signal) > 0 && signal.si_signo != SIGCHLD && signal.si_code <= 0 &&
        signal.si_pid != program)
      kill(program, signal.si_signo);
  }
  return status;
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::string name =
      std::filesystem::absolute(std::filesystem::temp_directory_path()) / "solverbench-XXXXXX";
  checked(mkdtemp(name.data()) != nullptr ? 0 : -1, "TMPDIR");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

ProgramEnd run_traced(std::vector<std::string> command, const std::filesystem::path& folder) {
  std::vector<std::string> variables = traced_environment(folder);
  sigset_t signals;
  sigset_t before;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2})
    sigaddset(&signals, signal);
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the program's end would go unseen.
  sigprocmask(SIG_BLOCK, &signals, &before);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &before);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const auto began = std::chrono::steady_clock::now();
  pid_t program = 0;
  const int error =
      posix_spawnp(&program, command.front().c_str(), nullptr, &attributes,
                   null_terminated(command).data(), null_terminated(variables).data());
  posix_spawnattr_destroy(&attributes);
  const int status = error == 0 ? wait_and_pass_on(program, signals) : 0;
  sigprocmask(SIG_SETMASK, &before, nullptr);
  if (error != 0)
    throw InputError(fmt::format("{}: {}", printable(command.front()), std::strerror(error)));
  ProgramEnd end{
      .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count()};
  if (status != 0) end.failure = death_text(status);
  return end;
}

}  // namespace solverbench
