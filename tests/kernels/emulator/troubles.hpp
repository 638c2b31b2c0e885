// What a test may change in the emulator.
#pragma once

namespace solverbench::kernels {

inline bool refuses_clusters = false;  ///< As a small green context does.
inline int polls_for_unknown = 1 << 25;

}  // namespace solverbench::kernels
