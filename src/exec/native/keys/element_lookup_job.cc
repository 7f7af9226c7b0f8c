// An ordinary lookup takes the elements as if they were the rows of a table, and its outcomes are mapped back.
#include "exec/native/keys/element_lookup_job.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <span>
#include <utility>

#include "expr/elements.h"

namespace sluice {
namespace {

constexpr size_t kEnoughAtOnce = 4096;

/// Consecutive rows whose elements may yet be found to fail, in a few bits for each.
struct Stretch {
  RowId first_row = 0;
  RowId first_element = 0;
  /// For each row in turn, true for each of its elements and then false.
  std::vector<bool> layout;
  /// For each row, whether it has passed so far.
  std::vector<bool> has_passed;
};

/// An element that cannot be read decides its row, since it is known at once, as one that is absent may not be.
uint8_t outcome_of_row(std::span<const uint8_t> elements) {
  return std::ranges::find(elements, kUndecidable) != elements.end() ? uint8_t{kUndecidable} : truth_of_all(elements);
}

class ElementLookupJob : public Job {
 public:
  ElementLookupJob(const Lookup& lookup, ExprPtr filter, const JobSetting& setting)
      : each_(*lookup.keys[0]),
        filter_(std::move(filter)),
        of_elements_{.keys = {each_.args[1]}, .other = lookup.other, .must_exist = lookup.must_exist},
        job_(job_for(of_elements_, nullptr, {setting.resources, setting.workers, KeptRows::kAll, setting.key_quota})),
        tallies_(setting.workers, Tally(setting)),
        workers_(setting.workers) {}

  const uint8_t* take(Rows& rows) override {
    Worker& worker = workers_[rows.worker];
    const uint8_t* selected = rows.select(nullptr, filter_);
    worker.outcomes.assign(selected, selected + rows.size);
    for (size_t row = 0; row < rows.size;) row = take_some(rows, row, worker);
    tallies_[rows.worker].count(worker.outcomes.data(), rows);
    return worker.outcomes.data();
  }

  void take_other(Rows& rows, const OtherTable& other) override { job_->take_other(rows, other); }
  void other_is_complete(const OtherTable& other) override { job_->other_is_complete(other); }
  [[nodiscard]] bool finds_failures_late() const override { return job_->finds_failures_late(); }

  void finish(Metric& out) override {
    Metric of_elements;
    of_elements.failed_rows = KeptRows();
    job_->finish(of_elements);
    for (const Worker& worker : workers_) {
      for (const Stretch& stretch : worker.stretches) fail_late(stretch, *of_elements.failed_rows.all());
    }
    for (const Tally& tally : tallies_) tally.add_to(out);
  }

 private:
  struct Worker {
    Rows elements;
    std::vector<Vector> columns;
    std::vector<uint8_t> outcomes;
    std::vector<Stretch> stretches;
  };

  /// Gives outcomes to the selected rows from `first` on. Returns the row at which it stopped.
  size_t take_some(Rows& rows, size_t first, Worker& worker) {
    const Vector& lists = rows.evaluator.values(*each_.args[0]);
    ElementReader reader(each_);
    Arena arena;
    std::vector<Value> values;
    std::vector<size_t> ends = {0};
    size_t end = first;
    for (; end < rows.size && values.size() < kEnoughAtOnce; ++end) {
      if (worker.outcomes[end] == kTrue) reader.read(lists.at(end), arena, values);
      ends.push_back(values.size());
    }

    Stretch stretch{rows.first + first, elements_taken_.fetch_add(values.size())};
    const std::span outcomes(look_up(values, stretch.first_element, rows.worker), values.size());
    for (size_t i = 0; first + i < end; ++i) {
      uint8_t& outcome = worker.outcomes[first + i];
      const size_t count = ends[i + 1] - ends[i];
      if (outcome == kTrue) outcome = outcome_of_row(outcomes.subspan(ends[i], count));
      stretch.layout.insert(stretch.layout.end(), count, true);
      stretch.layout.push_back(false);
      stretch.has_passed.push_back(outcome == kTrue);
    }
    if (finds_failures_late()) worker.stretches.push_back(std::move(stretch));
    return end;
  }

  const uint8_t* look_up(const std::vector<Value>& values, RowId first, unsigned number) {
    if (values.empty()) return nullptr;
    Worker& worker = workers_[number];
    // An Element has its list's column.
    worker.columns.resize(each_.column + 1);
    worker.columns.back() = {{Kind::Any}, Layout::Values, values.data()};
    Rows& elements = worker.elements;
    elements.worker = number;
    elements.first = first;
    elements.size = values.size();
    elements.columns = worker.columns.data();
    elements.evaluator.start(elements.columns, elements.size);
    return job_->take(elements);
  }

  void fail_late(const Stretch& stretch, const RowSet& failed_elements) {
    Tally& tally = tallies_[0];
    RowSet::Cursor failed(failed_elements, stretch.first_element);
    RowId element = stretch.first_element;
    size_t row = 0;
    for (const bool is_element : stretch.layout) {
      if (is_element) {
        ++element;
        continue;
      }
      if (failed.row() < element && stretch.has_passed[row]) {
        ++tally.failed;
        tally.failed_rows.add(stretch.first_row + row);
        tally.add_to_part_of(stretch.first_row, 1);
      }
      while (failed.row() < element) failed.advance();
      ++row;
    }
  }

  const Expr& each_;
  ExprPtr filter_;
  Lookup of_elements_;
  std::unique_ptr<Job> job_;
  std::vector<Tally> tallies_;
  std::deque<Worker> workers_;
  std::atomic<RowId> elements_taken_ = 0;
};

}  // namespace

std::unique_ptr<Job> element_lookup_job(const Lookup& lookup, const ExprPtr& filter, const JobSetting& setting) {
  return std::make_unique<ElementLookupJob>(lookup, filter, setting);
}

}  // namespace sluice
