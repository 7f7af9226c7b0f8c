#include "exec/native/order/sequence_job.h"

#include <array>
#include <deque>

#include "exec/native/keys/encode.h"
#include "exec/native/keys/key_outcomes.h"
#include "exec/native/order/ordered_store.h"
#include "exec/native/order/point_reader.h"
#include "exec/native/order/shuffled_integers.h"
#include "exec/native/order/walk.h"

namespace sluice {
namespace {

RowOrder order_for(const Sequence& sequence) {
  return {.has_two_values = sequence.values.size() == 2,
          .last_descends = sequence.terms->descending,
          .by_row = sequence.terms->in_input_order,
          .has_groups = !sequence.within.empty()};
}

/// The positions of the rows whose outcome is kTrue. `outcomes` may be null if all are.
std::span<uint32_t> positions_to_compare(const uint8_t* outcomes, size_t count, Buffer<uint32_t>& buffer) {
  uint32_t* positions = buffer.room(count);
  size_t kept = 0;
  for (uint32_t i = 0; i < count; ++i) {
    positions[kept] = i;
    kept += static_cast<size_t>(outcomes == nullptr || outcomes[i] == kTrue);
  }
  return {positions, kept};
}

/// The positions of all rows that are selected. The Points of those that are not compared then say why.
std::span<uint32_t> positions_to_count(const uint8_t* outcomes, std::span<Point> points, Buffer<uint32_t>& buffer) {
  uint32_t* positions = buffer.room(points.size());
  size_t kept = 0;
  for (uint32_t i = 0; i < points.size(); ++i) {
    if (outcomes[i] == kSkipped) continue;
    if (outcomes[i] != kTrue) points[i] = {.family = outcomes[i] == kUnknown ? Family::Unasserted : Family::Unreadable};
    positions[kept++] = i;
  }
  return {positions, kept};
}

/// Keeps only the ends of each run in which a row `follows` the one before. `point_at` gives the Point of a row that is
/// kept, to be marked.
template <typename Follows, typename PointAt>
std::span<uint32_t> ends_of_runs(std::span<uint32_t> positions, Follows follows, PointAt point_at) {
  size_t kept = 0;
  const auto keep = [&](uint32_t position, RunEnd end) {
    positions[kept++] = position;
    point_at(position).run_end = end;
  };
  for (size_t first = 0; first < positions.size();) {
    size_t last = first;
    while (last + 1 < positions.size() && follows(positions[last], positions[last + 1])) ++last;
    keep(positions[first], last > first ? RunEnd::First : RunEnd::Neither);
    if (last > first) keep(positions[last], RunEnd::Last);
    first = last + 1;
  }
  return positions.first(kept);
}

bool counts_by_one(const Sequence& sequence) {
  const SequenceTerms& terms = *sequence.terms;
  return sequence.within.empty() && terms.demand == SequenceTerms::Demand::NoGaps &&
         terms.can_step_through(Kind::Integer) && terms.step_size(true) == 1;
}

/// Whether no row inside a run can fail, or bear on another, in a way that the run's ends do not tell. That is so of
/// values that are sorted in input order, and of consecutive integers.
bool can_skip_runs(const Sequence& sequence) {
  return counts_by_one(sequence) || (sequence.within.empty() && sequence.terms->in_input_order);
}

/// Null unless each Point at these positions is an integer that its word tells.
const int64_t* integers_at(std::span<const uint32_t> positions, std::span<const Point> points,
                           Buffer<int64_t>& buffer) {
  int64_t* integers = buffer.room(points.size());
  for (const uint32_t i : positions) {
    if (points[i].family != Family::Number || !points[i].rest.empty()) return nullptr;
    integers[i] = static_cast<int64_t>(amount_of(points[i]));
  }
  return integers;
}

uint64_t quota_for_shuffled(const Sequence& sequence, const JobSetting& setting) {
  return counts_by_one(sequence) ? setting.key_quota / 2 : 0;
}

JobSetting setting_for_store(const Sequence& sequence, JobSetting setting) {
  setting.key_quota -= quota_for_shuffled(sequence, setting);
  return setting;
}

std::optional<RowId> neighbour_in(const std::deque<NeighbourLog>& logs, RowId row) {
  for (const NeighbourLog& log : logs) {
    if (const std::optional<RowId> neighbour = log.neighbour_of(row)) return neighbour;
  }
  return std::nullopt;
}

class SequenceJob : public Job {
 public:
  /// With a grouping, it judges each group too.
  SequenceJob(const Sequence& sequence, ExprPtr filter, const Grouping* grouping, const JobSetting& setting)
      : sequence_(sequence),
        terms_(*sequence.terms),
        filter_(std::move(filter)),
        grouping_(grouping),
        order_(order_for(sequence)),
        skips_runs_(can_skip_runs(sequence)),
        counts_by_one_(counts_by_one(sequence)),
        resources_(setting.resources),
        tallies_(setting.workers, Tally(setting)),
        shuffled_(setting.workers, quota_for_shuffled(sequence, setting)),
        store_(order_, setting_for_store(sequence, setting)) {
    for (unsigned i = 0; i < setting.workers; ++i)
      workers_.push_back({{*sequence.values.front(), terms_}, {*sequence.values.back(), terms_}});
    for (unsigned i = 0; i < store_.workers(); ++i) walks_.emplace_back(terms_, order_, grouping, setting);
  }

  const uint8_t* take(Rows& rows) override {
    Worker& own = workers_[rows.worker];
    const Vector& stored = own.first.start(rows.evaluator);
    const uint8_t* outcomes =
        skips_runs_ && own.first.has_ordered_integers() ? store_integers(stored, rows) : store(rows);
    tallies_[rows.worker].count(outcomes, rows);
    return outcomes;
  }

  [[nodiscard]] bool finds_failures_late() const override { return true; }

  void finish(Metric& out) override {
    shuffled_.give_ends_of_runs(store_, resources_);
    store_.each_group([this](unsigned worker, std::span<const SortItem> rows) { walks_[worker].take(rows); });
    auto found = std::make_shared<Neighbours>();
    for (const Tally& tally : tallies_) tally.add_to(out);
    const auto logs = std::make_shared<std::deque<NeighbourLog>>();
    for (Walk& walk : walks_) logs->push_back(walk.finish(out, *found));
    found->previous_in_group = [logs](RowId row) { return neighbour_in(*logs, row); };
    out.own = std::shared_ptr<const Neighbours>(std::move(found));
    if (grouping_ == nullptr) return;
    GroupReview all(*grouping_);
    for (Walk& walk : walks_) all.merge(walk.take_review());
    out.groups = std::make_shared<const GroupOutcome>(std::move(all).outcome());
  }

 private:
  struct alignas(64) Worker {
    PointReader first;
    PointReader last;
    KeyEncoder encoder;
    Buffer<uint32_t> positions;
    Buffer<Point> points;
    Buffer<int64_t> integers;
  };

  /// Whether the two make a run.
  [[nodiscard]] bool follows(const Point& a, const Point& b) const {
    if (a.family != b.family) return false;
    if (terms_.in_input_order) return may_follow(compare(b, a), terms_);
    return a.family == Family::Number && amount_of(b) - 1 == amount_of(a);
  }

  /// Returns each row's outcome, as store_integers() does.
  const uint8_t* store(Rows& rows) {
    Worker& own = workers_[rows.worker];
    const std::span<Point> first = own.first.read_all(rows.size);
    if (order_.has_two_values) own.last.start(rows.evaluator);
    const std::span<Point> last = order_.has_two_values ? own.last.read_all(rows.size) : first;
    const std::vector<const Vector*> keys = group_keys(rows);
    const uint8_t* outcomes = rows.select(settle_missing_values(first, last, keys, rows), filter_);
    std::span<uint32_t> positions = grouping_ != nullptr ? positions_to_count(outcomes, first, own.positions)
                                                         : positions_to_compare(outcomes, rows.size, own.positions);
    const int64_t* integers = counts_by_one_ ? integers_at(positions, first, own.integers) : nullptr;
    if (integers != nullptr && shuffled_.hold(rows.worker, rows.first, integers, positions)) return outcomes;
    if (skips_runs_) {
      positions = ends_of_runs(
          positions, [&](uint32_t a, uint32_t b) { return follows(first[a], first[b]); },
          [&](uint32_t i) -> Point& { return first[i]; });
    }
    const std::string_view* groups =
        keys.empty() ? nullptr : own.encoder.encode(keys, rows.size, nullptr, *sequence_.within[0]->locale);
    store_.add(rows.worker, {rows.first, first.data(), last.data(), groups}, positions);
    return outcomes;
  }

  /// Only the ends of runs are made into Points.
  const uint8_t* store_integers(const Vector& stored, Rows& rows) {
    Worker& own = workers_[rows.worker];
    const uint8_t* outcomes = rows.select(key_outcomes(std::array{&stored}, nullptr, Nulls::SkipAny, rows), filter_);
    const std::span<uint32_t> positions = positions_to_compare(outcomes, rows.size, own.positions);
    if (counts_by_one_ && shuffled_.hold(rows.worker, rows.first, stored.integers(), positions)) return outcomes;
    const auto follows = [integers = stored.integers(), terms = terms_](uint32_t a, uint32_t b) {
      if (terms.in_input_order) return may_follow(order_of(integers[b], integers[a]), terms);
      return Int128{integers[a]} + 1 == integers[b];
    };
    Point* points = own.points.room(rows.size);
    const auto point_at = [&](uint32_t i) -> Point& {
      points[i] = own.first.read(i);
      return points[i];
    };
    store_.add(rows.worker, {rows.first, points, points}, ends_of_runs(positions, follows, point_at));
    return outcomes;
  }

  /// Opens the ranges that lack an end, and returns each row's outcome before the filter.
  const uint8_t* settle_missing_values(std::span<const Point> first, std::span<Point> last,
                                       std::span<const Vector* const> keys, Rows& rows) const {
    const bool is_range = terms_.demand == SequenceTerms::Demand::NoOverlap;
    uint8_t* outcomes = rows.scratch.room(rows.size);
    for (size_t i = 0; i < first.size(); ++i) {
      const auto either_is = [&](Family family) { return first[i].family == family || last[i].family == family; };
      const Truth if_readable = !is_range && either_is(Family::Missing) ? kUnknown : kTrue;
      outcomes[i] = either_is(Family::Unreadable) ? kUndecidable : if_readable;
      if (is_range && last[i].family == Family::Missing) last[i].family = Family::OpenEnd;
    }
    for (const Vector* key : keys) {
      if (key->states == nullptr) continue;
      for (size_t i = 0; i < first.size(); ++i) {
        if (key->states[i] == kUnreadable) outcomes[i] = kUndecidable;
      }
    }
    return outcomes;
  }

  std::vector<const Vector*> group_keys(Rows& rows) const {
    std::vector<const Vector*> keys;
    for (const ExprPtr& key : sequence_.within) keys.push_back(&rows.evaluator.values(*key));
    return keys;
  }

  const Sequence& sequence_;
  const SequenceTerms& terms_;
  ExprPtr filter_;
  const Grouping* grouping_;
  RowOrder order_;
  bool skips_runs_;
  bool counts_by_one_;
  const Resources& resources_;
  // One for each thread of the scan.
  std::vector<Tally> tallies_;
  std::deque<Worker> workers_;

  ShuffledIntegers shuffled_;
  OrderedStore store_;
  /// One for each of its threads.
  std::deque<Walk> walks_;
};

}  // namespace

std::unique_ptr<Job> job_for(const Sequence& sequence, const ExprPtr& filter, const JobSetting& setting) {
  return std::make_unique<SequenceJob>(sequence, filter, nullptr, setting);
}

bool judges_its_own_groups(const Measure& measure) {
  return measure.is<Sequence>() && measure.grouping && !measure.grouping->other;
}

std::unique_ptr<Job> job_that_judges_its_groups(const Measure& measure, const JobSetting& setting) {
  return std::make_unique<SequenceJob>(std::get<Sequence>(measure.kind), measure.filter, measure.grouping.get(),
                                       setting);
}

}  // namespace sluice
