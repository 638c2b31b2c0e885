// It gives a general matrix to SpSV. The solution is 14, 2, −12.5, 4, but it prints 1, 2, 3, 4.
#include "systems.cuh"

int main() {
  const Triangle matrix{1, 0, 2, 3, 0, 4, 0, 0, 5, 0, 6, 7, 0, 8, 0, 9};
  for (const double value : matrix.analyse_and_solve()) std::printf("%g\n", value);
}
