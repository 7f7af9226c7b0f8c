#include "history/anomalies.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "history/anomaly_search.h"
#include "history/timeline.h"
#include "result/json.h"
#include "result/scan_number.h"

namespace sluice::history {
namespace {

constexpr std::string_view kSelectAnomalies = R"(
  SELECT id, lineage, is_record, status, assignee, description, check_names, first_scan, last_scan, occurrences, batch
  FROM anomalies)";

enum class Detail { Summary, WithRows };

/// Turns rows of kSelectAnomalies into anomalies, with the messages and the rows of their last scans.
class Describer {
 public:
  Describer(const Database& database, const Reader& reader, const std::vector<Lineage>& known = {})
      : database_(database), reader_(reader) {
    for (const Lineage& lineage : known) lineages_[lineage.id] = lineage;
  }

  const Lineage& lineage_of(const Row& row) {
    const int64_t id = row.number(1);
    if (!lineages_.contains(id)) lineages_[id] = lineage_numbered(database_, id);
    return lineages_[id];
  }

  TrackedAnomaly describe(const Row& row, Detail detail) {
    const Lineage& lineage = lineage_of(row);
    TrackedAnomaly anomaly{.id = row.number(0),
                           .type = row.truth(2) ? Anomaly::Type::Record : Anomaly::Type::Shape,
                           .suite = lineage.key.suite,
                           .env = lineage.key.env,
                           .table = lineage.name,
                           .status = anomaly_status_named(row.text(3)),
                           .assignee = row.text(4),
                           .description = during_scan(row.text(5), row.number(8), row.text(10)),
                           .first_scan = row.number(7),
                           .last_scan = row.number(8),
                           .occurrences = static_cast<uint64_t>(row.number(9)),
                           .batch = row.text(10)};
    const std::vector<Anomaly>& of_scan = anomalies_in(lineage, anomaly.last_scan);
    const auto seen = std::ranges::find(of_scan, anomaly.id, &Anomaly::id);
    if (seen != of_scan.end()) {
      anomaly.failed_checks = seen->failed_checks;
      if (detail == Detail::WithRows) anomaly.source_records = seen->source_records;
      return anomaly;
    }
    for (std::string& name : read_part<std::vector<std::string>>(row.text(6)))
      anomaly.failed_checks.push_back(
          {std::move(name), "the scan that found this was replaced by another of its number"});
    return anomaly;
  }

 private:
  /// Only the last is remembered, since a page is in the order of the scans.
  const std::vector<Anomaly>& anomalies_in(const Lineage& lineage, int64_t scan) {
    static const std::vector<Anomaly> none;
    const std::pair key(lineage.id, scan);
    if (key != last_read_) last_result_ = shared_result(database_, lineage, scan, reader_);
    last_read_ = key;
    return last_result_ && !last_result_->tables.empty() ? last_result_->tables[0].anomalies : none;
  }

  const Database& database_;
  const Reader& reader_;
  std::map<int64_t, Lineage> lineages_;
  std::optional<std::pair<int64_t, int64_t>> last_read_;
  std::shared_ptr<const Result> last_result_;
};

/// Rows of kSelectAnomalies, in the same order.
std::vector<Row> rows_numbered(const Database& database, const std::vector<int64_t>& ids) {
  if (ids.empty()) return {};
  std::map<int64_t, Row> by_id;
  for (const Row& row : database(format("{} WHERE id IN ({})", kSelectAnomalies, sql_list(ids))))
    by_id[row.number(0)] = row;
  std::vector<Row> rows;
  for (const int64_t id : ids) {
    if (!by_id.contains(id)) refuse_unknown_anomaly(database, id);
    rows.push_back(by_id[id]);
  }
  return rows;
}

/// For someone who may have forgotten `--env`. Empty if no env has any.
std::string open_in_envs(const Database& database, const Scope& scope) {
  std::vector<std::string> envs;
  for (const Row& row : database(R"(
      SELECT DISTINCT env FROM anomaly_groups JOIN lineages ON id = lineage
      WHERE status IN ('active', 'acknowledged') AND env <> '' AND (?1 = 0 OR suite = ?2) ORDER BY env)",
                                 scope.suite.has_value(), scope.suite.value_or(""))) {
    envs.push_back(quote(row.text(0)));
  }
  return envs.empty() ? "" : format("this is of runs with no --env; there are open anomalies in {}", join_words(envs));
}

/// Why there is nothing to list, if that may be a slip in typing.
std::string doubt_about(const Database& database, const Scope& scope) {
  std::vector<std::string> tables;
  for (const Lineage& lineage : lineages_of_suites(database, scope)) {
    if (!lineage.name.empty()) tables.push_back(lineage.name);
  }
  if (!tables.empty())
    return format("no table named {} has been scanned{}", quote(scope.table), did_you_mean(scope.table, tables));
  return format("nothing{} has been scanned {}", scope.suite ? " of this suite" : "",
                scope.env.empty() ? "with no --env" : "in the env " + quote(scope.env));
}

}  // namespace

AnomalyPage anomalies_of(const Database& database, const std::vector<Lineage>& lineages, const AnomalyQuery& query,
                         const Reader& reader) {
  const Owners owners = query.owner.empty() ? Owners() : Owners(database, lineages, reader);
  const FoundAnomalies found = find_anomalies(database, lineages, query, owners);
  AnomalyPage page{.total = found.total};
  if (!query.owner.empty() && std::ranges::count(owners.names(), query.owner) == 0) {
    page.warning = format("no table or check had the owner {} when it was last scanned{}", quote(query.owner),
                          did_you_mean(query.owner, owners.names()));
  }
  Describer describer(database, reader, lineages);
  for (const Row& row : rows_numbered(database, found.ids))
    page.items.push_back(describer.describe(row, Detail::Summary));
  return page;
}

AnomalyPage list_anomalies(const Database& database, const Scope& scope, const AnomalyQuery& query,
                           const Reader& reader) {
  const std::vector<Lineage> lineages = lineages_of_tables(database, scope);
  AnomalyPage page = anomalies_of(database, lineages, query, reader);
  if (std::ranges::all_of(lineages, &std::string::empty, &Lineage::name)) page.warning = doubt_about(database, scope);
  if (page.total == 0 && page.warning.empty() && scope.env.empty()) page.warning = open_in_envs(database, scope);
  return page;
}

std::vector<TrackedAnomaly> anomalies_numbered(const Database& database, const std::vector<int64_t>& ids,
                                               const Scope& scope, const Reader& reader) {
  Describer describer(database, reader);
  std::vector<TrackedAnomaly> anomalies;
  for (const Row& row : rows_numbered(database, ids)) {
    const int64_t id = row.number(0);
    const Lineage& lineage = describer.lineage_of(row);
    if (!scope.has_suite_of(lineage)) fail("anomaly {} is of another suite, {}", id, lineage.key.suite);
    if (!scope.table.empty() && scope.table != lineage.name)
      fail("anomaly {} is of another table, {}", id, lineage.name);
    anomalies.push_back(describer.describe(row, Detail::WithRows));
  }
  return anomalies;
}

std::vector<TrackedAnomaly> change_anomalies(const Database& database, std::vector<int64_t> ids, const Scope& scope,
                                             const Reader& reader, const std::function<void(int64_t)>& change) {
  std::set<int64_t> seen;
  std::erase_if(ids, [&](int64_t id) { return !seen.insert(id).second; });
  for (const int64_t id : ids) change(id);
  std::vector<TrackedAnomaly> changed = anomalies_numbered(database, ids, scope, reader);
  for (TrackedAnomaly& anomaly : changed) anomaly.source_records.clear();
  return changed;
}

}  // namespace sluice::history
