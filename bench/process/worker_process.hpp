// The supervisor's hold on one worker.
#pragma once

#include <sys/types.h>

#include "bench/process/channel.hpp"

namespace solverbench {

/// As `exec` takes them.
std::vector<char*> null_terminated(std::vector<std::string>& words);

/// Such as "exited with 3", for a wait status.
std::string death_text(int status);

class WorkerProcess {
 public:
  /// Starts a program anew, since neither OpenMP nor CUDA survives a bare fork.
  explicit WorkerProcess(const Settings& settings);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  void send(const Request& request) { send_message(socket_, request); }

  /// Throws CaseStopped if the worker dies or the time runs out, and Interrupted on a signal.
  Reply receive(double seconds);

 private:
  /// Returns the wait status.
  int kill_and_wait();

  Descriptor socket_;
  pid_t pid_ = 0;  ///< Of the worker's keeper, which holds the socket open until all is over.
  bool is_idle_ = true;
};

}  // namespace solverbench
