#include "files/system_store.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "core/errors.hpp"
#include "files/binary_reader.hpp"

namespace solverbench {

void SystemStore::fail() {
  throw InputError(fmt::format(
      "cannot keep the parsed system in a temporary file: {}; set TMPDIR to a folder with room",
      std::strerror(errno)));
}

void SystemStore::write(const void* data, std::size_t bytes) {
  if (bytes > 0 && std::fwrite(data, 1, bytes, file_.get()) != bytes) fail();
}

StorePlace SystemStore::add(const SystemNumbers& numbers) {
  if (!file_) {
    std::string name = std::filesystem::temp_directory_path() / "solverbench-XXXXXX";
    const int descriptor = mkostemp(name.data(), O_CLOEXEC);
    std::FILE* opened = descriptor < 0 ? nullptr : fdopen(descriptor, "w");
    if (opened == nullptr) fail();
    file_.reset(opened, [](std::FILE* file) { std::fclose(file); });
    if (unlink(name.c_str()) != 0) fail();
  }
  StorePlace place{fmt::format("/proc/{}/fd/{}", getpid(), fileno(file_.get())),
                   std::ftell(file_.get())};
  const auto put = [&](Index number) { write(&number, sizeof number); };
  const auto put_array = [&](const auto& array) {
    put(std::ssize(array));
    write(array.data(), std::span(array).size_bytes());
  };
  const SparseMatrix& matrix = numbers.matrix;
  put_array(matrix.pattern.row_start);
  put_array(matrix.pattern.column);
  put(matrix.is_complex() ? 1 : 0);
  std::visit(put_array, matrix.values);
  for (const Values* values : {&numbers.diagonals, &numbers.b}) {
    put(static_cast<Index>(values->index()));
    std::visit(put_array, *values);
  }
  if (std::fflush(file_.get()) != 0) fail();
  return place;
}

SystemNumbers read_stored(const StorePlace& place) {
  if (place.path.empty()) return {};
  BinaryReader file(place.path);
  file.seek(place.offset);
  const auto get = [&] { return file.numbers<Index>(1, std::endian::native)[0]; };
  const auto get_array = [&]<class T>(std::vector<T>& array) {
    array = file.numbers<T>(get(), std::endian::native);
  };
  SystemNumbers numbers;
  SparseMatrix& matrix = numbers.matrix;
  get_array(matrix.pattern.row_start);
  get_array(matrix.pattern.column);
  matrix.rows = matrix.cols = matrix.pattern.rows();
  if (get() == 1) matrix.values = std::vector<Complex>();
  std::visit(get_array, matrix.values);
  for (Values* values : {&numbers.diagonals, &numbers.b}) {
    *values = converted({}, static_cast<ValueType>(get()));
    std::visit(get_array, *values);
  }
  return numbers;
}

}  // namespace solverbench
