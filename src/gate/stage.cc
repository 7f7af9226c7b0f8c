#include "gate/stage.h"

#include <algorithm>

#include "gate/aftermath.h"
#include "publish/existing.h"
#include "report/format.h"
#include "store/store.h"

namespace sluice {
namespace {

std::string dry_run_note(const PlannedTable& table, uint64_t published, uint64_t quarantined,
                         const std::vector<std::string>& masked, const Resources& resources) {
  const Place publish(table.spec.publish, masked);
  std::string note = format("without the dry run, {} would go to {}", grouped(published, "row"), publish.name);
  if (is_taken(publish)) note += ", replacing " + describe_existing(publish);
  if (table.spec.quarantine.empty()) return note;
  const Place quarantine(table.spec.quarantine, masked);
  note += format(", and {} to {}", grouped(quarantined), quarantine.name);
  if (!is_taken(quarantine)) return note;
  const HeldBefore held = held_before(quarantine, table, resources);
  if (held.is_kept) return format("{}, moving {} to {}/", note, held.description, kEarlierFolder);
  return format("{}, replacing {}", note, held.description);
}

/// It is stored, so it names no path that a later mask would have to hide.
std::string unpublished_note(uint64_t published, uint64_t quarantined) {
  const std::string note =
      format("nothing was written, since the service runs without --publish; with it, {} would be published",
             grouped(published, "row"));
  return quarantined == 0 ? note : format("{}, and {} set aside", note, grouped(quarantined));
}

/// What a real run finds out by trying.
void require_could_be_staged(const std::string& path, const std::vector<std::string>& masked) {
  if (path.empty()) return;
  const Place place(path, masked);
  store_of(place).require_could_stage(place);
}

bool could_not_run(const Result& found) { return !found.errors().empty(); }

void stage_failed_rows(const StagingInput& input, Outputs& outputs, std::vector<std::string>& warnings) {
  const Place& place = *input.plan.failed_rows;
  const bool all_were_read = std::ranges::all_of(input.found.tables, &std::string::empty, &TableResult::error);
  const bool must_spare_it = could_not_run(input.found) && holds_other_than_failed_rows(place);
  if (all_were_read && !must_spare_it) {
    outputs.stage_failed_rows(input.measured.failed_rows());
  } else if (const std::optional<std::string> remark = clear_failed_rows(place)) {
    warnings.push_back(*remark);
  }
}

Staging::OfTable stage_table(const StagingInput& input, size_t position, Outputs& outputs) {
  const PlannedTable& table = input.measured.suite.tables[position];
  const SetAside& set_aside = input.quarantine.tables[position];
  const uint64_t published = set_aside.rows_left;
  const uint64_t quarantined = input.found.tables[position].rows - published;
  const bool publishes = !table.spec.publish.empty();
  if (input.options.dry_run) {
    if (!publishes) return {};
    require_could_be_staged(table.spec.publish, input.plan.masked);
    require_could_be_staged(table.spec.quarantine, input.plan.masked);
    return {.note = dry_run_note(table, published, quarantined, input.plan.masked, input.resources)};
  }
  if (publishes && !input.terms.publishes) return {.note = unpublished_note(published, quarantined)};
  // A caller that splits gets no rows from a run in which something could not run.
  const bool is_split_by_caller =
      input.request.split && table.spec.is_held_by_caller() && input.found.errors_are_explained();
  if (!publishes && !is_split_by_caller) return {};
  if (publishes) outputs.stage_table(position, set_aside.rows, published, quarantined);
  return {.published_rows = published, .quarantined_rows = quarantined};
}

}  // namespace

Staging stage_outputs(const StagingInput& input, Outputs& outputs, std::vector<std::string>& warnings) {
  const bool writes_tables = input.terms.publishes && !input.options.dry_run;
  for (std::string& warning : outputs.clear_up(writes_tables)) warnings.push_back(std::move(warning));
  if (could_not_run(input.found)) {
    for (const Place& place : outputs.spare_foreign_reports()) warnings.push_back(left_alone(place));
  }
  if (input.plan.failed_rows) stage_failed_rows(input, outputs, warnings);

  Staging staging;
  staging.tables.resize(input.found.tables.size());
  for (const size_t table : input.gates.open_tables()) staging.tables[table] = stage_table(input, table, outputs);
  staging.written = outputs.prepare();
  return staging;
}

}  // namespace sluice
