// The keys of a report. Stored reports must keep opening, so a field added here is optional.
#pragma once

#include "reports/json.hpp"
#include "reports/report.hpp"

namespace solverbench {

void fields(Is<Shape> auto& shape, auto& field) {
  field("n", shape.n);
  field("batch", shape.batch);
  field("rhs", shape.rhs);
}

void fields(Is<Timing> auto& timing, auto& field) {
  const Nanoseconds median = timing.median_ns();
  field("median_ns", median);
  field("samples_ns", timing.samples_ns);
  field("clock", timing.clock);
  field("disturbed", timing.disturbed, UnlessDefault{});
  field("deferred_ns", timing.deferred_ns, UnlessDefault{});
}

void fields(Is<Boundary> auto& boundary, auto& field) {
  field("dimension", boundary.dimension);
  field("fails_from", boundary.fails_from);
  field("reason", boundary.reason);
  field("reproduce", boundary.reproduce);
}

void fields(Is<ChosenOptions> auto& options, auto& field) {
  const auto add = [&]<class Member>(const OptionRow& row, Member& value) {
    // A report has these two as a case's name does.
    const auto as_stored = [&](auto stored, [[maybe_unused]] auto read) {
      field(row.name, stored, UnlessDefault{});
      if constexpr (!std::is_const_v<Member>) value = read(stored);
    };
    if constexpr (Is<Member, std::optional<Extents>>) {
      as_stored(value ? extents_text(*value) : "", extents_from);
    } else if constexpr (Is<Member, std::optional<bool>>) {
      as_stored(value.value_or(false) ? 1 : 0,
                [](int number) { return number != 0 ? std::optional(true) : std::nullopt; });
    } else {
      field(row.name, value, UnlessDefault{});
    }
  };
  for_each_option(add, options);
}

void fields(Is<Traits> auto& traits, auto& field) {
  field("dominant", traits.dominant, UnlessDefault{});
  field("clearly_dominant", traits.clearly_dominant, UnlessDefault{});
  field("full_diagonal", traits.full_diagonal, UnlessDefault{});
  field("hermitian", traits.hermitian, UnlessDefault{});
  field("nearly_hermitian", traits.nearly_hermitian, UnlessDefault{});
  field("diagonal", traits.diagonal, UnlessDefault{});
  field("tiny_diagonal", traits.tiny_diagonal, UnlessDefault{});
  field("tiny_subdiagonal", traits.tiny_subdiagonal, UnlessDefault{});
  field("extreme_scale", traits.extreme_scale, UnlessDefault{});
  field("uneven_rows", traits.uneven_rows, UnlessDefault{});
  field("negated", traits.negated, UnlessDefault{});
  field("largest_entry", traits.largest_entry);
  field("entries", traits.entries, UnlessDefault{});
}

void fields(Is<Place> auto& place, auto& field) {
  field("row", place.row);
  field("column", place.column);
}

void fields(Is<Diagnosis> auto& diagnosis, auto& field) {
  field("cause", diagnosis.cause);
  field("detail", diagnosis.detail, UnlessDefault{});
  field("index", diagnosis.index, UnlessDefault{});
  field("column", diagnosis.column, UnlessDefault{});
  field("array", diagnosis.array, UnlessDefault{});
  field("factor", diagnosis.factor, UnlessDefault{});
  field("inconsistent", diagnosis.is_inconsistent, UnlessDefault{});
}

void fields(Is<Facts> auto& facts, auto& field) {
  field("round", facts.round, UnlessDefault{});
  field("place", facts.place, UnlessDefault{});
  field("value", facts.value, UnlessDefault{});
  field("limit", facts.limit, UnlessDefault{});
  field("perturbed_pivots", facts.perturbed_pivots, UnlessDefault{});
  field("message", facts.message, UnlessDefault{});
  field("remark", facts.remark, UnlessDefault{});
}

void fields(Is<Result> auto& result, auto& field) {
  field("status", result.verdict.status);
  field("symptom", result.verdict.symptom, UnlessDefault{});
  std::optional<Cause> cause = result.verdict.cause();
  field("cause", cause);
  field("diagnosis", result.verdict.diagnosis, UnlessDefault{});
  // The first release stored the cause alone.
  if constexpr (!std::is_const_v<std::remove_reference_t<decltype(result)>>) {
    if (cause && !result.verdict.diagnosis) result.verdict.diagnosis = {*cause};
  }
  field("facts", result.verdict.facts, UnlessDefault{});
  field("traits", result.traits, UnlessDefault{});
  field("cautions", result.cautions, Added{});
  field("boundary", result.boundary);
  field("residual_ratio", result.verdict.residual_ratio);
  field("forward_error", result.verdict.forward_error);
  field("rounding_error", result.rounding_error, UnlessDefault{});
  field("condition", result.verdict.condition);
  field("reference", result.verdict.reference);
  field("singularity", result.verdict.singularity);
  field("iterations", result.verdict.iterations);
  field("one_of_many", result.verdict.one_of_many, UnlessDefault{});
  field("listed_fault", result.verdict.listed_fault);
  field("lacks_dominance", result.lacks_dominance, UnlessDefault{});
  field("repeatable", result.repeatable);
  field("recurs", result.recurs);
  field("intermittent", result.intermittent, UnlessDefault{});
  field("floor_ns", result.floor_ns);
  field("least_bytes", result.least_bytes);
  field("workspace_bytes", result.workspace_bytes);
  field("gpu_clock_mhz", result.gpu_clock_mhz, UnlessDefault{});
  field("phases", result.phases);
}

void fields(Is<Call> auto& call, auto& field) {
  field("routine", call.routine);
  field("format", call.format);
  field("example", call.example);
  field("options", call.options, UnlessDefault{});
}

void fields(Is<Record> auto& record, auto& field) {
  field("name", record.name);
  field("problem", record.problem);
  field("family", record.family);
  field("problem_family", record.problem_family);
  field("solver", record.solver);
  const std::string label = record.solver_label();
  field("solver_label", label);
  field("library", record.library, Added{});
  field("call", record.call, UnlessDefault{});
  field("users_options", record.has_users_options, UnlessDefault{});
  field("type", record.type);
  field("matrix", record.matrix);
  field("from_file", record.from_file, UnlessDefault{});
  field("unplanned", record.unplanned, UnlessDefault{});
  fields(record.shape, field);
  field("options", record.options, Added{});
  field("layout", record.layout);
  field("device", record.device);
  field("one_core", record.one_core, UnlessDefault{});
  field("pivots", record.pivots);
  field("matrix_repeated", record.matrix_repeated);
  field("transposed", record.transposed, Added{});
  field("tolerance", record.tolerance);
  fields(record.result, field);
  field("reason", record.reason);
  field("notes", record.notes, Added{});
  field("reproduce", record.reproduce);
}

void fields(Is<CpuCache> auto& cache, auto& field) {
  field("type", cache.type);
  field("level", cache.level);
  field("size", cache.size);
  field("num_sharing", cache.num_sharing);
}

void fields(Is<Gpu> auto& gpu, auto& field) {
  field("name", gpu.name);
  field("compute_capability", gpu.compute_capability);
  field("driver", gpu.driver);
  field("memory_bytes", gpu.memory_bytes);
  field("free_bytes", gpu.free_bytes);
  field("copy_gb_per_s", gpu.copy_gb_per_s);
  field("number", gpu.number);
  field("clock_mhz", gpu.clock_mhz);
  field("memory_clock_mhz", gpu.memory_clock_mhz);
}

void fields(Is<Machine> auto& machine, auto& field) {
  field("host_name", machine.host_name);
  field("num_cpus", machine.num_cpus);
  field("mhz_per_cpu", machine.mhz_per_cpu);
  field("cpu_scaling_enabled", machine.cpu_scaling_enabled);
  field("caches", machine.caches);
  field("load_avg", machine.load_avg);
  field("cpu_name", machine.cpu_name);
  field("threads", machine.threads);
  field("host_free_bytes", machine.free_bytes);
  field("host_copy_gb_per_s", machine.copy_gb_per_s);
  field("gpu", machine.gpu);
  field("no_gpu_reason", machine.no_gpu_reason);
  field("versions", machine.versions);
}

void fields(Is<TaskNumbering> auto& numbering, auto& field) {
  field("first", numbering.first);
  field("step", numbering.step);
}

void fields(Is<Context> auto& context, auto& field) {
  field("date", context.date);
  field("executable", context.executable);
  field("library_build_type", context.library_build_type);
  field("commit", context.commit);
  field("label", context.label);
  field("command", context.command);
  field("seed", context.seed);
  field("cache", context.cache);
  field("complete", context.complete);
  field("plan", context.plan);
  field("shard", context.shard);
  field("shards", context.shards);
  field("array", context.array, UnlessDefault{});
  field("ranks_on_node", context.ranks_on_node, UnlessDefault{});
  field("digests", context.digests, UnlessDefault{});
  field("notes", context.notes, UnlessDefault{});
  fields(context.machine, field);
}

}  // namespace solverbench
