#include "judge/monitors.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "judge/groups.h"
#include "judge/snapshots.h"
#include "judge/surprises.h"
#include "measure/grouping.h"
#include "value/number.h"

namespace sluice {
namespace {

constexpr size_t kMostSurprisesNamed = 5;

std::optional<Cell> cell_of_figure(const std::optional<double>& figure) {
  if (!figure) return std::nullopt;
  const bool is_whole = *figure == std::round(*figure) && std::abs(*figure) < 1e15;
  return Cell{Cell::Kind::Number, is_whole ? format("{:.0f}", *figure) : format("{}", *figure)};
}

/// The end of a band is an estimate, whose last digits would only be noise.
std::optional<Cell> cell_of_limit(const std::optional<double>& limit) {
  if (!limit) return std::nullopt;
  return cell_of_figure(std::abs(*limit) >= 1000 ? std::round(*limit)
                                                 : to_double(parse_number(format("{:.4g}", *limit))));
}

/// A key that is masked now cannot be told to be one that was not masked then.
std::span<const WatchedPast::Seen> since_masks_changed(const WatchedPast& past, const Snapshot& now) {
  size_t first = past.earlier.size();
  while (first > 0 && past.earlier[first - 1].snapshot.columns == now.columns) --first;
  return std::span(past.earlier).subspan(first);
}

class MonitorAssessor {
 public:
  MonitorAssessor(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check,
                  const Baseline& baseline)
      : suite_(suite),
        table_(table),
        check_(check),
        claim_(check.check->claim),
        watch_(claim_.watch.value()),
        baseline_(baseline) {}

  Assessment assess(const std::vector<const Metric*>& metrics) && {
    for (const Metric* metric : metrics) {
      if (metric->unreadable == 0) continue;
      made_.finding = FigureUnreadable{table_.spec.name, metric->unreadable, metric->asserted};
      return std::move(made_);
    }
    for (size_t figure = 0; figure < metrics.size(); ++figure) watch_figure(figure, *metrics[figure]);
    std::ranges::stable_sort(surprises_, std::greater(), &Named::distance);
    made_.figures.is_of_values = std::ranges::any_of(watch_.subjects, &Watch::Subject::is_made_of_values);
    made_.is_learning = judged_ == 0;
    made_.figures.counts.emplace_back("learned_from", learned_from_);
    if (made_.is_learning) made_.figures.counts.emplace_back("needed", needed_);
    if (claim_.group_by.empty()) {
      report_only_figure();
    } else {
      report_groups();
    }
    if (!surprises_.empty()) report_surprises();
    return std::move(made_);
  }

 private:
  struct Named : Surprise {
    std::string of;
  };

  void watch_figure(size_t figure, const Metric& metric) {
    const Watch::Subject& subject = watch_.subjects[figure];
    const WatchedPast& past = baseline_.watched.at(figure);
    Snapshot snapshot = take_snapshot(suite_, check_, figure, metric, baseline_.secret);
    WatchOutcome outcome = find_surprises(snapshot, {subject, watch_.sensitivity, occasion_of(table_.spec, suite_.now),
                                                     since_masks_changed(past, snapshot), table_.spec.options.locale});
    if (past.accepted == snapshot.digest && !outcome.surprises.empty()) {
      outcome.surprises.clear();
      made_.notes.push_back(subject.phrase + " is unusual, and has been accepted");
    }
    for (Surprise& surprise : outcome.surprises) surprises_.push_back({std::move(surprise), subject.of});
    learned_from_ = std::max(learned_from_, outcome.learned_from);
    needed_ = std::max(needed_, outcome.needed);
    for (const Snapshot::Entry& entry : snapshot.entries) {
      groups_.insert(entry.key);
      if (entry.status != Status::Learning) ++judged_;
      if (!claim_.group_by.empty()) continue;
      made_.figures.watched.push_back({subject.of, entry.status, cell_of_figure(entry.value),
                                       cell_of_limit(entry.lowest), cell_of_limit(entry.highest)});
    }
    made_.figures.snapshots.push_back(std::move(snapshot));
  }

  /// One figure is also the check's own, so that it is charted and waived as any other is.
  void report_only_figure() {
    if (watch_.subjects.size() > 1 || made_.figures.watched.empty()) return;
    const WatchedFigure& figure = made_.figures.watched[0];
    made_.figures.observed = figure.observed;
    made_.figures.limits = {figure.lowest.value_or(Cell()).text, figure.highest.value_or(Cell()).text};
    if (!figure.observed) return;
    made_.figures.extent = {.kind = extents::kFigure,
                            .figure = figure.observed->text,
                            .lower_is_worse = !surprises_.empty() && surprises_[0].side == Side::Below};
  }

  [[nodiscard]] GroupResult group_of(const Surprise& surprise) const {
    GroupResult group{.observed = cell_of_figure(surprise.entry.value), .message = surprise.words};
    for (size_t part = 0; part < claim_.group_by.size(); ++part)
      group.key.emplace_back(claim_.group_by[part], shown_key_part(surprise.entry.key[part]));
    return group;
  }

  [[nodiscard]] size_t count_surprising_groups() const {
    std::set<CensusKey> groups;
    for (const Named& surprise : surprises_) groups.insert(surprise.entry.key);
    return groups.size();
  }

  void report_groups() {
    made_.figures.counts.emplace_back("groups", groups_.size());
    made_.figures.counts.emplace_back("failed_groups", count_surprising_groups());
    for (const Named& surprise : surprises_) {
      if (made_.figures.worst_groups.size() < suite_.max_source_records)
        made_.figures.worst_groups.push_back(group_of(surprise));
    }
  }

  void report_surprises() {
    std::vector<std::string> named;
    std::vector<std::string> without_cells;
    std::vector<std::string> faults;
    for (const Named& surprise : surprises_) {
      faults.push_back(
          format("{} {} {}", surprise.of, quote(join(surprise.entry.key, ",")), surprise.side == Side::Below));
      if (named.size() == kMostSurprisesNamed) continue;
      named.push_back(claim_.group_by.empty()
                          ? surprise.words
                          : format("For {}, {}", name_of_group(group_of(surprise)), surprise.words));
      without_cells.push_back(surprise.words_without_cells.empty() ? surprise.words : surprise.words_without_cells);
    }
    if (surprises_.size() > named.size()) named.push_back(format("And {} more", surprises_.size() - named.size()));
    if (!made_.figures.extent) made_.figures.extent = extent_of_faults(faults);
    if (claim_.group_by.empty()) {
      made_.finding = FigureRejected{join(named, ", and "), join(without_cells, ", and ")};
      return;
    }
    const size_t failed = count_surprising_groups();
    const std::string count = format("{} of {} of {} {} not as expected", failed, counted(groups_.size(), "group"),
                                     key_name(claim_.group_by), failed == 1 ? "is" : "are");
    made_.finding = FigureRejected{format("{}. {}", count, join(named, ". ")), count};
  }

  const PlannedSuite& suite_;
  const PlannedTable& table_;
  const PlannedCheck& check_;
  const Claim& claim_;
  const Watch& watch_;
  const Baseline& baseline_;

  Assessment made_;
  std::vector<Named> surprises_;
  std::set<CensusKey> groups_;
  size_t judged_ = 0;
  size_t learned_from_ = 0;
  size_t needed_ = 0;
};

}  // namespace

monitor::Occasion occasion_of(const TableSpec& table, const Value& now) {
  if (table.batch) return {.time = table.batch->named.start};
  return {.time = static_cast<int64_t>(floor_divide(table.options.locale.zone.to_wall(now.exact), kNanosPerSecond))};
}

std::optional<std::string> too_many_to_watch(const Measure& measure, const Metric& metric) {
  if (!metric.groups || !metric.groups->census.has_overflowed()) return std::nullopt;
  if (measure.grouping->purpose == Grouping::Purpose::Census)
    return format("it has more than the limit of {} groups; group by a field with fewer values",
                  grouped(Census::kMostGroups));
  return format("it has more than the limit of {} values in all its groups; monitor `distinct_count` instead",
                grouped(Census::kMostCoarseGroups));
}

Assessment assess_monitor(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check,
                          const std::vector<const Metric*>& metrics, const Baseline& baseline) {
  return MonitorAssessor(suite, table, check, baseline).assess(metrics);
}

}  // namespace sluice
