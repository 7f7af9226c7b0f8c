#include "history/anomalies.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "history/timeline.h"
#include "result/json.h"
#include "result/scan_number.h"

namespace sluice::history {
namespace {

constexpr int64_t kLongestPage = 10'000;

constexpr std::string_view kSelect = R"(
  SELECT id, lineage, is_record, status, assignee, description, check_names, first_scan, last_scan, occurrences
  FROM anomalies)";

/// Turns rows of kSelect into anomalies, with the messages and the rows of their last scans.
class Describer {
 public:
  Describer(const Database& database, const Reader& reader) : database_(database), reader_(reader) {}

  const Lineage& lineage_of(const Row& row) {
    const int64_t id = row.number(1);
    if (!lineages_.contains(id)) lineages_[id] = lineage_numbered(database_, id);
    return lineages_[id];
  }

  TrackedAnomaly describe(const Row& row) {
    const Lineage& lineage = lineage_of(row);
    TrackedAnomaly anomaly{.id = row.number(0),
                           .type = row.truth(2) ? Anomaly::Type::Record : Anomaly::Type::Shape,
                           .suite = lineage.key.suite,
                           .env = lineage.key.env,
                           .table = lineage.name,
                           .status = anomaly_status_named(row.text(3)),
                           .assignee = row.text(4),
                           .description = during_scan(row.text(5), row.number(8)),
                           .first_scan = row.number(7),
                           .last_scan = row.number(8),
                           .occurrences = static_cast<uint64_t>(row.number(9))};
    const std::vector<Anomaly>& of_scan = anomalies_in(lineage, anomaly.last_scan);
    const auto seen = std::ranges::find(of_scan, anomaly.id, &Anomaly::id);
    if (seen != of_scan.end()) {
      anomaly.failed_checks = seen->failed_checks;
      anomaly.source_records = seen->source_records;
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
    const std::pair key(lineage.id, scan);
    if (key == last_read_) return last_anomalies_;
    std::optional<Result> result = stored_result(database_, lineage, scan, reader_);
    last_anomalies_.clear();
    if (result && !result->tables.empty()) last_anomalies_ = std::move(result->tables[0].anomalies);
    last_read_ = key;
    return last_anomalies_;
  }

  const Database& database_;
  const Reader& reader_;
  std::map<int64_t, Lineage> lineages_;
  std::pair<int64_t, int64_t> last_read_;
  std::vector<Anomaly> last_anomalies_;
};

/// An anomaly's place in the list.
struct Rank {
  int64_t last_scan = 0;
  int64_t id = 0;

  bool operator<(const Rank& other) const {
    return last_scan != other.last_scan ? last_scan > other.last_scan : id < other.id;
  }
};

/// Merges the anomalies of one table and one status into the first `most` of the list.
void merge_into(std::vector<Rank>& first, const Database& database, int64_t lineage, const std::string& status,
                int64_t most) {
  const int64_t oldest_wanted = std::ssize(first) == most ? first.back().last_scan : 0;
  const auto merged = std::ssize(first);
  for (const Row& row : database(R"(
      SELECT last_scan, id FROM anomalies WHERE lineage = ?1 AND status = ?2 AND last_scan >= ?3
      ORDER BY last_scan DESC, id LIMIT ?4)",
                                 lineage, status, oldest_wanted, most)) {
    first.push_back({row.number(0), row.number(1)});
  }
  std::inplace_merge(first.begin(), first.begin() + merged, first.end());
  if (std::ssize(first) > most) first.resize(most);
}

bool is_wanted(const AnomalyQuery& query, const std::string& status) {
  return query.statuses.empty() || std::ranges::count(query.statuses, anomaly_status_named(status)) > 0;
}

/// Rows of kSelect, in the same order.
std::vector<Row> rows_numbered(const Database& database, const std::vector<int64_t>& ids) {
  if (ids.empty()) return {};
  std::vector<std::string> numbers;
  for (const int64_t id : ids) numbers.push_back(std::to_string(id));
  std::map<int64_t, Row> by_id;
  for (const Row& row : database(format("{} WHERE id IN ({})", kSelect, join(numbers, ","))))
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
      SELECT DISTINCT env FROM anomaly_counts JOIN lineages ON id = lineage
      WHERE anomalies > 0 AND status IN ('active', 'acknowledged') AND env <> '' AND (?1 = 0 OR suite = ?2) ORDER BY env)",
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

AnomalyPage list_anomalies(const Database& database, const Scope& scope, const AnomalyQuery& query,
                           const Reader& reader) {
  if (query.limit < 0 || query.limit > kLongestPage) fail("`limit` must be from 0 to {}", kLongestPage);
  if (query.offset < 0 || query.offset > INT64_MAX - kLongestPage)
    fail("`offset` must be a count, not {}", query.offset);
  const std::vector<Lineage> lineages = lineages_of_tables(database, scope);
  AnomalyPage page;
  std::vector<Rank> first;
  for (const Row& group : database("SELECT lineage, status, anomalies FROM anomaly_counts WHERE anomalies > 0")) {
    if (std::ranges::count(lineages, group.number(0), &Lineage::id) == 0 || !is_wanted(query, group.text(1))) continue;
    page.total += group.number(2);
    if (query.limit > 0) merge_into(first, database, group.number(0), group.text(1), query.offset + query.limit);
  }
  std::vector<int64_t> ids;
  for (size_t i = query.offset; i < first.size(); ++i) ids.push_back(first[i].id);
  Describer describer(database, reader);
  for (const Row& row : rows_numbered(database, ids))
    page.items.emplace_back(describer.describe(row)).source_records.clear();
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
    anomalies.push_back(describer.describe(row));
  }
  return anomalies;
}

}  // namespace sluice::history
