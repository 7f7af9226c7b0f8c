#include "judge/snapshots.h"

#include <cmath>
#include <set>

#include "base/digest.h"
#include "measure/grouping.h"
#include "plan/group_test.h"
#include "result/json.h"
#include "suite/check_id.h"
#include "value/number.h"

namespace sluice {
namespace {

Snapshot::Entry entry_of(CensusKey key, const Measure& measure, const Metric& metric) {
  Snapshot::Entry entry{.key = std::move(key), .rows = metric.asserted};
  if (measure.is<Uniqueness>()) {
    entry.value = static_cast<double>(metric.distinct());
    return entry;
  }
  const Figure& figure = metric.figure();
  if (figure.ratio().whole > 0) entry.rows = figure.ratio().whole;
  if (is_number(figure.value().kind) && std::isfinite(to_double(figure.value())))
    entry.value = to_double(figure.value());
  return entry;
}

CensusKey with_masked_parts_hidden(CensusKey key, const PlannedSuite& suite, const Measure& measure,
                                   const std::string& secret) {
  constexpr size_t kDigitsKept = 24;
  for (size_t part = 0; part < key.size(); ++part) {
    if (is_masked_key(suite, measure, part))
      key[part] = Snapshot::kHiddenMark + keyed_digest(secret, key[part]).substr(0, kDigitsKept);
  }
  return key;
}

/// Those that a later mask would have to erase it for.
std::vector<std::string> columns_shown_by(const PlannedSuite& suite, const Measure& measure,
                                          const Watch::Subject& subject) {
  std::set<std::string> columns;
  if (subject.is_made_of_values())
    std::ranges::copy(column_names(measure.value()), std::inserter(columns, columns.end()));
  for (size_t part = 0; measure.grouping && part < measure.grouping->keys.size(); ++part) {
    if (!is_masked_key(suite, measure, part))
      std::ranges::copy(column_names(measure.grouping->keys[part]), std::inserter(columns, columns.end()));
  }
  return {columns.begin(), columns.end()};
}

}  // namespace

std::string subject_watched(const Check& check, size_t figure) {
  const std::string& of = check.claim.watch.value().subjects[figure].of;
  CheckSpec alone(check.spec.rule);
  alone.add("of", of);
  for (const Node& argument : check.spec.arguments.children) {
    if (argument.key == "filter" || argument.key == "group_by") alone.add(argument.key, argument);
  }
  return subject_of(alone, of == "row_count" ? std::vector<std::string>() : check.claim.fields);
}

bool watches_masked_keys(const PlannedSuite& suite, const PlannedCheck& check) {
  for (const size_t position : check.measures) {
    const Measure& measure = suite.plan.measures[position];
    for (size_t part = 0; measure.grouping && part < measure.grouping->keys.size(); ++part) {
      if (is_masked_key(suite, measure, part)) return true;
    }
  }
  return false;
}

Snapshot take_snapshot(const PlannedSuite& suite, const PlannedCheck& check, size_t figure, const Metric& metric,
                       const std::string& secret) {
  const Measure& measure = suite.plan.measures[check.measures[figure]];
  const Watch::Subject& subject = check.check->claim.watch.value().subjects[figure];
  Snapshot snapshot{.subject = subject_watched(*check.check, figure),
                    .phrase = subject.phrase,
                    .columns = columns_shown_by(suite, measure, subject)};
  if (!measure.grouping) {
    snapshot.entries.push_back(entry_of({}, measure, metric));
  } else {
    snapshot.is_coarse = metric.groups->census.is_coarse();
    for (const auto& [real_key, of_group] : metric.groups->census.groups()) {
      CensusKey key = with_masked_parts_hidden(real_key, suite, measure, secret);
      if (subject.kind) {
        snapshot.entries.push_back(entry_of(std::move(key), measure, of_group));
      } else {
        snapshot.bins.push_back({std::move(key), of_group.asserted});
      }
    }
  }
  // In the order of the real keys, they would tell something of those.
  std::ranges::sort(snapshot.entries, {}, &Snapshot::Entry::key);
  std::ranges::sort(snapshot.bins, {}, &Snapshot::Bin::key);
  snapshot.digest = stable_digest(write_part(snapshot));
  return snapshot;
}

Cell shown_key_part(const std::string& part) {
  if (part == kMissingPart) return {};
  if (part.starts_with(Snapshot::kHiddenMark)) return {Cell::Kind::Masked, std::string(kMasked)};
  return {Cell::Kind::Text, part};
}

}  // namespace sluice
