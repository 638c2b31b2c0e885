/* A plug-in that is wrong in the way that the environment variable FLAW names. */
#include <solverbench/plugin.h>
#include <stdlib.h>
#include <string.h>

static int solve(struct solverbench_call* call) { return call == NULL; }

static int refuse(const struct solverbench_call* call) { return call == NULL; }

static int has_flaw(const char* name) {
  const char* flaw = getenv("FLAW");
  return flaw != NULL && strcmp(flaw, name) == 0;
}

SOLVERBENCH_EXPORT const struct solverbench_plugin* solverbench_describe(void) {
  static struct solverbench_solver solver = {.name = "mine",
                                             .family = SOLVERBENCH_GTSV,
                                             .types = SOLVERBENCH_F64,
                                             .solve = solve,
                                             .accepts = refuse};
  static struct solverbench_plugin plugin = {SOLVERBENCH_PLUGIN_VERSION, 1, &solver, NULL};
  if (has_flaw("version")) plugin.version = 99;
  if (has_flaw("empty")) plugin.count = 0;
  if (has_flaw("name")) solver.name = "a/b";
  if (has_flaw("taken")) solver.name = "lapack_gtsv";
  if (has_flaw("family")) solver.family = 0;
  if (has_flaw("types")) solver.types = 0;
  if (has_flaw("flags")) solver.flags = 1 << 20;
  if (has_flaw("middle")) solver.layout = SOLVERBENCH_MIDDLE;
  if (has_flaw("strides")) solver.flags = SOLVERBENCH_ANY_STRIDES;
  if (has_flaw("solve")) solver.solve = NULL;
  if (has_flaw("crash")) abort();
  return &plugin;
}
