#include "bench/command_line.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "bench/flags.hpp"
#include "bench/process/interrupt.hpp"
#include "bench/process/worker.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "generators/recipes.hpp"

namespace solverbench {
namespace {

constexpr const char* help_footer = R"(A LIST is 1024,1025 or 1020..1030 or, doubling, 64..65536x2.

Examples:
  {0} --filter=gtsv                        every tridiagonal solver, judged and timed
  {0} --filter=gtsv --n=1025 --rhs=4096    which routine to call for this shape
  {0} --grid=256x256x256 --halo=2          for each sweep on this grid
  {0} --matrix=A.mtx --b=b.mtx             and for this file
  {0} --plugin=./libmine.so --suite=validate   find the bugs in your own solver
  {0} trace -- ./my_program input.nml      judge the solves inside a program
  {0} show results/20260101-120000.json    a saved run

Exit status: 0 all is well; 1 a wrong answer, a failed case or a regression;
 2 bad usage or input, or nothing was judged.)";

ExitStatus recipes_command() {
  for (const Recipe& recipe : all_recipes()) fmt::print("{:<24} {}\n", recipe.name, recipe.purpose);
  return all_well;
}

using Commands = std::vector<std::pair<CLI::App*, std::function<ExitStatus()>>>;

template <class Options>
void add_command(CLI::App& app, Commands& commands, const char* name, const char* help,
                 auto action) {
  const auto options = std::make_shared<Options>();
  CLI::App* command = app.add_subcommand(name, help);
  add_flags(*command, *options);
  commands.emplace_back(command, [options, action] { return action(*options); });
}

/// What follows `trace … --` is a program's own.
auto end_of_own_words(const Invocation& invocation) {
  const std::vector<std::string>& words = invocation.arguments;
  return !words.empty() && words.front() == "trace" ? std::ranges::find(words, "--") : words.end();
}

Commands add_commands(CLI::App& app, const Invocation& invocation, const Catalog& catalog) {
  Commands commands{{app.add_subcommand("solvers", "List each solver's routine, layout and limits"),
                     [&] { return solvers_command(catalog); }},
                    {app.add_subcommand("recipes", "List the matrices that --matrix can generate"),
                     recipes_command}};
  add_command<InspectOptions>(app, commands, "inspect", "Print the facts of a matrix in a file",
                              inspect_command);
  add_command<GenerateOptions>(app, commands, "generate", "Write a recipe's A, b and x as files",
                               generate_command);
  add_command<CheckOptions>(app, commands, "check", "Judge an answer that was computed elsewhere",
                            check_command);
  add_command<TraceOptions>(app, commands, "trace", "Judge the solves inside an unchanged program",
                            [&](TraceOptions options) {
                              const auto end = end_of_own_words(invocation);
                              if (end != invocation.arguments.end())
                                options.program = {end + 1, invocation.arguments.end()};
                              return trace_command(options, catalog, invocation);
                            });
  add_command<ShowOptions>(
      app, commands, "show", "Print the rankings of a saved run",
      [&](const ShowOptions& options) { return show_command(options, invocation); });
  add_command<CompareOptions>(app, commands, "compare",
                              "Fail if a case got slower, went wrong or went missing",
                              compare_command);
  add_command<HistoryOptions>(app, commands, "history",
                              "Find the steps and the drift in a folder of reports",
                              history_command);
  add_command<MergeOptions>(app, commands, "merge", "Join the reports of a run's shards",
                            merge_command);
  add_command<ExportOptions>(app, commands, "export", "Print a report for another tool",
                             export_command);
  return commands;
}

/// Names the first word that no option took, and the nearest that one would have.
void refuse_leftovers(const CLI::App& app) {
  for (const CLI::App* command : app.get_subcommands()) refuse_leftovers(*command);
  if (app.remaining().empty()) return;
  std::vector<std::string> known;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  const std::string word = app.remaining().front();
  const std::string name = word.substr(0, word.find('='));
  throw InputError(
      fmt::format("unknown argument '{}'{}", printable(name), did_you_mean(name, known)));
}

void refuse_flags_before(const CLI::App& command) {
  const std::vector<CLI::Option*>& flags = command.get_parent()->parse_order();
  if (flags.empty()) return;
  throw InputError(fmt::format("{} stands before the command '{}'; put the command first",
                               flags.front()->get_name(), command.get_name()));
}

void parse(CLI::App& app, const std::vector<std::string>& words) {
  std::vector<std::string> reversed;
  for (const std::string& word : words) {
    // CLI11 would give "--label=" the next argument as its value, as when a variable is unset.
    const bool is_empty_value = word.starts_with("--") && word.find('=') == word.size() - 1;
    reversed.insert(reversed.begin(), is_empty_value ? word.substr(0, word.size() - 1) : word);
    if (is_empty_value) reversed.emplace(reversed.begin());
  }
  app.parse(reversed);
  refuse_leftovers(app);
}

int dispatch(const Invocation& invocation, const Catalog& catalog) {
  CLI::App app("Tells whether a GPU linear solver is right, and how fast it is.", "bench");
  app.allow_extras()->require_subcommand(0, 1);
  app.set_version_flag("--version", "solverbench " SOLVERBENCH_VERSION);
  RunOptions run;
  add_flags(app, run);
  const Commands commands = add_commands(app, invocation, catalog);
  app.footer(fmt::format(help_footer, invocation.program));

  try {
    parse(app, {invocation.arguments.begin(), end_of_own_words(invocation)});
  } catch (const CLI::Success& request) {
    return app.exit(request);
  }
  for (const auto& [command, action] : commands) {
    if (!command->parsed()) continue;
    refuse_flags_before(*command);
    return action();
  }
  return run_command(run, catalog, invocation);
}

}  // namespace

CheckOptions parse_check_flags(const std::vector<std::string>& words) try {
  CheckOptions options;
  CLI::App app;
  add_flags(*app.allow_extras(), options);
  parse(app, words);
  return options;
} catch (const CLI::ParseError& error) {
  throw InputError(error.what());
}

int run_command_line(int argc, char** argv, const Catalog& catalog) {
  try {
    const char* launcher = std::getenv("SOLVERBENCH_COMMAND");  // Set by ./run.
    const Invocation invocation{shell_word(launcher != nullptr ? launcher : argv[0]),
                                {argv + 1, argv + argc}};
    if (invocation.arguments == std::vector<std::string>{worker_flag}) return serve(catalog);
    end_with_parent();
    const int status = dispatch(invocation, catalog);
    if (std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "standard output");
    return status;
  } catch (const std::bad_alloc&) {
    fmt::print(stderr, "bench: out of memory\n");
  } catch (const std::exception& error) {
    fmt::print(stderr, "bench: {}\n", error.what());
  }
  return bad_usage;
}

}  // namespace solverbench
