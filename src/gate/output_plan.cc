#include "gate/output_plan.h"

#include <algorithm>
#include <set>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "publish/existing.h"
#include "publish/failed_rows.h"
#include "publish/held.h"
#include "publish/safety.h"
#include "report/format.h"
#include "store/folder_walk.h"

namespace sluice {
namespace {

bool has_outputs(const PlannedSuite& suite, const Options& options) {
  const auto publishes = [](const PlannedTable& table) { return !table.spec.publish.empty(); };
  return !options.reports.empty() || !options.failed_rows.empty() || std::ranges::any_of(suite.tables, publishes);
}

bool is_of(const NamedPaths::TableDestination& destination, const PlannedTable& table) {
  return destination.table.empty() || destination.table == table.spec.name;
}

/// Whether the table goes where the suite says, rather than somewhere that was given in its place.
bool publishes_as_named(const PlannedTable& table, const NamedPaths& named) {
  return !table.spec.publish.empty() && std::ranges::any_of(named.destinations, [&](const auto& destination) {
    return !destination.given && !destination.is_quarantine && is_of(destination, table) &&
           real_place(destination.path) == real_place(table.spec.publish);
  });
}

/// Whether the source names what this run publishes, as the next stage of a pipeline does.
bool is_next_stage(const TableLocation& source, const PlannedSuite& suite, const NamedPaths& named) {
  const auto is_published = [&](const std::string& location) {
    const std::filesystem::path path = real_place(location.starts_with('/') ? location : source.base + location);
    return std::ranges::any_of(suite.tables, [&](const PlannedTable& table) {
      return !table.spec.publish.empty() && lies_within(path, real_place(table.spec.publish)) &&
             publishes_as_named(table, named);
    });
  };
  return std::ranges::all_of(source.locations, is_published);
}

OutputGuard guard_of(const PlannedSuite& suite, const NamedPaths& named, const std::vector<std::string>& other_inputs) {
  OutputGuard guard;
  for (const std::string& path : other_inputs) guard.protect_file(path);
  for (const PlannedTable& table : suite.tables) guard.protect_table(table);
  for (const NamedPaths::TableSource& source : named.sources) {
    const auto reads_it = [&](const PlannedTable& table) {
      return table.spec.where.locations == source.where.locations && table.spec.where.base == source.where.base;
    };
    const bool is_read = source.given || std::ranges::any_of(suite.tables, reads_it);
    if (!is_read && !is_next_stage(source.where, suite, named)) guard.protect_source(source.where);
  }
  return guard;
}

/// Keeps outputs off held rows, and off the suite's destinations, whether or not this run writes to those.
class DestinationGuard {
 public:
  explicit DestinationGuard(const NamedPaths& named) {
    for (const NamedPaths::TableDestination& destination : named.destinations) {
      if (!destination.given) destinations_.emplace_back(&destination, real_place(destination.path));
    }
  }

  /// `table` is the one that is published there, or null for a report or failed rows.
  void require_free(const Place& output, const PlannedTable* table = nullptr) const {
    for (const auto& [destination, path] : destinations_) {
      const bool is_its_own = table != nullptr && !destination->is_quarantine && is_of(*destination, *table);
      if (!is_its_own) require_apart(output, *destination, path);
    }
    if (holds_held_rows(output))
      fail("cannot write {}: quarantined rows are held there; move them away, or choose another path", output.name);
  }

  /// One quarantine may follow another, since it keeps what it finds.
  void require_free_for_quarantine(const Place& output) const {
    for (const auto& [destination, path] : destinations_) {
      if (!destination->is_quarantine) require_apart(output, *destination, path);
    }
  }

 private:
  static void require_apart(const Place& output, const NamedPaths::TableDestination& destination,
                            const std::filesystem::path& path) {
    if (!lies_within(output.target, path) && !lies_within(path, output.target)) return;
    fail("cannot write {}: the `{}` path of {} is at, in or around it", output.name,
         destination.is_quarantine ? "quarantine" : "publish",
         destination.table.empty() ? "the suite" : destination.table);
  }

  std::vector<std::pair<const NamedPaths::TableDestination*, std::filesystem::path>> destinations_;
};

void require_off_destinations(const OutputPlan& plan, const PlannedSuite& suite, const NamedPaths& named) {
  const DestinationGuard guard(named);
  for (const Place& report : plan.reports) guard.require_free(report);
  if (plan.failed_rows) guard.require_free(*plan.failed_rows);
  for (const PlannedTable& table : suite.tables) {
    if (table.spec.publish.empty()) continue;
    guard.require_free(Place(table.spec.publish, plan.masked), &table);
    if (!table.spec.quarantine.empty()) guard.require_free_for_quarantine(Place(table.spec.quarantine, plan.masked));
  }
}

/// Runs a test of the path, and names the place in its error as masks allow.
template <typename Test>
void require_name(const Place& place, const std::string& path, Test test) {
  try {
    test(path);
  } catch (const Error& error) {
    fail("cannot write {}: {}", place.name, error.what());
  }
}

void admit(OutputGuard& guard, const Place& place, const std::vector<std::string>& inside = {}) {
  guard.require_safe(place, inside);
  guard.reserve(place);
}

void admit_file(OutputGuard& guard, const Place& place) {
  if (std::error_code ignored; std::filesystem::is_directory(place.target, ignored))
    fail("cannot write {}: it is a folder", place.name);
  admit(guard, place);
}

/// Held rows may have to move to `_earlier/`. Tables can share that, so only a name in it is reserved.
void admit_earlier(OutputGuard& guard, const Destination& quarantine) {
  Place earlier = quarantine.place;
  earlier.name = format("_earlier/ beside {}", quarantine.place.name);
  earlier.target = resolved(earlier_path(quarantine.place), earlier.name);
  admit(guard, earlier, quarantine.layout.names);
}

std::string_view kind_of_unpublishable(const Table& table) {
  switch (table.residence()) {
    case Residence::Files:
      return "XLSX";
    case Residence::Memory:
    case Residence::Engine:
      return "data in memory (use `split`)";
    case Residence::Database:
      return "a database";
  }
  unreachable();
}

[[noreturn]] void fail_not_publishable(const PlannedTable& table) {
  fail("cannot publish {}: Sluice publishes CSV, JSON, Parquet and Arrow files, not {}; a dry run can check it",
       table.spec.name, kind_of_unpublishable(*table.data));
}

/// Nothing if there is no such path, or if the rows are in no file that could go there.
std::optional<Destination> admit_destination(const PlannedTable& table, const std::string& path,
                                             const std::vector<std::string>& fields,
                                             const std::vector<std::string>& masked, OutputGuard& guard) {
  if (path.empty()) return std::nullopt;
  const Place place(path, masked);
  if (!is_publishable(table)) {
    admit(guard, place);
    return std::nullopt;
  }
  Destination destination{path, place, OutputLayout(table, path, fields)};
  admit(guard, place, destination.layout.names);
  require_writable(table, destination);
  return destination;
}

OutputPlan::OfTable plan_table(const PlannedTable& table, std::vector<std::string> fields,
                               const std::vector<std::string>& masked, OutputGuard& guard) {
  OutputPlan::OfTable planned{.fields = std::move(fields)};
  planned.publish = admit_destination(table, table.spec.publish, planned.fields, masked, guard);
  planned.quarantine = admit_destination(table, table.spec.quarantine, planned.fields, masked, guard);
  if (planned.quarantine) admit_earlier(guard, *planned.quarantine);
  if (planned.publish && !planned.publish->layout.lost_field.empty()) {
    fail(
        "cannot publish {} as the file {}: the suite needs {}, which only a partition folder gives; publish to a "
        "folder, or to a path that has the same partition",
        table.spec.name, planned.publish->place.name, quote(planned.publish->layout.lost_field));
  }
  return planned;
}

}  // namespace

OutputPlan::OutputPlan(const PlannedSuite& suite, const Options& options, const NamedPaths& named,
                       const std::vector<std::string>& other_inputs)
    : masked(options.mask), tables(suite.tables.size()) {
  if (!has_outputs(suite, options)) return;
  std::set<std::string> of_tables;
  for (const PlannedTable& table : suite.tables)
    of_tables.insert(table.masked_fields.begin(), table.masked_fields.end());
  masked.insert(masked.end(), of_tables.begin(), of_tables.end());

  OutputGuard guard = guard_of(suite, named, other_inputs);
  for (const std::string& path : options.reports) {
    reports.emplace_back(path, masked);
    require_name(reports.back(), path, report_format);
    admit_file(guard, reports.back());
  }
  if (!options.failed_rows.empty()) {
    failed_rows.emplace(options.failed_rows, masked);
    require_name(*failed_rows, options.failed_rows, require_failed_rows_format);
    admit_file(guard, *failed_rows);
    std::ranges::for_each(suite.tables, require_collectable);
  }
  for (size_t i = 0; i < tables.size(); ++i) {
    const PlannedTable& table = suite.tables[i];
    if (table.spec.publish.empty()) continue;
    tables[i] = plan_table(table, needed_fields(table, suite, options.mask), masked, guard);
    if (table.data && !is_publishable(table) && !options.dry_run) fail_not_publishable(table);
  }
  require_off_destinations(*this, suite, named);
}

}  // namespace sluice
