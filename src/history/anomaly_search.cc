#include "history/anomaly_search.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "base/digest.h"
#include "base/fail.h"
#include "base/text.h"
#include "history/check_words.h"

namespace sluice::history {
namespace {

constexpr int64_t kLongestPage = 10'000;

/// Tells which groups a query means.
class Matcher {
 public:
  Matcher(const Database& database, const std::vector<Lineage>& lineages, const AnomalyQuery& query,
          const Owners& owners, const std::string& search)
      : query_(query), owners_(owners), words_(split(fold(escape_bad_bytes(search)), ' ')) {
    std::erase(words_, "");
    for (const Lineage& lineage : lineages)
      tables_[lineage.id] = words_.empty() ? "" : fold(escape_bad_bytes(lineage.name));
    if (reads_checks()) checks_ = all_check_words(database);
  }

  /// Whether it means all of a table's anomalies that have a status, or none.
  [[nodiscard]] bool is_by_status_alone() const {
    return !query_.type && !query_.assignee && query_.owner.empty() && !reads_checks();
  }

  [[nodiscard]] bool matches(int64_t lineage, AnomalyStatus status) const {
    return tables_.contains(lineage) && (query_.statuses.empty() || std::ranges::count(query_.statuses, status) > 0);
  }

  [[nodiscard]] bool matches(const AnomalyGroup& group) const {
    if (!matches(group.lineage, group.status)) return false;
    if (query_.type && group.is_record != (query_.type == Anomaly::Type::Record)) return false;
    if (query_.assignee && group.assignee != query_.assignee) return false;
    if (!query_.owner.empty() && !has_check_of_owner(group)) return false;
    if (!reads_checks()) return true;
    bool has_check = query_.check.empty();
    std::string text = tables_.at(group.lineage) + " " + fold(group.assignee);
    for (const std::string& id : split(group.check_ids, ',')) {
      const auto check = checks_.find({group.lineage, id});
      if (check == checks_.end()) continue;
      if (check->second.name == query_.check) has_check = true;
      text += " " + check->second.words;
    }
    const auto is_in_text = [&](const std::string& word) { return text.find(word) != std::string::npos; };
    return has_check && std::ranges::all_of(words_, is_in_text);
  }

 private:
  [[nodiscard]] bool reads_checks() const { return !words_.empty() || !query_.check.empty(); }

  [[nodiscard]] bool has_check_of_owner(const AnomalyGroup& group) const {
    return std::ranges::any_of(split(group.check_ids, ','), [&](const std::string& id) {
      return owners_.of_check(group.lineage, id) == query_.owner;
    });
  }

  const AnomalyQuery& query_;
  const Owners& owners_;
  std::vector<std::string> words_;
  /// Each one's name, folded.
  std::map<int64_t, std::string> tables_;
  AllCheckWords checks_;
};

/// The start of the list, merged from stretches of an index that are each in its order.
class FirstAnomalies {
 public:
  FirstAnomalies(const Database& database, const AnomalyQuery& query)
      : database_(database), offset_(query.offset), most_(query.limit > 0 ? query.offset + query.limit : 0) {}

  void add_all(int64_t lineage, AnomalyStatus status, uint64_t count) {
    merge(count, "lineage = ?4 AND status = ?5", lineage, to_string(status));
  }

  void add(const CountedGroup& counted) {
    const AnomalyGroup& group = counted.group;
    merge(counted.anomalies, "lineage = ?4 AND status = ?5 AND check_set = ?6 AND is_record = ?7 AND assignee = ?8",
          group.lineage, to_string(group.status), stable_digest(group.check_ids), group.is_record, group.assignee);
  }

  [[nodiscard]] FoundAnomalies found() const {
    FoundAnomalies found{.total = total_};
    for (size_t i = offset_; i < first_.size(); ++i) found.ids.push_back(first_[i].id);
    return found;
  }

 private:
  /// An anomaly's place in the list.
  struct Rank {
    int64_t last_scan = 0;
    int64_t id = 0;

    bool operator<(const Rank& other) const {
      return last_scan != other.last_scan ? last_scan > other.last_scan : id < other.id;
    }
  };

  template <typename... Values>
  void merge(uint64_t count, std::string_view condition, const Values&... values) {
    total_ += count;
    if (most_ == 0) return;
    const auto merged = std::ssize(first_);
    const Rank to_beat = merged == most_ ? first_.back() : Rank{-1, 0};
    const std::string sql = format(R"(
      SELECT last_scan, id FROM anomalies WHERE {} AND last_scan >= ?1 AND (last_scan > ?1 OR id + 0 < ?2)
      ORDER BY last_scan DESC, id LIMIT ?3)",
                                   condition);
    for (const Row& row : database_(sql, to_beat.last_scan, to_beat.id, most_, values...))
      first_.push_back({row.number(0), row.number(1)});
    std::inplace_merge(first_.begin(), first_.begin() + merged, first_.end());
    if (std::ssize(first_) > most_) first_.resize(most_);
  }

  const Database& database_;
  int64_t offset_;
  int64_t most_;
  std::vector<Rank> first_;
  uint64_t total_ = 0;
};

void add_by_status(FirstAnomalies& first, const Database& database, const Matcher& matcher) {
  for (const Row& row :
       database("SELECT lineage, status, CAST(sum(anomalies) AS BIGINT) FROM anomaly_groups GROUP BY 1, 2")) {
    const AnomalyStatus status = anomaly_status_named(row.text(1));
    if (matcher.matches(row.number(0), status)) first.add_all(row.number(0), status, row.number(2));
  }
}

/// The groups of a table and a status are one stretch if they all match.
void add_by_group(FirstAnomalies& first, const Database& database, const Matcher& matcher) {
  const std::vector<CountedGroup> groups = all_groups(database);
  for (auto start = groups.begin(); start != groups.end();) {
    const AnomalyGroup& leader = start->group;
    const auto end = std::find_if(start, groups.end(), [&](const CountedGroup& each) {
      return each.group.lineage != leader.lineage || each.group.status != leader.status;
    });
    std::vector<const CountedGroup*> matching;
    uint64_t count = 0;
    for (auto each = start; each != end; ++each) {
      if (!matcher.matches(each->group)) continue;
      matching.push_back(&*each);
      count += each->anomalies;
    }
    if (std::ssize(matching) == end - start) {
      first.add_all(leader.lineage, leader.status, count);
    } else {
      for (const CountedGroup* each : matching) first.add(*each);
    }
    start = end;
  }
}

/// As `12` or `#12`.
std::optional<int64_t> number_in(std::string_view search) {
  search = trim_unicode(search);
  if (search.starts_with('#')) search.remove_prefix(1);
  int64_t number = 0;
  const char* end = search.data() + search.size();
  const auto [last, problem] = std::from_chars(search.data(), end, number);
  if (problem != std::errc() || last != end) return std::nullopt;
  return number;
}

FoundAnomalies find_by_number(const Database& database, int64_t id, const Matcher& matcher, const AnomalyQuery& query) {
  const std::optional<Row> row =
      database.first_row("SELECT lineage, status, check_ids, is_record, assignee FROM anomalies WHERE id = ?1", id);
  if (!row) return {};
  if (!matcher.matches({row->number(0), anomaly_status_named(row->text(1)), row->text(2), row->truth(3), row->text(4)}))
    return {};
  const bool is_on_page = query.offset == 0 && query.limit > 0;
  return {is_on_page ? std::vector{id} : std::vector<int64_t>(), 1};
}

}  // namespace

FoundAnomalies find_anomalies(const Database& database, const std::vector<Lineage>& lineages, const AnomalyQuery& query,
                              const Owners& owners) {
  if (query.limit < 0 || query.limit > kLongestPage) fail("`limit` must be from 0 to {}", kLongestPage);
  if (query.offset < 0 || query.offset > INT64_MAX - kLongestPage)
    fail("`offset` must be a count, not {}", query.offset);
  if (const std::optional<int64_t> id = number_in(query.search))
    return find_by_number(database, *id, Matcher(database, lineages, query, owners, ""), query);
  const Matcher matcher(database, lineages, query, owners, query.search);
  FirstAnomalies first(database, query);
  if (matcher.is_by_status_alone()) {
    add_by_status(first, database, matcher);
  } else {
    add_by_group(first, database, matcher);
  }
  return first.found();
}

}  // namespace sluice::history
