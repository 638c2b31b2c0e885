#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <set>

#include "reports/findings.hpp"

namespace solverbench {
namespace {

/// Everything in which two cases of one solver can differ.
enum Aspect {
  triangle,
  diag,
  op,
  base,
  gap,
  kl,
  ku,
  corners,
  halo,
  type,
  matrix,
  n,
  batch,
  rhs,
  aspect_count
};
using Aspects = std::array<std::string, aspect_count>;

Aspects aspects_of(const Record& record) {
  const Options options = with_chosen(record.options);
  return {fmt::format("fill:{}", name_of(options.triangle)),
          fmt::format("diag:{}", name_of(options.diagonal)),
          fmt::format("op:{}", name_of(options.operation)),
          fmt::format("base:{}", options.base),
          fmt::format("gap:{}", options.gap),
          record.options.kl ? fmt::format("kl:{}", options.kl) : "no kl",
          record.options.ku ? fmt::format("ku:{}", options.ku) : "no ku",
          options.periodic ? "periodic corners" : "no periodic corners",
          record.options.halo ? "a halo" : "no halo",
          std::string(name_of(record.type)),
          record.matrix,
          std::to_string(record.shape.n),
          std::to_string(record.shape.batch),
          std::to_string(record.shape.rhs)};
}

struct MatrixProperty {
  const char* text;
  bool (*holds)(const Traits&);
};

/// From the narrowest.
constexpr std::array<MatrixProperty, 7> matrix_properties{{
    {"entries whose squares overflow or underflow",
     [](const Traits& t) { return t.extreme_scale; }},
    {"a diagonal matrix", [](const Traits& t) { return t.diagonal; }},
    {"a zero on the diagonal", [](const Traits& t) { return !t.full_diagonal; }},
    {"a matrix that is not diagonally dominant", [](const Traits& t) { return !t.dominant; }},
    {"a matrix that is at most barely dominant",
     [](const Traits& t) { return !t.clearly_dominant; }},
    {"a symmetric matrix", [](const Traits& t) { return t.hermitian; }},
    {"a matrix that is not symmetric", [](const Traits& t) { return !t.hermitian; }},
}};

class Comparer {
 public:
  using Test = std::function<bool(const Record&)>;

  Comparer(const Finding& finding, const std::vector<Record>& all) : failures_(finding.cases) {
    for (const Record* failure : failures_) failing_.push_back(aspects_of(*failure));
    for (const Record& record : all) {
      if (record.status() == Status::pass && record.solver == finding.smallest->solver &&
          record.family == finding.smallest->family) {
        passes_.emplace_back(&record, aspects_of(record));
      }
    }
  }

  /// The values of the aspect among the failures, where they are few and another one passes.
  std::optional<std::string> values(Aspect aspect, std::size_t most) const {
    std::set<std::string> found;
    for (const Aspects& failure : failing_) found.insert(failure[aspect]);
    const auto is_among = [&](const Record& record) {
      return found.contains(aspects_of(record)[aspect]);
    };
    if (found.size() > most || !matters(aspect, is_among)) return std::nullopt;
    return fmt::to_string(fmt::join(found, " or "));
  }

  std::optional<std::string> kind_of_matrix() const {
    for (const MatrixProperty& property : matrix_properties) {
      const auto holds = [&](const Record& record) {
        return record.result.traits && property.holds(*record.result.traits);
      };
      if (matters(matrix, holds)) return property.text;
    }
    return std::nullopt;
  }

  /// A lower bound alone is a boundary, which only a search may state.
  std::optional<std::string> sizes(Aspect aspect, Dimension dimension) const {
    std::set<Index> found;
    for (const Record* failure : failures_) found.insert(size_along(failure->shape, dimension));
    const Index least = *found.begin();
    const Index most = *found.rbegin();
    if (matters(aspect, [&](const Record& record) {
          return size_along(record.shape, dimension) <= most;
        })) {
      return least == most ? fmt::format("{} = {}", name_of(dimension), most)
                           : fmt::format("{} from {} to {}", name_of(dimension), least, most);
    }
    const auto has_several = [&](const Record& record) {
      return size_along(record.shape, dimension) > 1;
    };
    if (dimension == Dimension::n || !matters(aspect, has_several)) return std::nullopt;
    return dimension == Dimension::batch ? "several systems" : "several right-hand sides";
  }

 private:
  /// Whether every failure has it, and one has a passing twin that differs only in lacking it.
  bool matters(Aspect aspect, const Test& has) const {
    const auto has_it = [&](const Record* record) { return has(*record); };
    if (!std::all_of(failures_.begin(), failures_.end(), has_it)) return false;
    const auto without = [&](Aspects aspects) {
      aspects[aspect].clear();
      return aspects;
    };
    std::set<Aspects> twins;
    for (const Aspects& failure : failing_) twins.insert(without(failure));
    return std::any_of(passes_.begin(), passes_.end(), [&](const auto& pass) {
      return twins.contains(without(pass.second)) && !has(*pass.first);
    });
  }

  const std::vector<const Record*>& failures_;
  std::vector<Aspects> failing_;
  std::vector<std::pair<const Record*, Aspects>> passes_;
};

}  // namespace

std::vector<std::string> shared_properties(const Finding& finding, const std::vector<Record>& all) {
  // The first release recorded no options, so its cases cannot be told apart.
  if (!finding.smallest->result.traits) return {};
  const Comparer comparer(finding, all);
  std::vector<std::string> shared;
  const auto add = [&](const char* prefix, const std::optional<std::string>& text) {
    if (text) shared.push_back(prefix + *text);
  };
  for (const Aspect option : {triangle, diag, op, base, gap, kl, ku, corners, halo})
    add("", comparer.values(option, 2));
  add("the type ", comparer.values(type, 3));
  add("", comparer.kind_of_matrix());
  add("the matrix ", comparer.values(matrix, 2));
  if (finding.smallest->result.boundary) return shared;
  add("", comparer.sizes(n, Dimension::n));
  add("", comparer.sizes(batch, Dimension::batch));
  add("", comparer.sizes(rhs, Dimension::rhs));
  return shared;
}

}  // namespace solverbench
