#include "trace/symbols.hpp"

#include <dlfcn.h>
#include <link.h>

#include <string>
#include <string_view>
#include <vector>

namespace solverbench::trace {
namespace {

using Lookup = void* (*)(void*, const char*) noexcept;

Lookup real_dlsym() {
  // A sanitizer's runtime calls it before anything has been initialised.
  static std::atomic<Lookup> found;
  for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
    if (found == nullptr) found = reinterpret_cast<Lookup>(dlvsym(RTLD_NEXT, "dlsym", version));
  }
  return found;
}

/// The library stays loaded, so that the address stays good.
void* find_in(const char* file, const char* name) {
  void* const library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
  void* const address = library != nullptr ? real_dlsym()(library, name) : nullptr;
  if (address == nullptr) dlerror();  // The program must not see it.
  return address;
}

[[gnu::noinline]] void* own_wrapper(const char* name) {
  Dl_info self{};
  return dladdr(reinterpret_cast<void*>(&find_in), &self) != 0 ? find_in(self.dli_fname, name)
                                                               : nullptr;
}

[[gnu::noinline]] void* find_for_program(void* library, const char* name, void* wrapper) {
  void* const real = find_real(name);
  void* const found = real_dlsym()(library, name);
  // Some programs look for a routine first, and load its library only if they find none.
  if (found == wrapper && real == nullptr) return real_dlsym()(RTLD_NEXT, name);
  return found != nullptr && found == real ? wrapper : found;
}

}  // namespace

void* find_real(const char* name) {
  std::vector<std::string> files;
  const auto note = [](dl_phdr_info* object, std::size_t, void* list) {
    const std::string_view path = object->dlpi_name;
    const std::string_view file = path.substr(path.rfind('/') + 1);
    if (file.starts_with("libcusparse") || file.starts_with("libcusolver") ||
        file.starts_with("libcuda.so"))
      static_cast<std::vector<std::string>*>(list)->emplace_back(path);
    return 0;
  };
  dl_iterate_phdr(note, &files);
  for (const std::string& file : files) {
    if (void* const address = find_in(file.c_str(), name)) return address;
  }
  return nullptr;
}

}  // namespace solverbench::trace

/// Preloading does not reach a program that asks one library for a routine, as JAX does.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" [[gnu::visibility("default")]] void* dlsym(void* library, const char* name) noexcept {
  using namespace solverbench::trace;
  if (library != RTLD_NEXT && name[0] == 'c' && name[1] == 'u' && name[2] == 's') {
    if (void* const wrapper = own_wrapper(name)) return find_for_program(library, name, wrapper);
  }
  // The C library goes by who its caller is, so this must compile to a jump, as a test checks.
  return real_dlsym()(library, name);
}
