// Messages over a socket, so that what a solver prints cannot corrupt them.
#pragma once

#include <optional>
#include <utility>

#include "bench/process/messages.hpp"

namespace solverbench {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

/// Throws for a system call that returned −1.
int checked(int result, const char* call);

/// Message is Settings, Request or Reply. If the other end has gone, the next `receive` says so.
template <class Message>
void send_message(const Descriptor& socket, const Message& message);

/// Nothing once the other end has gone.
template <class Message>
std::optional<Message> receive_message(const Descriptor& socket);

}  // namespace solverbench
