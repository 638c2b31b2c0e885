#include "bench/process/interrupt.hpp"

#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "bench/process/channel.hpp"

namespace solverbench {
namespace {

volatile std::sig_atomic_t received = 0;
int event = -1;

void on_signal(int number) {
  received = number;
  eventfd_write(event, 1);
}

}  // namespace

void defer_interrupts() {
  event = checked(eventfd(0, EFD_CLOEXEC), "eventfd");
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  // Under nohup a closed terminal must not stop the run.
  if (std::signal(SIGHUP, on_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
}

void end_with_parent() {
  const char* parent = std::getenv("SOLVERBENCH_PARENT");
  if (parent == nullptr) return;
  checked(prctl(PR_SET_PDEATHSIG, SIGTERM), "prctl");
  if (std::to_string(getppid()) != parent) std::raise(SIGTERM);
  unsetenv("SOLVERBENCH_PARENT");
}

int interrupt_descriptor() { return event; }

void deliver_deferred_interrupt() {
  if (received == 0) return;
  std::fflush(stdout);
  std::signal(received, SIG_DFL);
  std::raise(received);
}

}  // namespace solverbench
