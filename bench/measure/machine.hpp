// What the machine has, and how fast it moves memory.
#pragma once

#include "bench/measure/device.hpp"

namespace solverbench {

Machine describe_host();

/// Bytes read plus bytes written, in GB/s, by a copy of `bytes` within the device's memory.
double measure_copy_rate(Device& device, Index bytes);

}  // namespace solverbench
