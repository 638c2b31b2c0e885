// It analyses the same triangle again at every step.
#include "systems.cuh"

int main() {
  const Triangle matrix{1, 0, 0, 0, 0, 4, 0, 0, 5, 0, 6, 0, 0, 8, 0, 9};
  double sum = 0;
  for (int step = 0; step < 200; ++step) sum += matrix.analyse_and_solve()[3];
  std::printf("%g\n", sum);
}
