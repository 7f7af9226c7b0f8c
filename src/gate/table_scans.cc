#include "gate/table_scans.h"

#include <algorithm>

#include "base/digest.h"
#include "gate/present.h"
#include "judge/monitors.h"
#include "judge/plain_error.h"
#include "suite/variables.h"

namespace sluice {
namespace {

/// All that tells a table from another if it has neither a name nor a suite file, since its file's name may change
/// from day to day.
std::string digest_of_columns(const Table& table) {
  std::vector<std::string> names;
  for (const Column& column : table.columns()) {
    if (!column.child) names.push_back(quote(fold(column.name)));
  }
  std::ranges::sort(names);
  return stable_digest(join(names, ","));
}

std::set<std::string> variables_in_limits(const Check& check) {
  std::set<std::string> names;
  if (!may_hold_variables(check.spec.arguments)) return names;
  for (const Parameter& parameter : check.rule->all_parameters()) {
    const Node* given = check.spec.arguments.find(parameter.name);
    if (given != nullptr && parameter.role == Parameter::Role::Threshold) names.merge(variables_in(*given));
  }
  return names;
}

std::optional<uint64_t> bytes_of(const PlannedTable& table) {
  if (!table.data || table.data->residence() != Residence::Files) return std::nullopt;
  uint64_t bytes = 0;
  for (const Table::Part& part : table.data->parts()) bytes += part.file->size;
  return bytes;
}

history::Role role_of(const PlannedSuite& suite, const PlannedTable& table) {
  if (!table.spec.selected) return history::Role::LookedIn;
  return reads_only_sources(suite, table) ? history::Role::Checked : history::Role::StandIn;
}

std::set<std::string> tables_checked_on_sources(const PlannedSuite& suite) {
  std::set<std::string> names;
  for (const PlannedTable& table : suite.tables) {
    if (role_of(suite, table) == history::Role::Checked) names.insert(table.spec.name);
  }
  return names;
}

}  // namespace

bool reads_only_sources(const PlannedSuite& suite, const PlannedTable& table) {
  for (const Check& check : table.spec.checks) {
    for (const Measure& measure : check.claim.measures) {
      for (const std::string& other : measure.table_names()) {
        if (suite.tables[table_named(suite.tables, other)].spec.is_stand_in) return false;
      }
    }
  }
  return !table.spec.is_stand_in;
}

history::LineageKey SuiteIdentity::lineage_of(const TableSpec& table) const {
  return {env, key, table.named ? table.name : ""};
}

history::LineageKey SuiteIdentity::lineage_of(const PlannedTable& table) const {
  if (table.spec.named || table.spec.batching || !key.empty() || !table.data) return lineage_of(table.spec);
  return {env, key, digest_of_columns(*table.data)};
}

std::vector<history::TableScan> table_scans(const SuiteIdentity& identity, const PlannedSuite& suite,
                                            const Verdicts& verdicts, const Findings& found,
                                            std::vector<TableResult> tables,
                                            const std::map<std::string, std::vector<std::string>>& masks) {
  const std::set<std::string> checked = tables_checked_on_sources(suite);
  std::vector<history::TableScan> scans;
  for (size_t position = 0; position < tables.size(); ++position) {
    const PlannedTable& planned = suite.tables[position];
    TableResult& result = tables[position];
    const history::LineageKey key = identity.lineage_of(planned);
    history::TableScan scan{
        .key = key,
        .role = role_of(suite, planned),
        .is_of_source = reads_only_sources(suite, planned),
        .is_listed = is_listed(planned, result),
        .masks = {planned.masked_fields, history::MaskedFields::of_table(key.table, masks).of_others},
        .keep_seconds = planned.spec.keep_seconds,
        .bytes = bytes_of(planned),
        .wall_time = occasion_of(planned.spec, suite.now).time,
        .error_without_cells = plain_error(planned, result.error),
        .rows = found.rows[position]};
    if (const std::optional<ScannedBatch>& batch = planned.spec.batch) {
      scan.batch = batch->named.name;
      scan.fingerprint = batch->fingerprint;
      scan.is_absent = batch->is_absent;
    }
    for (size_t i = 0; i < result.checks.size(); ++i) {
      const Check& check = *planned.checks[i].check;
      scan.checks.push_back(
          {.is_listed = is_listed(check, result.checks[i].status, result),
           .observed_count = verdicts[position][i].figures.observed_count,
           .counts_all_rows = check.spec.rule == "row_count" && !check.filter && check.claim.group_by.empty(),
           .variables_in_limits = variables_in_limits(check),
           .snapshots = verdicts[position][i].figures.snapshots});
    }
    for (const std::string& other : found.gates.possible_holders(position)) {
      if (!checked.contains(other)) scan.unchecked_references.insert(other);
    }
    scan.result = std::move(result);
    scans.push_back(std::move(scan));
  }
  return scans;
}

}  // namespace sluice
