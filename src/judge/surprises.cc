#include "judge/surprises.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include <ranges>
#include "base/fail.h"
#include "base/text.h"
#include "judge/snapshots.h"
#include "measure/census.h"
#include "monitor/distribution.h"

namespace sluice {
namespace {

using monitor::FigureKind;

/// A figure that could be computed in this many batches in a row is missed when it cannot.
constexpr size_t kBatchesThatMakeAHabit = 7;

/// To four significant digits, but whole numbers are given whole.
std::string readable_number(double number) {
  const double size = std::abs(number);
  if (size < 1000 || size >= 1e15) return format("{:.4g}", number);
  return (number < 0 ? "-" : "") + grouped(static_cast<uint64_t>(std::llround(size)));
}

std::string readable_share(double share) { return format("{:.3g}%", share * 100); }

void note_learning(WatchOutcome& outcome, size_t seen, std::optional<size_t> needed) {
  outcome.learned_from = std::max(outcome.learned_from, seen);
  if (needed && (outcome.needed == 0 || *needed < outcome.needed)) outcome.needed = *needed;
}

const Snapshot::Entry* entry_with_key(const Snapshot& snapshot, const CensusKey& key) {
  const auto found = std::ranges::lower_bound(snapshot.entries, key, {}, &Snapshot::Entry::key);
  return found != snapshot.entries.end() && found->key == key ? &*found : nullptr;
}

/// A lesson about an alarm is only for the groups that raised it.
monitor::Occasion occasion_for(const WatchedPast::Seen& seen, const Snapshot::Entry* entry) {
  monitor::Occasion occasion = seen.occasion;
  const bool alarmed = entry != nullptr && entry->status == Status::Warned;
  if (occasion.lesson == monitor::Lesson::Normal && !alarmed) occasion.lesson = monitor::Lesson::None;
  return occasion;
}

class FigureWatcher {
 public:
  explicit FigureWatcher(const WatchTerms& terms) : terms_(terms), kind_(terms.subject.kind.value()) {}

  WatchOutcome judge(Snapshot& snapshot) && {
    if (kind_ == FigureKind::Count) add_absent_groups(snapshot);
    for (Snapshot::Entry& entry : snapshot.entries) judge_entry(entry);
    return std::move(outcome_);
  }

 private:
  /// A group that has had no rows for a while is let go.
  void add_absent_groups(Snapshot& snapshot) const {
    const size_t recent = std::min(terms_.earlier.size(), 2 * kBatchesThatMakeAHabit);
    std::set<CensusKey> absent;
    for (const WatchedPast::Seen& seen : terms_.earlier.last(recent)) {
      for (const Snapshot::Entry& entry : seen.snapshot.entries) {
        if (entry.rows > 0 && entry_with_key(snapshot, entry.key) == nullptr) absent.insert(entry.key);
      }
    }
    for (const CensusKey& key : absent) snapshot.entries.push_back({.key = key, .value = 0});
    std::ranges::sort(snapshot.entries, {}, &Snapshot::Entry::key);
  }

  /// Once a group has appeared, its count in a batch without it is 0.
  [[nodiscard]] std::vector<monitor::Reading> past_of(const CensusKey& key) const {
    std::vector<monitor::Reading> past;
    for (const WatchedPast::Seen& seen : terms_.earlier) {
      const Snapshot::Entry* entry = entry_with_key(seen.snapshot, key);
      if (entry != nullptr && entry->value) {
        past.push_back({occasion_for(seen, entry), *entry->value, entry->rows});
      } else if (kind_ == FigureKind::Count && !past.empty()) {
        past.push_back({occasion_for(seen, entry)});
      }
    }
    return past;
  }

  /// A lack that was reported does not count, until it has lasted for a few batches.
  [[nodiscard]] bool always_had_a_figure(const CensusKey& key) const {
    constexpr size_t kMostLacksReported = 3;
    const size_t recent = std::min(terms_.earlier.size(), kBatchesThatMakeAHabit + kMostLacksReported);
    size_t figures = 0;
    for (const WatchedPast::Seen& seen : std::views::reverse(terms_.earlier.last(recent))) {
      const Snapshot::Entry* entry = entry_with_key(seen.snapshot, key);
      if (entry == nullptr || (!entry->value && entry->status != Status::Warned)) break;
      if (entry->value) ++figures;
    }
    return figures >= kBatchesThatMakeAHabit;
  }

  void judge_entry(Snapshot::Entry& entry) {
    if (!entry.value) {
      if (!always_had_a_figure(entry.key)) return;
      entry.status = Status::Warned;
      outcome_.surprises.push_back({.entry = entry,
                                    .words = format("{} cannot be computed from {}; recent batches have had one",
                                                    terms_.subject.phrase, counted(entry.rows, "value")),
                                    .distance = std::numeric_limits<double>::infinity()});
      return;
    }
    using Finding = monitor::Expectation::Finding;
    const std::vector<monitor::Reading> past = past_of(entry.key);
    const monitor::Expectation expected =
        monitor::expect_figure(kind_, past, {terms_.occasion, *entry.value, entry.rows}, terms_.sensitivity);
    const bool is_learning = expected.finding == Finding::Learning;
    note_learning(outcome_, past.size(), is_learning ? std::optional(expected.needed) : std::nullopt);
    if (is_learning) return;
    entry.lowest = expected.lowest;
    entry.highest = expected.highest;
    entry.status = expected.finding == Finding::Usual ? Status::Passed : Status::Warned;
    if (entry.status == Status::Passed) return;
    const bool slides = expected.finding == Finding::Slide;
    outcome_.surprises.push_back(
        {.entry = entry,
         .words = what_it_is(*entry.value) + (slides ? how_it_slid(*entry.value, expected) : what_peers_had(expected)),
         .side = *entry.value < (slides ? expected.level_before : expected.lowest) ? Side::Below : Side::Above,
         .distance = expected.distance});
  }

  [[nodiscard]] std::string shown(double figure) const {
    return kind_ == FigureKind::Share ? readable_share(figure) : readable_number(figure);
  }

  [[nodiscard]] std::string what_it_is(double figure) const {
    if (terms_.subject.of == "row_count") return grouped(static_cast<uint64_t>(figure), "row");
    return format("{} is {}", terms_.subject.phrase, shown(figure));
  }

  [[nodiscard]] std::string what_peers_had(const monitor::Expectation& expected) const {
    const std::string least = shown(expected.least_of_peers);
    const std::string most = shown(expected.most_of_peers);
    return format("; {} have had {}", expected.peers, least == most ? least : format("{} to {}", least, most));
  }

  [[nodiscard]] std::string how_it_slid(double figure, const monitor::Expectation& expected) const {
    const double before = kind_ == FigureKind::Count ? std::round(expected.level_before) : expected.level_before;
    return format("; it has slid {} from about {} over the last {} batches", figure < before ? "down" : "up",
                  shown(before), expected.batches_ago);
  }

  const WatchTerms& terms_;
  FigureKind kind_;
  WatchOutcome outcome_;
};

class DistributionWatcher {
 public:
  explicit DistributionWatcher(const WatchTerms& terms) : terms_(terms) {}

  WatchOutcome judge(Snapshot& snapshot) && {
    const auto is_coarse = [](const WatchedPast::Seen& seen) { return seen.snapshot.is_coarse; };
    are_coarse_ = snapshot.is_coarse || std::ranges::any_of(terms_.earlier, is_coarse);
    std::map<CensusKey, std::vector<monitor::Histogram>> past;
    for (const WatchedPast::Seen& seen : terms_.earlier) {
      for (auto& [group, histogram] : histograms_of(seen.snapshot)) {
        histogram.occasion = occasion_for(seen, entry_with_key(seen.snapshot, group));
        past[group].push_back(std::move(histogram));
      }
    }
    for (auto& [group, histogram] : histograms_of(snapshot)) {
      histogram.occasion = terms_.occasion;
      snapshot.entries.push_back(judge_group(group, past[group], histogram));
    }
    return std::move(outcome_);
  }

 private:
  /// By group. If one batch's numbers were rounded, all must be.
  [[nodiscard]] std::map<CensusKey, monitor::Histogram> histograms_of(const Snapshot& snapshot) const {
    std::map<CensusKey, monitor::Histogram> histograms;
    for (const Snapshot::Bin& bin : snapshot.bins) {
      const std::string& value = bin.key.at(bin.key.size() - 1);
      const bool needs_rounding = are_coarse_ && !snapshot.is_coarse;
      histograms[{bin.key.begin(), bin.key.end() - 1}]
          .rows[needs_rounding ? coarse_value(value, terms_.locale) : value] += bin.rows;
    }
    return histograms;
  }

  Snapshot::Entry judge_group(const CensusKey& group, const std::vector<monitor::Histogram>& past,
                              const monitor::Histogram& now) {
    using Finding = monitor::Shift::Finding;
    Snapshot::Entry entry{.key = group};
    for (const auto& [value, rows] : now.rows) entry.rows += rows;
    const monitor::Shift shift = monitor::expect_distribution(past, now, terms_.sensitivity);
    const bool is_learning = shift.finding == Finding::Learning;
    note_learning(outcome_, past.size(), is_learning ? std::optional(shift.needed) : std::nullopt);
    if (is_learning) return entry;
    entry.value = shift.size;
    entry.highest = shift.limit;
    entry.status = shift.finding == Finding::Usual ? Status::Passed : Status::Warned;
    if (entry.status == Status::Passed) return entry;
    const bool slides = shift.finding == Finding::Slide;
    const std::string moved =
        format("{} has {} by {}", terms_.subject.phrase, slides ? "slid" : "moved", readable_share(shift.size));
    const std::string usual = slides ? "it used to be" : shift.peers + " have had";
    outcome_.surprises.push_back(
        {.entry = entry,
         .words = format("{}: {} in {} of the rows; {} about {}", moved, value_in(shift), readable_share(shift.share),
                         usual, readable_share(shift.usual_share)),
         .words_without_cells = moved,
         .distance = shift.limit > 0 ? shift.size / shift.limit : shift.size});
    return entry;
  }

  static std::string value_in(const monitor::Shift& shift) {
    constexpr size_t kLongestValue = 80;
    const Cell cell = shown_key_part(shift.value);
    if (cell.kind == Cell::Kind::Missing) return "it is missing";
    if (cell.kind == Cell::Kind::Masked) return "it is " + cell.text;
    return shift.is_cumulative ? "it is at most " + cell.text
                               : "it is " + quote(first_code_points(cell.text, kLongestValue));
  }

  const WatchTerms& terms_;
  bool are_coarse_ = false;
  WatchOutcome outcome_;
};

}  // namespace

WatchOutcome find_surprises(Snapshot& snapshot, const WatchTerms& terms) {
  return terms.subject.kind ? FigureWatcher(terms).judge(snapshot) : DistributionWatcher(terms).judge(snapshot);
}

}  // namespace sluice
