#include "bench/process/worker_process.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <mutex>

#include "bench/process/interrupt.hpp"
#include "bench/process/keeper.hpp"
#include "bench/process/worker_command.hpp"
#include "core/errors.hpp"

namespace solverbench {
namespace {

/// Google Benchmark takes flags from BENCHMARK_* variables, and gfortran buffers what it prints.
std::vector<std::string> worker_environment(const Settings& settings) {
  // Of two with one name, the first counts.
  std::vector<std::string> variables{"GFORTRAN_UNBUFFERED_PRECONNECTED=y"};
  if (settings.threads) {
    for (const char* name : {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"})
      variables.push_back(fmt::format("{}={}", name, *settings.threads));
  }
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("BENCHMARK_")) variables.emplace_back(*variable);
  }
  return variables;
}

}  // namespace

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::string death_text(int status) {
  if (!WIFSIGNALED(status)) return fmt::format("exited with {}", WEXITSTATUS(status));
  return fmt::format("died of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

WorkerProcess::WorkerProcess(const Settings& settings) {
  // Another thread's fork would keep the worker's end open, and so hide the worker's death.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  WorkerCommand command = worker_command(settings.plugins);
  const std::vector<char*> arguments = null_terminated(command.arguments);
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  socket_ = Descriptor(ends[0]);
  const Descriptor workers_end(ends[1]);
  const pid_t supervisor = getpid();
  std::vector<std::string> variables = worker_environment(settings);
  const std::vector<char*> environment = null_terminated(variables);
  pid_ = checked(fork(), "fork");
  if (pid_ == 0) {
    close(socket_.number());
    keep_worker(workers_end.number(), supervisor,
                {command.program.c_str(), arguments.data(), environment.data()});
  }
  send_message(socket_, settings);
}

WorkerProcess::~WorkerProcess() {
  if (pid_ == 0) return;
  // An idle worker may end by itself, so that a plug-in's files are flushed.
  constexpr int grace_milliseconds = 2000;
  pollfd end{socket_.number(), POLLIN};
  if (is_idle_ && shutdown(socket_.number(), SHUT_WR) == 0) poll(&end, 1, grace_milliseconds);
  kill_and_wait();
}

Reply WorkerProcess::receive(double seconds) {
  is_idle_ = false;
  std::array<pollfd, 2> waits{{{socket_.number(), POLLIN}, {interrupt_descriptor(), POLLIN}}};
  const int milliseconds = static_cast<int>(std::min(std::ceil(1000 * seconds), 2e9));
  int ready = 0;
  do {
    ready = poll(waits.data(), waits.size(), milliseconds);
  } while (ready < 0 && errno == EINTR);
  checked(ready, "poll");
  if (waits[1].revents != 0) throw Interrupted();
  if (ready == 0) {
    throw CaseStopped(Status::timeout,
                      fmt::format("no answer within the time limit of {} s", seconds));
  }
  if (auto reply = receive_message<Reply>(socket_)) {
    is_idle_ = !std::holds_alternative<StepDone>(*reply);
    return std::move(*reply);
  }
  throw CaseStopped(Status::crash, "the worker " + death_text(kill_and_wait()));
}

int WorkerProcess::kill_and_wait() {
  kill(pid_, SIGTERM);
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return status;
}

}  // namespace solverbench
