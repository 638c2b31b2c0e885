#include "bench/flags.hpp"

#include "bench/plan/lists.hpp"

namespace solverbench {
namespace {

/// An option whose text `parse(flag, text)` turns into the value, or refuses with an InputError.
template <class T>
CLI::Option* add_parsed(CLI::App& app, const std::string& flag, const std::string& kind, T& target,
                        auto parse, const std::string& help) {
  const auto store = [&target, flag, parse](const std::string& text) {
    target = parse(flag, text);
  };
  return app.add_option_function<std::string>(flag, store, help)->type_name(kind);
}

template <Named Enum>
std::string choices() {
  return fmt::to_string(fmt::join(names(Enum{}), "|"));
}

template <Named Enum>
void add_choice(CLI::App& app, const std::string& flag, Enum& target, const std::string& help) {
  add_parsed(app, flag, choices<Enum>(), target, parse_name<Enum>,
             fmt::format("{} (default {})", help, name_of(target)));
}

template <Named Enum>
void add_choice(CLI::App& app, const std::string& flag, std::optional<Enum>& target,
                const std::string& help) {
  add_parsed(app, flag, choices<Enum>(), target, parse_name<Enum>, help);
}

CLI::Option* add_text(CLI::App& app, const std::string& flag, const std::string& kind, auto& target,
                      const std::string& help) {
  return app.add_option(flag, target, help)->type_name(kind)->allow_extra_args(false);
}

void add_seed(CLI::App& app, std::uint64_t& seed) {
  add_parsed(app, "--seed", "N", seed, number_from<std::uint64_t>(0),
             "The seed of the random numbers (default 1)");
}

void add_filter(CLI::App& app, std::string& filter) {
  add_text(app, "--filter", "REGEX", filter, "Only the cases whose names match");
}

void add_layout(CLI::App& app, std::optional<Layout>& layout) {
  const auto parse = [](std::string_view flag, std::string_view text) {
    const auto given = from_name<Layout>(text);
    if (given && given != Layout::middle) return *given;
    throw InputError(
        fmt::format("{}: '{}' is not one of strided, interleaved", flag, printable(text)));
  };
  add_parsed(app, "--layout", "strided|interleaved", layout, parse,
             "How the systems lie in a file of diagonals");
}

void add_threshold(CLI::App& app, CompareRules& rules) {
  add_parsed(app, "--threshold", "PERCENT", rules.threshold_percent, parse_percent,
             fmt::format("The least change that counts (default {})", rules.threshold_percent));
}

void add_rules(CLI::App& app, CompareRules& rules) {
  add_threshold(app, rules);
  app.add_flag("--allow-missing", rules.allow_missing, "A case that has gone is no regression");
}

template <class T>
void add_problem_option(CLI::App& app, const OptionRow& row, std::optional<T>& target,
                        const auto& usual) {
  if constexpr (Named<T>) {
    add_choice(app, row.flag, target, row.help);
  } else if constexpr (std::is_same_v<T, Halo>) {
    add_parsed(app, row.flag, "H|HX,HY,HZ", target, parse_halo, row.help);
  } else if constexpr (std::is_same_v<T, Extents>) {
    add_parsed(app, row.flag, "NXxNYxNZ", target, parse_grid, row.help);
  } else if constexpr (std::is_same_v<T, Index>) {
    add_parsed(app, row.flag, "N", target,
               number_from(static_cast<T>(row.least), static_cast<T>(row.most)),
               fmt::format("{} (default {})", row.help, usual));
  } else if constexpr (std::is_same_v<T, double>) {
    add_parsed(app, row.flag, "NUMBER", target, number_from(row.least, row.most), row.help);
  }
}

void add_periodic(CLI::App& app, const OptionRow& row, ChosenOptions& options, FlagOf command) {
  app.add_flag(row.flag, row.help)
      ->each([&options, flag = row.flag, command](const std::string& text) {
        if (text == "false" || text == "0") return;
        options.periodic = true;
        if (text == "true" || text == "1") return;
        if (command != FlagOf::run)
          throw InputError("--periodic: it takes axes only beside --grid");
        options.periodic_axes = parse_axes(flag, text);
      });
}

void add_problem_options(CLI::App& app, ChosenOptions& options, FlagOf command) {
  const Options defaults;
  const auto add = [&](const OptionRow& row, auto& target, const auto& usual) {
    if (row.flag == nullptr || row.command < command) return;
    if constexpr (std::is_same_v<decltype(target), std::optional<bool>&>)
      add_periodic(app, row, options, command);
    else
      add_problem_option(app, row, target, usual);
  };
  for_each_option(add, options, defaults);
  const auto store = [&options](const std::string& text) {
    if (options.periodic) {
      throw InputError(
          "--bands and --periodic do not go together: only gtsv and gpsv are periodic");
    }
    const Band band = parse_bands("--bands", text);
    options.kl = band.lower;
    options.ku = band.upper;
  };
  app.add_option_function<std::string>(
         "--bands", store,
         fmt::format("Solve a band with so many sub- and superdiagonals (default {},{})",
                     defaults.kl, defaults.ku))
      ->type_name("KL,KU");
}

/// The flags that say which system, for both a run and a check.
void add_system(CLI::App& app, Selection& selection, FlagOf command) {
  add_text(app, "--b", "FILE", selection.b_file, "The right-hand sides, one in each column");
  add_text(app, "--diagonals", "FILE", selection.diagonals,
           "A batch's diagonals and b, as .npy, or as a table or raw binary with --n and --layout");
  add_layout(app, selection.layout);
  add_parsed(app, "--n", "LIST", selection.n, parse_sizes, "The rows of each system");
  add_parsed(app, "--batch", "LIST", selection.batch, parse_sizes, "The systems in a batch");
  add_parsed(app, "--type", "f32,f64,c64,c128", selection.types, parse_types, "The value types");
  app.option_defaults()->group("How the matrix is given and solved");
  add_problem_options(app, selection.options, command);
}

}  // namespace

void add_flags(CLI::App& app, RunOptions& options) {
  Selection& selection = options.selection;
  app.option_defaults()->group("Which cases to run");
  add_text(app, "--filter,--benchmark_filter", "REGEX", selection.filter,
           "Run the cases whose names match; with a leading -, the others");
  add_choice(app, "--suite", selection.suite,
             "The set of problems; validate and large are not timed");
  app.add_flag("--list,--benchmark_list_tests", options.list, "Print the case names, and stop");
  add_text(
      app, "--matrix", "RECIPE|FILE|FOLDER", selection.matrices,
      "A recipe, a Matrix Market, PETSc or .npy file, or a folder of .mtx files; may be repeated");
  add_parsed(app, "--rhs", "LIST", selection.rhs, parse_sizes,
             "Right-hand sides for each matrix, or the fields in each cell of a grid");
  add_seed(app, selection.seed);
  add_system(app, selection, FlagOf::run);

  app.option_defaults()->group("Your own solvers");
  add_text(app, "--plugin", "LIBRARY|FILE.py|MODULE", options.settings.plugins,
           "A plug-in with your solvers; may be repeated");
  add_text(app, "--petsc", "OPTIONS", options.settings.petsc,
           "A solver of PETSc's, such as \"-ksp_type gmres -pc_type gamg\"; may be repeated");
  add_text(app, "--expect", "FILE", options.expect,
           "Known faults: on each line a REGEX and a reason");
  app.add_flag("--strict", options.strict, "Exit with 1 if a solver gets a caution");
  add_text(app, "--save", "FOLDER", options.save, "Write the smallest system of each finding");

  app.option_defaults()->group("The report");
  add_text(app, "--out,--benchmark_out", "FILE", options.out,
           "Where to write it (default results/DATE-TIME.json)");
  add_text(app, "--label", "TEXT", options.label, "A name for this run, kept in the report");
  add_text(app, "--baseline", "REPORT", options.baseline,
           "Compare with this report, and measure again what seems slower");
  add_rules(app, options.rules);
  app.add_flag("--resume", options.resume, "Run only what the report at --out lacks");

  app.option_defaults()->group("The machine");
  add_parsed(app, "--device", "N", options.device, number_from(0, 1023), "The GPU (default 0)");
  app.add_flag("--require-gpu", options.require_gpu, "Exit with 2 unless a GPU case is judged");
  add_parsed(app, "--timeout", "SECONDS", options.settings.timeout_s, number_from(0.001, 1e6),
             fmt::format("The limit for each step of a case, such as a solve (default {})",
                         options.settings.timeout_s));
  add_choice(app, "--cache", options.settings.cache, "The state of the cache before each sample");
  add_parsed(app, "--shard", "I/N|auto", options.shard, parse_shard,
             "Run one share of the plan, counted from 0; auto asks Slurm or mpirun");
  app.option_defaults()->group("Options");
}

void add_flags(CLI::App& app, TraceOptions& options) {
  app.footer("After the flags: -- PROGRAM [ARGUMENT...]");
  add_text(app, "--out", "FILE", options.out, "The report (default results/DATE-TIME.json)");
  add_text(app, "--save", "FOLDER", options.save, "Write the system of each wrong solve");
}

void add_flags(CLI::App& app, ShowOptions& options) {
  app.add_option("report", options.report, "REPORT.json")->required();
  add_filter(app, options.filter);
  app.add_flag("--all", options.all, "Rank every solver on every problem, and give every reason");
  add_choice(app, "--format", options.format, "The form of the output");
}

void add_flags(CLI::App& app, InspectOptions& options) {
  app.add_option("file", options.file, "Matrix Market, PETSc or .npy")->required();
  add_choice(app, "--format", options.format, "The form of the output");
}

void add_flags(CLI::App& app, GenerateOptions& options) {
  ProblemKey& key = options.problem;
  add_text(app, "--matrix", "RECIPE", key.matrix, "The recipe")->required();
  add_choice(app, "--family", options.family, "For a recipe that has several");
  add_parsed(app, "--n", "N", key.shape.n, parse_size, "Rows")->required();
  add_parsed(app, "--batch", "N", key.shape.batch, parse_size, "Systems (default 1)");
  add_parsed(app, "--rhs", "N", key.shape.rhs, parse_size, "Right-hand sides (default 1)");
  add_choice(app, "--type", key.type, "The type that values are rounded to");
  add_problem_options(app, options.band, FlagOf::generate);
  add_seed(app, key.seed);
  add_choice(app, "--format", options.form, "By default mtx, or diagonals for a batch");
  add_layout(app, options.layout);
  add_text(app, "--out", "FOLDER", options.folder, "Made if need be")->required();
  app.add_flag("--gzip", options.gzip, "Write A.mtx.gz and so on");
}

void add_flags(CLI::App& app, CheckOptions& options) {
  add_text(app, "--matrix", "FILE", options.selection.matrices,
           "A, as Matrix Market, PETSc or .npy");
  add_text(app, "--x", "FILE", options.x_file, "The answer")->required();
  add_parsed(app, "--tolerance", "T", options.tolerance, number_from(1e-20, 0.5),
             "For an iterative solver: the largest |b - A x| / |b| that passes");
  add_choice(app, "--format", options.format, "The form of the output");
  add_system(app, options.selection, FlagOf::check);
}

void add_flags(CLI::App& app, CompareOptions& options) {
  app.add_option("base", options.base, "BASE.json")->required();
  app.add_option("new", options.latest, "NEW.json")->required();
  add_filter(app, options.filter);
  add_rules(app, options.rules);
  add_choice(app, "--format", options.format, "The form of the output");
}

void add_flags(CLI::App& app, HistoryOptions& options) {
  app.add_option("folder", options.folder, "With a report of each run")->required();
  add_filter(app, options.filter);
  add_threshold(app, options.rules);
  add_choice(app, "--format", options.format, "The form of the output");
}

void add_flags(CLI::App& app, MergeOptions& options) {
  app.add_option("parts", options.parts, "PART.json ...")->required();
  add_text(app, "--out", "FILE", options.out, "The whole report")->required();
}

void add_flags(CLI::App& app, ExportOptions& options) {
  app.add_option("report", options.report, "REPORT.json")->required();
  add_choice(app, "--format", options.format, "The form of the output");
}

}  // namespace solverbench
