// Calls that are drawn at random from all that the interface can say, and judged by their residual.
#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <sstream>

#include "tests/kernels/systems.hpp"

namespace solverbench::kernels {
namespace {

using Wide = std::complex<double>;

class Dice {
 public:
  explicit Dice(int seed) : random_(seed) {}

  int64_t from(int64_t least, int64_t most) {
    return std::uniform_int_distribution(least, most)(random_);
  }
  bool one_in(int count) { return from(1, count) == 1; }
  /// As many small ones as large ones.
  int64_t size(int64_t least, int64_t most) {
    return from(least, std::max(least, most >> from(0, std::ilogb(most / least))));
  }
  template <class T>
  T value() {
    std::uniform_real_distribution<float> uniform(-1, 1);
    if constexpr (std::is_floating_point_v<T>)
      return uniform(random_);
    else
      return {uniform(random_), uniform(random_)};
  }

 private:
  std::mt19937 random_;
};

struct Limits {
  int least_width, most_width;
  int64_t least_n, most_n, unknowns;
  bool on_host = false;
};

/// The axes lie in any order, perhaps with gaps. Those that are `shared` get a stride of 0.
solverbench_strides strides_for(const std::array<int64_t, 3>& counts, std::array<int, 3> order,
                                int64_t gap, std::array<bool, 3> shared = {}) {
  std::array<int64_t, 3> strides{};
  int64_t next = 1;
  for (const int axis : order) {
    if (!shared.at(axis)) strides.at(axis) = std::exchange(next, next * counts.at(axis) + gap);
  }
  return {strides[0], strides[1], strides[2]};
}

solverbench_systems draw_call(Dice& dice, const Limits& limits) {
  solverbench_systems call{};
  call.lower = call.upper = static_cast<int>(dice.size(limits.least_width, limits.most_width));
  if (dice.one_in(3))
    (dice.one_in(2) ? call.lower : call.upper) = static_cast<int>(dice.from(0, call.lower));
  if (call.lower == call.upper && call.lower <= 2 && dice.one_in(3))
    call.options = SOLVERBENCH_WITH_CORNERS;
  call.n = dice.size(limits.least_n, limits.most_n);
  const int64_t count = std::max<int64_t>(1, limits.unknowns / call.n / (call.lower + call.upper));
  const int64_t first = dice.one_in(3) ? count : dice.size(1, count);
  std::tie(call.inner, call.outer) = std::pair(first, count / first);
  if (dice.one_in(2)) std::swap(call.inner, call.outer);
  const std::array counts{call.n, call.inner, call.outer};
  const auto draw_order = [&] {
    return std::array<std::array<int, 3>, 4>{{{0, 1, 2}, {1, 0, 2}, {1, 2, 0}, {0, 2, 1}}}.at(
        dice.from(0, 3));
  };
  const auto order = draw_order();
  const int64_t gap = dice.one_in(3) ? dice.from(1, 3) : 0;
  call.vectors = strides_for(counts, order, gap);
  call.matrix = strides_for(counts, dice.one_in(6) ? draw_order() : order, gap,
                            {dice.one_in(8), !dice.one_in(3), !dice.one_in(3)});
  if (dice.one_in(4)) call.matrix = call.vectors;
  return call;
}

/// The arrays of a call, on the host.
template <class T, class Entry>
struct Drawn {
  solverbench_systems call;
  std::vector<std::vector<Entry>> diagonals;
  std::vector<Entry> shift;
  std::vector<T> b;

  int64_t count() const { return call.inner * call.outer; }
  int64_t place(const solverbench_strides& strides, int64_t row, int64_t system) const {
    return row * strides.row + system % call.inner * strides.inner +
           system / call.inner * strides.outer;
  }

  Drawn(Dice& dice, const solverbench_systems& shape) : call(shape) {
    call.type = type_code<T>();
    if (!std::is_same_v<T, Entry>) call.options |= SOLVERBENCH_REAL_MATRIX;
    const auto draw = [&]<class Value>(Value middle, int64_t size) {
      std::vector<Value> values(size);
      for (Value& value : values) value = middle + dice.value<Value>();
      return values;
    };
    const auto dominant = Entry(2 * (call.lower + call.upper) + 3);
    const bool is_shifted = dice.one_in(3);
    for (int k = -call.lower; k <= call.upper; ++k) {
      diagonals.push_back(draw(k == 0 && !is_shifted ? dominant : Entry{},
                               place(call.matrix, call.n - 1, count() - 1) + 1));
    }
    if (is_shifted) shift = draw(dominant, count());
    b.assign(place(call.vectors, call.n - 1, count() - 1) + 1, T(outside));
    for (int64_t item = 0; item < call.n * count(); ++item)
      b[place(call.vectors, item % call.n, item / call.n)] = dice.value<T>();
    const bool can_be_hard = call.n > 4 && call.lower > 0 && call.upper > 0 && call.matrix.row != 0;
    if (can_be_hard && dice.one_in(3))
      need_an_exchange(dice.from(0, count() - 1), dice.from(0, call.n - 2), dominant);
    else if (dice.one_in(4))
      call.options |= dice.one_in(2) ? SOLVERBENCH_WITH_PIVOTING : SOLVERBENCH_WITHOUT_PIVOTING;
  }

  /// Two rows become dominant only once they have changed places.
  void need_an_exchange(int64_t system, int64_t row, Entry dominant) {
    const int64_t at = place(call.matrix, row, system), next = at + call.matrix.row;
    for (auto& diagonal : diagonals) diagonal[at] = diagonal[next] = 0;
    diagonals[call.lower][at] = diagonals[call.lower][next] = shift.empty() ? 0 : -shift[system];
    diagonals[call.lower + 1][at] = diagonals[call.lower - 1][next] = dominant;
  }

  std::vector<T> solve(bool on_host, bool in_place) {
    std::vector<T> x = b;
    if (!in_place)
      std::ranges::replace_if(
          x, [](T value) { return value != T(outside); }, T(NAN));
    std::vector<int32_t> findings(count(), -1);
    std::vector<std::shared_ptr<void>> copies;
    const auto placed = [&](auto& values) {
      if (on_host || values.empty()) return values.data();
      const size_t bytes = values.size() * sizeof(values[0]);
      copy_bytes(copies.emplace_back(device_bytes(bytes)).get(), values.data(), bytes);
      return static_cast<decltype(values.data())>(copies.back().get());
    };
    std::ranges::transform(diagonals, call.diagonals, placed);
    call.shift = placed(shift);
    call.x = placed(x);
    call.b = in_place ? call.x : placed(b);
    call.zero_pivot = placed(findings);
    if (on_host) {
      require(solverbench_systems_solve_on_host(&call));
    } else {
      size_t bytes = 0;
      require(solverbench_systems_workspace(&call, &bytes));
      const DeviceArray workspace(std::vector<char>(bytes + 1, -1));
      run_captured([&](void* stream) {
        require(solverbench_systems_solve(&call, workspace.data(), bytes, stream));
      });
      EXPECT_EQ(workspace.values().back(), -1);
      copy_bytes(x.data(), call.x, x.size() * sizeof(T));
      copy_bytes(findings.data(), call.zero_pivot, findings.size() * sizeof(int32_t));
    }
    EXPECT_EQ(std::ranges::count(findings, SOLVERBENCH_SOUND), count());
    return x;
  }

  /// The rows whose residual is not a few rounding errors.
  int64_t wrong_rows(const std::vector<T>& x) const {
    const double limit = 30 * std::numeric_limits<decltype(std::abs(T{}))>::epsilon();
    int64_t wrong = 0;
    for (int64_t item = 0; item < call.n * count(); ++item) {
      const int64_t row = item % call.n, system = item / call.n;
      Wide rest = b[place(call.vectors, row, system)];
      for (int k = -call.lower; k <= call.upper; ++k) {
        const int64_t column = (row + k + 32 * call.n) % call.n;
        if (column != row + k && (call.options & SOLVERBENCH_WITH_CORNERS) == 0) continue;
        Entry entry = diagonals[call.lower + k][place(call.matrix, row, system)];
        if (k == 0 && !shift.empty()) entry += shift[system];
        rest -= Wide(entry) * Wide(x[place(call.vectors, column, system)]);
      }
      wrong += std::norm(rest) < limit * limit ? 0 : 1;
    }
    return wrong;
  }
};

std::string text_of(const solverbench_systems& call) {
  std::ostringstream text;
  text << "type " << call.type << ", band " << call.lower << "," << call.upper << ", options "
       << call.options << ", shape " << call.n << "," << call.inner << "," << call.outer;
  for (const solverbench_strides& strides : {call.matrix, call.vectors})
    text << ", strides " << strides.row << "," << strides.inner << "," << strides.outer;
  return text.str();
}

template <class T, class Entry = T>
void expect_to_solve(int seed, const Limits& limits) {
  Dice dice(seed);
  Drawn<T, Entry> drawn(dice, draw_call(dice, limits));
  SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << text_of(drawn.call) << ", shifts "
                                  << drawn.shift.size());
  const std::vector<T> x = drawn.solve(limits.on_host, dice.one_in(2));
  EXPECT_EQ(drawn.wrong_rows(x), 0);
  EXPECT_EQ(std::ranges::count(x, T(outside)), std::ranges::count(drawn.b, T(outside)));
}

void expect_to_solve_draws(int count, const Limits& limits) {
  using Single = std::complex<float>;
  constexpr std::array kinds{expect_to_solve<float>,         expect_to_solve<double>,
                             expect_to_solve<Single>,        expect_to_solve<Wide>,
                             expect_to_solve<Single, float>, expect_to_solve<Wide, double>};
  for (int seed = 0; seed < count; ++seed) kinds.at(seed % kinds.size())(seed, limits);
}

using DrawnCalls = KernelTest;

/// Enough values that a batch does not count as small.
constexpr int64_t large = ON_GPU ? 1'400'000 : 45'000;

TEST_F(DrawnCalls, OfAFewRows) { expect_to_solve_draws(ON_GPU ? 48 : 96, {1, 2, 1, 70, large}); }
TEST_F(DrawnCalls, OfNarrowBands) {
  expect_to_solve_draws(ON_GPU ? 60 : 150, {1, 2, 50, 40'000, large});
}
TEST_F(DrawnCalls, OfWideBands) { expect_to_solve_draws(120, {3, 32, 1, 400, large / 10}); }
TEST_F(DrawnCalls, OfAFewLongWideBands) {
  expect_to_solve_draws(ON_GPU ? 60 : 24, {3, 32, 2000, large / 10, 20'000});
}
TEST_F(DrawnCalls, OfEachBandThatIsCutIntoParts) {
  Dice dice(1);
  for (int band = 1; band < 25; ++band) {
    for (const int options : {0, int{SOLVERBENCH_WITH_PIVOTING}}) {
      solverbench_systems call{
          .lower = band / 5, .upper = band % 5, .n = 1500, .inner = 1, .outer = 1};
      call.matrix = call.vectors = {1, 0, 0};
      Drawn<double, double> drawn(dice, call);
      drawn.call.options = options;
      EXPECT_EQ(drawn.wrong_rows(drawn.solve(false, true)), 0) << text_of(drawn.call);
    }
  }
}
TEST_F(DrawnCalls, OfWideMatricesThatLieSideBySide) {
  Dice dice(1);
  for (int draw = 0; draw < 24; ++draw) {
    const auto width = static_cast<int>(dice.size(3, 20));
    const int64_t n = dice.size(5, 70), inner = dice.from(2, 19);
    solverbench_systems call{.lower = width, .upper = width, .n = n, .inner = inner, .outer = 35};
    call.matrix = {inner, 1, 0};
    call.vectors = {inner, 1, inner * n};
    Drawn<double, double> drawn(dice, call);
    EXPECT_EQ(drawn.wrong_rows(drawn.solve(false, true)), 0) << text_of(drawn.call);
  }
}
TEST_F(DrawnCalls, OfSmallBatches) { expect_to_solve_draws(300, {1, 2, 1, 300, 1000}); }

TEST(DrawnCallsOnTheHost, OfAnyBand) { expect_to_solve_draws(600, {1, 8, 1, 3000, 10'000, true}); }

}  // namespace
}  // namespace solverbench::kernels
