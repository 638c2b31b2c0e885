#include "bench/process/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "reports/fields.hpp"

namespace solverbench {

void fields(Is<Grid> auto& grid, auto& field) {
  field("nx", grid.cells[0]);
  field("ny", grid.cells[1]);
  field("nz", grid.cells[2]);
  field("halo", grid.halo);
  field("coefficients", grid.coefficients);
  field("axis", grid.axis);
}

void fields(Is<Options> auto& options, auto& field) {
  field("fill", options.triangle);
  field("diagonal", options.diagonal);
  field("operation", options.operation);
  field("applied", options.applied);
  field("base", options.base);
  field("gap", options.gap);
  field("periodic", options.periodic);
  field("kl", options.kl);
  field("ku", options.ku);
  field("grid", options.grid);
  field("tolerance", options.stopping.tolerance);
  field("max_iterations", options.stopping.max_iterations);
}

void fields(Is<PluginFacts> auto& facts, auto& field) {
  field("path", facts.path);
  field("file", facts.file);
  field("name", facts.name);
  field("family", facts.family);
  field("types", facts.types);
  field("layout", facts.layout);
  field("flags", facts.flags);
  field("analyzes", facts.analyzes);
  field("factors", facts.factors);
}

void fields(Is<ProblemKey> auto& key, auto& field) {
  field("family", key.family);
  field("type", key.type);
  field("matrix", key.matrix);
  field("shape", key.shape);
  field("seed", key.seed);
  field("matrix_file", key.matrix_file);
  field("b_file", key.b_file);
  field("options", key.options);
  field("file_layout", key.file_layout);
  field("store", key.stored.path);
  field("stored_at", key.stored.offset);
}

void fields(Is<Case> auto& id, auto& field) {
  field("problem", id.problem);
  field("family", id.family);
  field("solver", id.solver);
}

void fields(Is<Probe> auto& probe, auto& field) {
  field("caution", probe.caution);
  field("second", probe.second);
}

void fields(Is<Request> auto& request, auto& field) {
  field("probe", request.probe);
  field("ask", request.ask);
  field("case", request.id);
  field("device_wraps", request.settings.device_wraps);
  field("timed", request.settings.timed);
  field("plugins", request.settings.plugins);
  field("petsc", request.settings.petsc);
  field("device", request.settings.device);
  field("cache", request.settings.cache);
  field("timeout_s", request.settings.timeout_s);
}

void fields(Is<Reply> auto& reply, auto& field) {
  field("interim", reply.interim);
  field("begins", reply.begins);
  field("traits", reply.traits);
  field("spoiled", reply.spoiled);
  field("plugins", reply.plugins);
  field("notes", reply.notes);
  field("machine", reply.machine);
  field("result", reply.result);
  field("input_error", reply.input_error);
}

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
  std::vector<std::uint8_t> bytes = Json::to_cbor(encode(message));
  std::size_t size = bytes.size();
  if (transfer(send, socket, &size, sizeof size)) transfer(send, socket, bytes.data(), size);
}

template <class Message>
std::optional<Message> receive_message(const Descriptor& socket) {
  std::size_t size = 0;
  if (!transfer(recv, socket, &size, sizeof size)) return std::nullopt;
  std::vector<std::uint8_t> bytes(size);
  if (!transfer(recv, socket, bytes.data(), size)) return std::nullopt;
  return decode<Message>(Parsed::from_cbor(bytes));
}

template void send_message(const Descriptor&, const Request&);
template void send_message(const Descriptor&, const Reply&);
template std::optional<Request> receive_message(const Descriptor&);
template std::optional<Reply> receive_message(const Descriptor&);

}  // namespace solverbench
