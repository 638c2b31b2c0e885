#include "bench/measure/guarded_array.hpp"

namespace solverbench {

GuardedArray::GuardedArray(Device& device, Index bytes, Pattern poison, Index skew)
    : device_(device),
      // One stray row of an interleaved batch lands far beyond the end.
      margin_(std::clamp<Index>(bytes / 256 * 256, 4096, Index{1} << 20)),
      before_(margin_ + skew),
      bytes_((bytes + 3) / 4 * 4),
      poison_(poison),
      buffer_(device.allocate(before_ + bytes_ + margin_)) {
  device_.fill(buffer_.get(), before_ + bytes_ + margin_, poison_);
}

void GuardedArray::poison() { device_.fill(data(), bytes_, poison_); }

void GuardedArray::guard_margins(Guards& guards, std::string_view name) const {
  guards.add({.data = buffer_.get(), .bytes = before_, .pattern = poison_}, Cause::stray_write,
             Detail::before_start, name);
  guards.add({.data = data() + bytes_, .bytes = margin_, .pattern = poison_}, Cause::stray_write,
             Detail::past_end, name);
}

}  // namespace solverbench
