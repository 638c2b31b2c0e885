#include <algorithm>
#include <set>

#include "reference/look_alikes.hpp"

namespace solverbench {
namespace {

using Terms = std::vector<Term>;
/// Adds what a term becomes: nothing, one term or two.
using Change = std::function<void(const Term&, Terms&)>;

Detail side_of(const Term& term) {
  return term.column < term.row   ? Detail::lower
         : term.column > term.row ? Detail::upper
                                  : Detail::none;
}

class OtherMatrices {
 public:
  OtherMatrices(const Problem& problem, const Suspect& suspect, Index column)
      : problem_(problem), suspect_(suspect), column_(column) {}

  std::vector<LookAlike> list() {
    add_parts();
    add_other_diagonals();
    add_transposes();
    add_real_parts();
    if (!is_product(problem_.key.family)) add_second_solve();
    const Band band = band_of(problem_.key.family, problem_.key.options);
    if (!band.periodic) add_shifted_diagonals();
    if (!is_banded(problem_.key.family)) {
      add_open_ends();
    } else {
      band.periodic ? add_periodic_mistakes(band) : add_band_mistakes();
    }
    return std::move(all_);
  }

 private:
  /// `added` joins the changed terms. A term that leaves the matrix is dropped.
  static Suspect changed(const Suspect& suspect, const Change& change, Terms added = {}) {
    Suspect other{std::move(added), suspect.b, suspect.x};
    for (const Term& term : suspect.terms) change(term, other.terms);
    std::erase_if(other.terms, [n = std::ssize(suspect.b)](const Term& term) {
      return std::min(term.row, term.column) < 0 || std::max(term.row, term.column) >= n;
    });
    return other;
  }

  void add_system(Diagnosis diagnosis, const std::function<Suspect(const Suspect&)>& make) {
    all_.push_back({std::move(diagnosis), [&suspect = suspect_, make](double tolerance) {
                      return make(suspect).is_solved_within(tolerance);
                    }});
  }

  void add(Diagnosis diagnosis, const Change& change, const std::function<Terms()>& added = {}) {
    add_system(std::move(diagnosis), [change, added](const Suspect& suspect) {
      return changed(suspect, change, added ? added() : Terms{});
    });
  }

  static Change moving(const std::function<Term(const Term&)>& move) {
    return [move](const Term& term, Terms& out) { out.push_back(move(term)); };
  }

  void add_moved(Diagnosis diagnosis, const std::function<Term(const Term&)>& move) {
    add(std::move(diagnosis), moving(move));
  }

  static Change keeping(const std::function<bool(const Term&)>& test) {
    return [test](const Term& term, Terms& out) {
      if (test(term)) out.push_back(term);
    };
  }

  bool has(const std::function<bool(const Term&)>& test) const {
    return std::any_of(suspect_.terms.begin(), suspect_.terms.end(),
                       [&](const Term& term) { return term.value != 0.0 && test(term); });
  }

  bool has_side(Detail side) const {
    return has([&](const Term& term) { return side_of(term) == side; });
  }

  void add_parts() {
    add({Cause::diagonal_only}, keeping([](const Term& term) { return term.row == term.column; }));
    const bool is_triangle = !has_side(Detail::lower) || !has_side(Detail::upper);
    for (const Detail side : {Detail::lower, Detail::upper}) {
      if (!has_side(side)) continue;
      add({side == Detail::lower ? Cause::lower_triangle : Cause::upper_triangle},
          keeping(
              [=](const Term& term) { return term.row == term.column || side_of(term) == side; }));
      for (const bool conjugates : {false, true}) {
        add({is_triangle ? Cause::half_stored : Cause::mirrored_triangle, side}, [=](const Term&
                                                                                         term,
                                                                                     Terms& out) {
          if (term.row == term.column) out.push_back(term);
          if (side_of(term) != side) return;
          out.push_back(term);
          out.push_back({term.column, term.row, conjugates ? std::conj(term.value) : term.value});
        });
      }
    }
  }

  void add_other_diagonals() {
    const auto diagonal_of = [n = n_](const std::vector<Complex>& values) {
      return [n, &values] {
        Terms terms;
        for (Index row = 0; row < n; ++row)
          terms.push_back({row, row, values.empty() ? 1 : values[row]});
        return terms;
      };
    };
    const Change off_diagonal = keeping([](const Term& term) { return term.row != term.column; });
    if (!problem_.ignored_diagonal.empty()) {
      add({Cause::unit_diagonal_ignored}, off_diagonal, diagonal_of(problem_.ignored_diagonal));
    }
    // Of a diagonal matrix, that is only a multiple of the solution.
    if (!problem_.traits.diagonal) {
      add_moved({Cause::diagonal_doubled}, [](const Term& term) {
        return Term{term.row, term.column, term.row == term.column ? 2.0 * term.value : term.value};
      });
    }
    static const std::vector<Complex> ones;
    add({Cause::unit_diagonal_taken}, off_diagonal, diagonal_of(ones));
    for (const Detail side : {Detail::lower, Detail::upper}) {
      if (!has_side(side)) continue;
      add({Cause::unit_diagonal_taken, side},
          keeping([=](const Term& term) { return side_of(term) == side; }), diagonal_of(ones));
    }
  }

  void add_transposes() {
    add_moved({Cause::transpose}, [](const Term& term) {
      return Term{term.column, term.row, term.value};
    });
    if (!has([](const Term& term) { return term.value.imag() != 0; })) return;
    add_moved({Cause::conjugate}, [](const Term& term) {
      return Term{term.row, term.column, std::conj(term.value)};
    });
    add_moved({Cause::conjugate_transpose}, [](const Term& term) {
      return Term{term.column, term.row, std::conj(term.value)};
    });
  }

  void add_real_parts() {
    const bool a_is_complex = has([](const Term& term) { return term.value.imag() != 0; });
    const bool b_is_complex = std::any_of(suspect_.b.begin(), suspect_.b.end(),
                                          [](Complex value) { return value.imag() != 0; });
    const auto add_without = [&](const char* arrays, bool of_a, bool of_b) {
      if ((of_a && !a_is_complex) || (of_b && (!b_is_complex || is_product(problem_.key.family))))
        return;
      add_system({.cause = Cause::real_part, .array = arrays}, [=](Suspect other) {
        for (Term& term : other.terms) term.value = of_a ? term.value.real() : term.value;
        for (Complex& value : other.b) value = of_b ? value.real() : value;
        return other;
      });
    };
    add_without("b", false, true);
    add_without("A", true, false);
    add_without("A and b", true, true);
  }

  /// x solves A·x = y, where y solves A·y = b.
  void add_second_solve() {
    if (problem_.traits.diagonal) return;
    add_system({Cause::solved_twice}, [](Suspect other) {
      const std::vector<double> norms = other.row_norms();
      other.least_x_norm = *std::max_element(norms.begin(), norms.end()) * largest_finite(other.x);
      other.x = other.product();
      return other;
    });
  }

  /// By one place, or by its offset, as when it is stored by columns and read by rows.
  void add_shifted_diagonals() {
    constexpr std::size_t most_diagonals = 65;
    std::set<Index> offsets;
    for (const Term& term : suspect_.terms) {
      if (term.value != 0.0 && term.column != term.row) offsets.insert(term.column - term.row);
      if (offsets.size() > most_diagonals) return;
    }
    const bool is_band = is_banded(problem_.key.family);
    for (const Index below : {-1, 0, 1}) {
      for (const Index above : {-1, 0, 1}) {
        if ((below == 0 && above == 0) || (below != 0 && !has_side(Detail::lower)) ||
            (above != 0 && !has_side(Detail::upper)))
          continue;
        const Detail which = above == 0 ? Detail::lower : below == 0 ? Detail::upper : Detail::both;
        const auto sign = [=](Index offset) { return offset < 0 ? below : offset > 0 ? above : 0; };
        if (is_band) add_shift({Cause::shifted_diagonal, which}, offsets, sign);
        add_shift({Cause::shifted_diagonal, which, 0}, offsets,
                  [=](Index offset) { return sign(offset) * std::abs(offset); });
      }
    }
  }

  /// A shift brings in values from beyond the ends of a diagonal. They are zero, or else unknown.
  void add_shift(const Diagnosis& diagnosis, const std::set<Index>& offsets,
                 const std::function<Index(Index offset)>& shift_of) {
    const auto fits = [=, &suspect = suspect_, n = n_](double tolerance) {
      Suspect other = changed(suspect, moving([&](const Term& term) {
                                const Index by = shift_of(term.column - term.row);
                                return Term{term.row + by, term.column + by, term.value};
                              }));
      // In a tiny matrix a shift pushes whole diagonals out, and that is another mistake.
      const auto moves = [&](const Term& term) {
        return term.value != 0.0 && shift_of(term.column - term.row) != 0;
      };
      if (2 * std::ranges::count_if(other.terms, moves) <=
          std::ranges::count_if(suspect.terms, moves))
        return false;
      if (other.is_solved_within(tolerance)) return true;
      std::vector<bool> unknown(n);
      for (const Index offset : offsets) {
        const Index by = shift_of(offset);
        const Index count = std::min(std::abs(by), n - std::abs(offset));
        const Index first =
            by > 0 ? std::max<Index>(0, -offset) : n - std::max<Index>(0, offset) - count;
        std::fill_n(unknown.begin() + first, count, true);
      }
      Suspect given = suspect;
      given.forget_rows(unknown);
      other.forget_rows(unknown);
      const std::vector<double> errors = given.row_errors();
      constexpr Index least_telling_rows = 3;
      return std::count_if(errors.begin(), errors.end(),
                           [&](double error) { return error > 100 * tolerance; }) >=
                 least_telling_rows &&
             other.is_solved_within(tolerance);
    };
    all_.push_back({diagnosis, fits});
  }

  void add_band_mistakes() {
    add_moved({Cause::swapped_diagonals}, [](const Term& term) {
      return Term{term.row, 2 * term.row - term.column, term.value};
    });
    add({Cause::corners_used}, keeping([](const Term&) { return true; }),
        [&problem = problem_, column = column_] { return corners_of(problem, column); });
  }

  void add_periodic_mistakes(const Band& band) {
    const auto is_inside = [band](const Term& term) {
      return band.has_diagonal(term.column - term.row);
    };
    if (has(std::not_fn(is_inside))) add({Cause::corners_ignored}, keeping(is_inside));
    add_moved({Cause::swapped_diagonals}, [band, n = n_](const Term& term) {
      return Term{term.row, band.column(n, term.row, term.row - term.column).value(), term.value};
    });
  }

  /// For a periodic band that was given as a sparse matrix.
  void add_open_ends() {
    const auto is_inside = [](const Term& term) { return std::abs(term.row - term.column) <= 2; };
    const auto is_corner = [n = n_](const Term& term) {
      return std::abs(term.row - term.column) >= n - 2;
    };
    if (has([&](const Term& term) { return !is_inside(term) && !is_corner(term); })) return;
    if (!problem_.traits.diagonal && has(is_inside) && has(is_corner) && n_ > 5) {
      add({Cause::corners_ignored}, keeping(is_inside));
    }
  }

  const Problem& problem_;
  const Suspect& suspect_;
  Index column_, n_ = problem_.key.shape.n;
  std::vector<LookAlike> all_;
};

}  // namespace

std::vector<LookAlike> other_matrices(const Problem& problem, const Suspect& suspect,
                                      Index column) {
  return OtherMatrices(problem, suspect, column).list();
}

}  // namespace solverbench
