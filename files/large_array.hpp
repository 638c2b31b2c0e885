#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <vector>

namespace solverbench {

/// An empty vector with that capacity, in huge pages where the system has them. The faults of
/// small pages take longer than reading a file into them does.
template <class T>
std::vector<T> with_room_for(std::size_t count) {
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  std::vector<T> array;
  array.reserve(count);
  const std::size_t skip = -reinterpret_cast<std::uintptr_t>(array.data()) % huge_page;
  // It is only advice, so a refusal changes nothing.
  if (const std::size_t bytes = count * sizeof(T); bytes >= skip + huge_page)
    madvise(reinterpret_cast<char*>(array.data()) + skip, bytes - skip, MADV_HUGEPAGE);
  return array;
}

}  // namespace solverbench
