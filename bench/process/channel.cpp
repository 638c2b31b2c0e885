#include "bench/process/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "reports/fields.hpp"

namespace solverbench {

/// Both ends are one build, so a message needs no names. A listing that unpacks its struct
/// does not compile if it misses a member.
void in_order(auto& field, auto&... members) {
  std::array<char, 2> key{'a'};
  ((field(key.data(), members), ++key[0]), ...);
}

void fields(Is<Options> auto& options, auto& field) {
  for_each_option([&](const OptionRow& row, auto& value) { field(row.name, value); }, options);
}

void fields(Is<PluginFacts> auto& facts, auto& field) {
  auto& [path, name, file, family, types, layout, flags, analyzes, factors] = facts;
  in_order(field, path, name, file, family, types, layout, flags, analyzes, factors);
}

void fields(Is<ProblemKey> auto& key, auto& field) {
  auto& [family, type, matrix, shape, seed, options, file, b_file, layout, stored] = key;
  in_order(field, family, type, matrix, shape, seed, options, file, b_file, layout, stored.path,
           stored.offset);
}

void fields(Is<Case> auto& id, auto& field) {
  auto& [problem, family, solver, entries] = id;
  in_order(field, problem, family, solver, entries);
}

void fields(Is<Settings> auto& settings, auto& field) {
  auto& [device, wraps, cache, timeout_s, timed, plugins, petsc, threads] = settings;
  in_order(field, device, wraps, cache, timeout_s, timed, plugins, petsc, threads);
}

void fields(Is<RunCase> auto& run, auto& field) {
  in_order(field, run.id, run.timed, run.has_budget);
}
void fields(Is<ProbeCase> auto& ask, auto& field) {
  in_order(field, ask.id, ask.probe.caution, ask.probe.second);
}
void fields(Is<Loaded> auto& own, auto& field) { in_order(field, own.plugins, own.notes); }
void fields(Is<StepDone> auto& step, auto& field) {
  in_order(field, step.begins, step.traits, step.settled);
}
void fields(Is<Finished> auto& end, auto& field) { in_order(field, end.result, end.spoiled); }
void fields(Is<Probed> auto& end, auto& field) { in_order(field, end.shows_weakness); }
void fields(Is<Refused> auto& end, auto& field) { in_order(field, end.message); }

namespace {

/// Repeats `send` or `recv` until all the bytes have moved. False if the other end has gone.
bool transfer(auto move, const Descriptor& socket, void* data, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t count =
        move(socket.number(), static_cast<char*>(data) + done, bytes - done, MSG_NOSIGNAL);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

template <class Message>
void send_message(const Descriptor& socket, const Message& message) {
  // CBOR, since JSON text could carry neither an infinity nor a path that is not UTF-8.
  std::vector<std::uint8_t> bytes(sizeof(std::size_t));
  Json::to_cbor(encode(message), bytes);
  const std::size_t size = bytes.size() - sizeof size;
  std::memcpy(bytes.data(), &size, sizeof size);
  transfer(send, socket, bytes.data(), bytes.size());
}

template <class Message>
std::optional<Message> receive_message(const Descriptor& socket) {
  std::size_t size = 0;
  if (!transfer(recv, socket, &size, sizeof size)) return std::nullopt;
  std::vector<std::uint8_t> bytes(size);
  if (!transfer(recv, socket, bytes.data(), size)) return std::nullopt;
  return decode<Message>(Parsed::from_cbor(bytes));
}

template void send_message(const Descriptor&, const Settings&);
template void send_message(const Descriptor&, const Request&);
template void send_message(const Descriptor&, const Reply&);
template std::optional<Settings> receive_message(const Descriptor&);
template std::optional<Request> receive_message(const Descriptor&);
template std::optional<Reply> receive_message(const Descriptor&);

}  // namespace solverbench
