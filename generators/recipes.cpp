#include "generators/recipes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace solverbench {

const std::vector<Recipe>& all_recipes() {
  static const std::vector<Recipe> recipes = [] {
    std::vector<Recipe> all;
    for (const auto list : {band_recipes, sparse_recipes, triangle_recipes, hard_recipes,
                            engineering_recipes, stability_recipes}) {
      for (Recipe& recipe : list()) all.push_back(std::move(recipe));
    }
    return all;
  }();
  return recipes;
}

Index parameter_of(std::string_view name) {
  const std::string_view tail = name.substr(name.rfind('_') + 1);
  int value = 0;
  const char* last = tail.data() + tail.size();
  return std::from_chars(tail.data(), last, value).ptr == last ? std::max(value, 0) : 0;
}

const Recipe* find_recipe(std::string_view name) {
  if (name.ends_with("_K")) return nullptr;
  std::string listed(name);
  if (parameter_of(name) > 0) listed = listed.substr(0, name.rfind('_') + 1) + 'K';
  for (const Recipe& recipe : all_recipes()) {
    if (recipe.name == listed) return &recipe;
  }
  return nullptr;
}

const Recipe& recipe_named(std::string_view name) {
  if (const Recipe* recipe = find_recipe(name)) return *recipe;
  std::vector<std::string> known;
  for (const Recipe& recipe : all_recipes()) known.push_back(recipe.name);
  throw InputError(fmt::format(
      "--matrix: there is no recipe or file named '{}'{}\nRecipes, with a number for K: {}",
      printable(name), did_you_mean(name, known), fmt::join(known, ", ")));
}

void set_band(const RowPlace& place, MatrixRow& row, std::initializer_list<Complex> values) {
  Index column = place.row - std::ssize(values) / 2;
  for (const Complex value : values) {
    row.push_back({column++, value * scale_of_system(place.system)});
  }
}

void trim(const RowPlace& place, MatrixRow& row) {
  if (place.key.options.periodic) return;
  const bool is_triangle = is_triangular(place.key.family);
  const Triangle triangle = place.key.options.triangle;
  const Index first = is_triangle && triangle == Triangle::upper ? place.row : 0;
  const Index last = is_triangle && triangle == Triangle::lower ? place.row : place.n - 1;
  std::erase_if(row,
                [&](const Entry& entry) { return entry.column < first || entry.column > last; });
}

void lead_with(Index column, RowPlace& place, MatrixRow& row) {
  double others = 0;
  for (const Entry& entry : row) others += entry.column == column ? 0 : magnitude(entry.value);
  const Complex extra = place.draw();
  const double size = others + 1 + std::abs(extra.real());
  for (Entry& entry : row) {
    if (entry.column == column) entry.value = {extra.real() < 0 ? -size : size, extra.imag()};
  }
}

Index side_of(Index n, int dimensions) {
  auto side = static_cast<Index>(std::pow(static_cast<double>(n), 1.0 / dimensions));
  while (side * side * (dimensions == 3 ? side : 1) < n) ++side;
  return side;
}

void make_dominant(RowPlace& place, MatrixRow& row) {
  row.push_back({place.row});
  trim(place, row);
  std::sort(row.begin(), row.end(), [](Entry a, Entry b) { return a.column < b.column; });
  const auto same = [](Entry a, Entry b) { return a.column == b.column; };
  row.erase(std::unique(row.begin(), row.end(), same), row.end());
  for (Entry& entry : row) entry.value = place.draw();
  lead_with(place.row, place, row);
}

}  // namespace solverbench
