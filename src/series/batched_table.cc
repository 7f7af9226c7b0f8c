#include "series/batched_table.h"

#include <algorithm>

#include "connect/open.h"
#include "gate/provenance.h"
#include "plan/planner.h"
#include "series/list_batches.h"
#include "suite/settings.h"
#include "suite/table_checks.h"
#include "suite/table_keys.h"
#include "suite/variables.h"

namespace sluice {
namespace {

Batching batching_of_entry(const TableEntry& entry, const Node& root) {
  require_fit_for_batches(entry.keys, root);
  return read_batching(*entry.keys.find(kBatchKey));
}

/// A table that takes its name from its files must have the same one for each batch.
std::string name_for_all_batches(const TableSpec& table, const std::string& mention) {
  std::string location = table.options.table;
  if (location.empty() && !table.where.locations.empty()) location = table.where.locations[0];
  if (table.named || location.find(mention) == std::string::npos) return table.name;
  for (const char* mark : {"_", "-", "."}) replace_all(location, mark + mention, mention);
  for (const char* mark : {"_", "-"}) replace_all(location, mention + mark, mention);
  replace_all(location, "/" + mention, "/*");
  if (location.starts_with(mention)) location.insert(0, "*");
  replace_all(location, mention, "");
  return stem_of(location);
}

}  // namespace

BatchedTable::BatchedTable(const SeriesRequest& run, const BatchLedger& ledger, TableEntry entry)
    : run_(run), ledger_(ledger), entry_(std::move(entry)), batching_(batching_of_entry(entry_, run.suite.root())) {
  spec_ = spec_of(batching_.mention());
  spec_.name = name_for_all_batches(spec_, batching_.mention());
  const auto masks = masks_if_readable(run.suite.root(), run.variables_with(batching_.variable, batching_.mention()));
  masked_ = history::MaskedFields::of_table(spec_.named ? spec_.name : "", masks)
                .with({.own = spec_.masked})
                .with({.own = run.options.mask})
                .own;
  require_batches_to_be_no_secret();
}

Variables BatchedTable::variables_for(const std::string& batch) const {
  return variables_of_suite(run_.suite.root(), run_.variables_with(batching_.variable, batch));
}

TableSpec BatchedTable::spec_of(const std::string& batch) const {
  Options options = run_.options;
  options.settings.erase("publish");
  options.settings.erase("quarantine");
  // Whether given data may be published is for its scan to say.
  options.dry_run = true;
  const Variables variables = variables_for(batch);
  return read_table_keys(entry_, run_.suite.folder(), options, variables);
}

void BatchedTable::require_batches_to_be_no_secret() const {
  const auto hides_it = [&](const std::string& path) {
    return path.find(batching_.mention()) != std::string::npos &&
           shown_location(path, masked_).find(batching_.mention()) == std::string::npos;
  };
  const bool is_masked =
      is_by_column() ? Masks(masked_).touches(batching_.column) : std::ranges::any_of(spec_.where.locations, hides_it);
  if (is_masked || hides_it(spec_.publish) || hides_it(spec_.quarantine))
    entry_.keys.find(kBatchKey)->fail(
        "reports and the history name each batch, so a masked field cannot tell the batches apart");
}

std::vector<Cadence> BatchedTable::cadences() const {
  const Variables variables = variables_for(batching_.mention());
  const CheckList checks(entry_, {}, variables);
  std::vector<Cadence> cadences;
  for (size_t i = 0; i < checks.size(); ++i) {
    if (checks.rule_at(i) == kExpectEvery) cadences.push_back(checks.build(i, {}, masked_).claim.cadence.value());
  }
  return cadences;
}

std::string BatchedTable::reading_options() const {
  const Variables variables = variables_for(batching_.mention());
  std::string text;
  for (Node key : entry_.keys.children) {
    if (key.key == "checks" || find_setting(key).group != Setting::Reading) continue;
    expand_variables(key, variables, SqlReader::Postgres);
    text += format("{}: {}\n", key.key, flow_yaml(key));
  }
  for (const auto& [key, value] : run_.options.settings) {
    if (key != "publish" && key != "quarantine") text += format("--{} {}\n", key, quote(value));
  }
  return text;
}

bool BatchedTable::is_followed() const { return !spec_.is_stand_in && !run_.options.settings.contains("publish"); }

bool BatchedTable::can_be_listed() const {
  if (is_by_column()) return true;
  const auto holds_it = [&](const std::string& location) {
    return location.find(batching_.mention()) != std::string::npos;
  };
  return !entry_.data && std::ranges::any_of(spec_.where.locations, holds_it) &&
         !is_database(spec_.where, spec_.options);
}

const std::vector<FoundBatch>& BatchedTable::find_batches(const std::function<bool(const std::string&)>& is_wanted) {
  if (found_) return *found_;
  if (is_by_column()) {
    split_by_column(is_wanted);
    return found_.emplace(periods_->found());
  }
  return found_.emplace(can_be_listed() ? list_batches(spec_.where, batching_.mention(), masked_)
                                        : std::vector<FoundBatch>());
}

LoadedSuite BatchedTable::load_with_checks() const {
  const bool has_one = found_ && !found_->empty() && !is_by_column();
  const std::string any_batch = has_one ? found_->back().named.name : batch_of_period(0, batching_.period).name;
  return load_some_tables(run_.suite, run_.data, run_.options, run_.variables_with(batching_.variable, any_batch),
                          {entry_.name});
}

std::set<std::string> BatchedTable::tables_looked_in() const {
  std::set<std::string> names;
  try {
    for (const TableSpec& table : load_with_checks().tables) {
      if (!table.selected) names.insert(table.name);
    }
  } catch (const Error&) {
    // Its scans will say what is wrong.
    return {};
  }
  return names;
}

void BatchedTable::split_by_column(const std::function<bool(const std::string&)>& is_wanted) {
  // The checks say how the table is to be opened.
  LoadedSuite loaded = load_with_checks();
  std::vector<PlannedTable> tables;
  for (TableSpec& spec : loaded.tables) tables.push_back({std::move(spec)});
  PlannedTable& own = *std::ranges::find(tables, true, [](const PlannedTable& table) { return table.spec.selected; });
  own.masked_fields = masked_;
  const Planning planning{.resources = run_.context.resources, .now = run_.context.now, .every_column = true};
  OpenRequest open_request = open_request_for(own, tables, planning);
  open_request.any_mask |= loaded.has_masks;
  open_request.fields.push_back(batching_.column);
  const Periods::Secrecy secrecy{masked_, masked_.empty() ? "" : ledger_.secret()};
  periods_ = std::make_unique<Periods>(open_table(own.spec, open_request), own.spec, secrecy, is_wanted, run_.context);
}

bool BatchedTable::can_name(const std::string& batch) const {
  const std::optional<int64_t> start = batch_named(batch).start;
  if (!start) return batch == kUndatedBatch;
  return batch_of_period(start_of_period(*start, batching_.period), batching_.period).name == batch;
}

void BatchedTable::expect_to_open(const std::set<std::string>& batches) {
  if (periods_) periods_->keep(batches);
}

TableOpener BatchedTable::opener_of(const std::string& batch) const {
  if (!periods_) return nullptr;
  return [periods = periods_.get(), batch](const OpenRequest&) { return periods->table_of(batch); };
}

std::vector<FoundBatch> BatchedTable::batches_at(const std::string& destination) const {
  if (destination.empty() || is_url(destination)) return {};
  return list_batches({{destination}}, batching_.mention(), masked_);
}

bool has_batches(const TableEntry& table) { return table.keys.find(kBatchKey) != nullptr; }

TableLocation location_of_output(const std::string& path, const TableSpec& table) {
  // The folders that lead to the suite give no columns.
  const std::string& base = table.where.base;
  if (!base.empty() && path.starts_with(base)) return {{path.substr(base.size())}, base};
  return {{path}};
}

}  // namespace sluice
