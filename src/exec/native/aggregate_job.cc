#include <algorithm>
#include <unordered_map>

#include "base/hash.h"
#include "exec/native/job.h"
#include "exec/native/list_guard.h"
#include "measure/exact_sum.h"
#include "value/convert.h"

namespace sluice {
namespace {

/// The least or the greatest value.
class Extreme {
 public:
  explicit Extreme(Statistic statistic) : sign_(statistic == Statistic::Min ? -1 : 1) {}

  void add(const Vector& values, const uint8_t* take, size_t count) {
    if (values.layout == Layout::Integers) return add_best_of(values, values.integers(), take, count);
    if (values.layout == Layout::Floats) return add_best_of(values, values.floats(), take, count);
    if (values.layout == Layout::Texts) return add_best_of(values, values.texts(), take, count);
    for (size_t i = 0; i < count; ++i) {
      if (take[i] == kTrue) add(values.at(i));
    }
  }

  void add(Value value) {
    if (value.kind == Kind::Cell) value.kind = Kind::Text;
    if (!value.present() || (best_.present() && compare(value, best(), locale_).value_or(0) * sign_ <= 0)) return;
    // So that the figure is spelled alike whichever of 1.5 and 1.50, or of 0 and -0, came first.
    best_ = is_exact(value.kind)        ? normalise(value)
            : value.kind == Kind::Float ? Value::floating(value.real + 0.0, value.single)
                                        : value;
    if (has_bytes(value.kind)) text_ = value.text();
  }

  [[nodiscard]] Value best() const { return has_bytes(best_.kind) ? Value::of(best_.kind, text_) : best_; }

 private:
  template <typename T>
  void add_best_of(const Vector& values, const T* items, const uint8_t* take, size_t count) {
    size_t at = std::find(take, take + count, kTrue) - take;
    if (at == count) return;
    T best = items[at];
    for (size_t i = at + 1; i < count; ++i) {
      if ((sign_ < 0 ? items[i] < best : items[i] > best) && take[i] == kTrue) [[unlikely]]
        best = items[at = i];
    }
    add(values.at(at));
  }

  int sign_;
  Locale locale_;
  Value best_;
  std::string text_;
};

/// Counts each value, for as long as there are few.
class Frequencies {
 public:
  void add(const Vector& values, const uint8_t* take, size_t count) {
    for (size_t i = 0; i < count && !too_many_; ++i) {
      if (take[i] != kTrue) continue;
      const Value value = values.at(i);
      add(is_text(value.kind) ? value.text() : std::string_view(spelled_ = to_text(value)), 1);
    }
  }

  void merge(const Frequencies& other) {
    too_many_ |= other.too_many_;
    for (const auto& [text, count] : other.counts_) add(text, count);
  }

  [[nodiscard]] std::vector<std::pair<std::string, uint64_t>> commonest() const {
    if (too_many_) return {};
    std::vector<std::pair<std::string, uint64_t>> sorted(counts_.begin(), counts_.end());
    std::ranges::sort(
        sorted, [](const auto& a, const auto& b) { return std::tie(b.second, a.first) < std::tie(a.second, b.first); });
    return sorted;
  }

 private:
  struct Hash {
    size_t operator()(std::string_view text) const noexcept { return hash_bytes(text); }
  };

  void add(std::string_view text, uint64_t count) {
    if (const auto known = counts_.find(text); known != counts_.end()) {
      known->second += count;
    } else if (too_many_ |= counts_.size() >= 1000 || text.size() > 1000; !too_many_) {
      counts_.emplace(arena_.keep(text), count);
    }
  }

  std::unordered_map<std::string_view, uint64_t, Hash> counts_;
  Arena arena_;
  std::string spelled_;
  bool too_many_ = false;
};

class AggregateJob : public Job {
 public:
  AggregateJob(const Measure& measure, const JobSetting& setting)
      : measure_(measure), aggregate_(std::get<Aggregate>(measure.kind)) {
    for (unsigned i = 0; i < setting.workers; ++i) {
      parts_.push_back({Tally(setting.rows_kept), Extreme(*aggregate_.statistic),
                        ExactSum(*aggregate_.statistic == Statistic::Stddev)});
    }
  }

  void take(Rows& rows) override {
    Part& part = parts_[rows.worker];
    if (!aggregate_.value && !measure_.filter) {
      // A malformed record is a row of the table, though no filter can select it.
      part.tally.counts.asserted +=
          rows.size - (rows.excluded != nullptr ? count_bytes(rows.excluded, rows.size, 1) : 0);
      return;
    }
    const Vector* values = aggregate_.value ? &rows.evaluator.values(*aggregate_.value) : nullptr;
    uint8_t* present = nullptr;
    if (values != nullptr && values->states != nullptr) {
      present = rows.scratch.room(rows.size);
      std::transform(values->states, values->states + rows.size, present, [](uint8_t state) { return state + 1; });
    }
    const uint8_t* outcomes = rows.select(present, measure_.filter);
    part.tally.count(outcomes, rows);
    const Statistic statistic = *aggregate_.statistic;
    if (values == nullptr || statistic == Statistic::Count) return;
    if (statistic == Statistic::Commonest) return part.frequencies.add(*values, outcomes, rows.size);
    if (statistic <= Statistic::Max) return part.extreme.add(*values, outcomes, rows.size);
    part.sum.add(*values, outcomes, rows.size);
  }

  void finish(Metric& out) override {
    Part& all = parts_[0];
    for (const Part& part : parts_) {
      part.tally.add_to(out);
      if (&part == &all) continue;
      all.extreme.add(part.extreme.best());
      all.sum.merge(part.sum);
      all.frequencies.merge(part.frequencies);
    }
    out.own = *aggregate_.statistic == Statistic::Commonest ? Figure(all.frequencies.commonest())
                                                            : Figure(figure(all, out.readable()));
  }

 private:
  struct Part {
    Tally tally;
    Extreme extreme;
    ExactSum sum;
    Frequencies frequencies;
  };

  [[nodiscard]] Value figure(const Part& all, uint64_t count) const {
    if (*aggregate_.statistic >= Statistic::Count) return Value::integer(count);
    return *aggregate_.statistic <= Statistic::Max ? all.extreme.best() : all.sum.figure(*aggregate_.statistic);
  }

  const Measure& measure_;
  const Aggregate& aggregate_;
  std::vector<Part> parts_;
};

}  // namespace

std::unique_ptr<Job> aggregate_job(const Measure& measure, const JobSetting& setting) {
  return guard_against_lists(std::make_unique<AggregateJob>(measure, setting), measure);
}

}  // namespace sluice
