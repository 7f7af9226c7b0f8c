#include <array>
#include <deque>

#include "exec/native/keys/encode.h"
#include "exec/native/keys/key_outcomes.h"
#include "exec/native/order/ordered_store.h"
#include "exec/native/order/point_reader.h"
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

/// Drops the inside of each stretch that is in order. Its two ends are in order too, so what is left fails as it would
/// have.
template <typename Follows>
std::span<uint32_t> without_rows_in_order(std::span<uint32_t> positions, Follows follows) {
  if (positions.empty()) return positions;
  size_t kept = 0;
  bool starts_stretch = true;
  for (size_t i = 0; i + 1 < positions.size(); ++i) {
    const bool ends_stretch = !follows(positions[i], positions[i + 1]);
    if (starts_stretch || ends_stretch) positions[kept++] = positions[i];
    starts_stretch = ends_stretch;
  }
  positions[kept] = positions.back();
  return positions.first(kept + 1);
}

std::optional<RowId> neighbour_in(const std::deque<NeighbourLog>& logs, RowId row) {
  for (const NeighbourLog& log : logs) {
    if (const std::optional<RowId> neighbour = log.neighbour_of(row)) return neighbour;
  }
  return std::nullopt;
}

class SequenceJob : public Job {
 public:
  SequenceJob(const Sequence& sequence, ExprPtr filter, const JobSetting& setting)
      : sequence_(sequence),
        terms_(*sequence.terms),
        filter_(std::move(filter)),
        order_(order_for(sequence)),
        tallies_(setting.workers, Tally(setting)),
        store_(order_, setting) {
    for (unsigned i = 0; i < setting.workers; ++i)
      workers_.push_back({{*sequence.values.front(), terms_}, {*sequence.values.back(), terms_}});
    for (unsigned i = 0; i < store_.workers(); ++i) walks_.emplace_back(terms_, order_, setting);
  }

  const uint8_t* take(Rows& rows) override {
    Worker& own = workers_[rows.worker];
    const Vector& stored = own.first.start(rows.evaluator);
    const uint8_t* outcomes =
        neighbours_are_at_hand() && own.first.has_ordered_integers() ? store_integers(stored, rows) : store(rows);
    tallies_[rows.worker].count(outcomes, rows);
    return outcomes;
  }

  [[nodiscard]] bool finds_failures_late() const override { return true; }

  void finish(Metric& out) override {
    store_.each_group([this](unsigned worker, std::span<const SortItem> rows) { walks_[worker].take(rows); });
    auto found = std::make_shared<Neighbours>();
    for (const Tally& tally : tallies_) tally.add_to(out);
    const auto logs = std::make_shared<std::deque<NeighbourLog>>();
    for (Walk& walk : walks_) logs->push_back(walk.finish(out, *found));
    found->previous_in_group = [logs](RowId row) { return neighbour_in(*logs, row); };
    out.own = std::shared_ptr<const Neighbours>(std::move(found));
  }

 private:
  struct alignas(64) Worker {
    PointReader first;
    PointReader last;
    KeyEncoder encoder;
    Buffer<uint32_t> positions;
    Buffer<Point> points;
  };

  /// Whether a row's neighbour is the one before it in its batch, so that few rows have to be stored.
  [[nodiscard]] bool neighbours_are_at_hand() const { return order_.by_row && !order_.has_groups; }

  /// Returns each row's outcome, as store_integers() does.
  const uint8_t* store(Rows& rows) {
    Worker& own = workers_[rows.worker];
    const std::span<Point> first = own.first.read_all(rows.size);
    if (order_.has_two_values) own.last.start(rows.evaluator);
    const std::span<Point> last = order_.has_two_values ? own.last.read_all(rows.size) : first;
    const uint8_t* outcomes = rows.select(settle_missing_values(first, last, rows), filter_);
    std::span<uint32_t> positions = positions_to_compare(outcomes, rows.size, own.positions);
    if (neighbours_are_at_hand()) {
      positions = without_rows_in_order(positions, [&](uint32_t a, uint32_t b) {
        return first[a].family == first[b].family && may_follow(compare(first[b], first[a]), terms_);
      });
    }
    store_.add(rows.worker, {rows.first, first.data(), last.data(), groups_of(rows)}, positions);
    return outcomes;
  }

  /// Only the rows that are stored are made into Points.
  const uint8_t* store_integers(const Vector& stored, Rows& rows) {
    Worker& own = workers_[rows.worker];
    const uint8_t* outcomes = rows.select(key_outcomes(std::array{&stored}, nullptr, Nulls::SkipAny, rows), filter_);
    const int64_t* integers = stored.integers();
    const std::span<uint32_t> positions = without_rows_in_order(
        positions_to_compare(outcomes, rows.size, own.positions),
        [integers, terms = terms_](uint32_t a, uint32_t b) { return may_follow(order_of(integers[b], integers[a]), terms); });
    Point* points = own.points.room(rows.size);
    for (const uint32_t i : positions) points[i] = own.first.read(i);
    store_.add(rows.worker, {rows.first, points, points}, positions);
    return outcomes;
  }

  /// Opens the ranges that lack an end, and returns each row's outcome before the filter.
  const uint8_t* settle_missing_values(std::span<const Point> first, std::span<Point> last, Rows& rows) const {
    const bool is_range = terms_.demand == SequenceTerms::Demand::NoOverlap;
    uint8_t* outcomes = rows.scratch.room(rows.size);
    for (size_t i = 0; i < first.size(); ++i) {
      const auto either_is = [&](Family family) { return first[i].family == family || last[i].family == family; };
      const Truth if_readable = !is_range && either_is(Family::Missing) ? kUnknown : kTrue;
      outcomes[i] = either_is(Family::Unreadable) ? kUndecidable : if_readable;
      if (is_range && last[i].family == Family::Missing) last[i].family = Family::OpenEnd;
    }
    return outcomes;
  }

  const std::string_view* groups_of(Rows& rows) {
    if (!order_.has_groups) return nullptr;
    std::vector<const Vector*> parts;
    for (const ExprPtr& key : sequence_.within) parts.push_back(&rows.evaluator.values(*key));
    return workers_[rows.worker].encoder.encode(parts, rows.size, nullptr, *sequence_.within[0]->locale);
  }

  const Sequence& sequence_;
  const SequenceTerms& terms_;
  ExprPtr filter_;
  RowOrder order_;
  // One for each thread of the scan.
  std::vector<Tally> tallies_;
  std::deque<Worker> workers_;

  OrderedStore store_;
  /// One for each of its threads.
  std::deque<Walk> walks_;
};

}  // namespace

std::unique_ptr<Job> job_for(const Sequence& sequence, const ExprPtr& filter, const JobSetting& setting) {
  return std::make_unique<SequenceJob>(sequence, filter, setting);
}

}  // namespace sluice
