// What the programs in this folder share. Each solves a small system whose answer is 1, 2, 3, 4.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

/// Every library here returns zero for success.
inline void check(int status) {
  if (status == 0) return;
  std::fprintf(stderr, "a call returned status %d\n", status);
  std::exit(EXIT_FAILURE);
}

inline void expect(const std::vector<double>& x, const std::vector<double>& wanted = {1, 2, 3, 4}) {
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    std::printf("%g%c", x.at(k), k + 1 < wanted.size() ? ' ' : '\n');
    if (!(std::abs(x[k] - wanted[k]) < 1e-9)) std::exit(EXIT_FAILURE);
  }
}
