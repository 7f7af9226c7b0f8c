#include "series/periods.h"

#include <algorithm>
#include <unordered_map>

#include "base/digest.h"
#include "base/fail.h"
#include "expr/evaluator.h"
#include "plan/masks.h"
#include "table/names.h"
#include "table/row_hashes.h"

namespace sluice {
namespace {

/// Stands for the start of the batch of rows with no time, which comes last.
constexpr int64_t kNoStart = INT64_MAX;
constexpr size_t kMostPeriods = 100'000;
// The years 1 to 9999.
constexpr int64_t kEarliestWallTime = -62'135'596'800;
constexpr int64_t kLatestWallTime = 253'402'300'799;

/// A sum of sums of cells' hashes would not change when two rows swap a cell.
uint64_t scrambled(uint64_t hash) { return (hash ^ hash >> 32) * 0x9E3779B97F4A7C15; }

/// Those of columns that are not there are for the checks to complain of.
ReadOptions options_for_time(ReadOptions options, const std::string& column) {
  const auto is_of_another = [&](const auto& entry) { return fold(entry.first) != fold(column); };
  std::erase_if(options.types, is_of_another);
  std::erase_if(options.null_values_by_field, is_of_another);
  return options;
}

}  // namespace

/// One thread of a pass.
class Periods::Sorter {
 public:
  Sorter(const Periods& periods, const std::function<bool(int64_t)>& is_wanted)
      : periods_(periods), hasher_(*periods.whole_, periods.left_out_), is_wanted_(is_wanted) {}

  void take(size_t part, const Batch& batch, Excerpts& excerpts) {
    hasher_.hash(part, batch, hashes_);
    evaluator_.start(batch.columns.data(), batch.size);
    const Vector& times = evaluator_.values(*periods_.time_);
    hands_.clear();
    ++batches_;
    const uint64_t of_folders = periods_.hash_of_folders(part);
    for (uint32_t row = 0; row < batch.size; ++row) {
      const bool is_malformed = batch.malformed != nullptr && batch.malformed[row] != 0;
      Known& period = period_of(is_malformed ? Value() : times.at(row));
      ++period.total.rows;
      period.total.hash += scrambled(hashes_[row] + of_folders);
      if (period.is_wanted) hand_of(period).rows.push_back(row);
    }
    excerpts.add(part, batch, hands_);
  }

  void add_to(Totals& totals) const {
    for (const auto& [start, period] : known_) {
      totals[start].rows += period.total.rows;
      totals[start].hash += period.total.hash;
    }
  }

 private:
  struct Known {
    int64_t start = 0;
    bool is_wanted = false;
    Total total;
    /// Its place among the hands of the batch of that number.
    size_t hand = 0;
    uint64_t batch = 0;
  };

  [[nodiscard]] int64_t start_of(const Value& time) const {
    if (!time.present()) return kNoStart;
    const Int128 wall = floor_divide(wall_clock_of(time, periods_.zone_), kNanosPerSecond);
    if (wall < kEarliestWallTime || wall > kLatestWallTime) return kNoStart;
    return start_of_period(static_cast<int64_t>(wall), periods_.period_);
  }

  Known& period_of(const Value& time) {
    const int64_t start = start_of(time);
    if (last_ != nullptr && last_->start == start) return *last_;
    const auto [known, is_new] = known_.try_emplace(start, Known{.start = start});
    if (is_new) known->second.is_wanted = is_wanted_(start);
    if (known_.size() > kMostPeriods)
      fail("{} has more than the limit of {} batches", periods_.table_name_, grouped(kMostPeriods));
    last_ = &known->second;
    return *last_;
  }

  Excerpts::Hand& hand_of(Known& period) {
    if (period.batch != batches_) {
      period.batch = batches_;
      period.hand = hands_.size();
      hands_.push_back({period.start});
    }
    return hands_[period.hand];
  }

  const Periods& periods_;
  RowHasher hasher_;
  const std::function<bool(int64_t)>& is_wanted_;
  Evaluator evaluator_;
  std::vector<uint64_t> hashes_;
  std::unordered_map<int64_t, Known> known_;
  Known* last_ = nullptr;
  std::vector<Excerpts::Hand> hands_;
  uint64_t batches_ = 0;
};

Periods::Periods(std::unique_ptr<Table> whole, const TableSpec& spec, const Secrecy& secrecy,
                 const std::function<bool(const std::string&)>& is_wanted, const RunContext& context)
    : whole_(std::move(whole)),
      table_name_(spec.name),
      period_(spec.batching.value().period),
      zone_(spec.options.locale.zone),
      is_published_(!spec.publish.empty()),
      resources_(context.resources),
      binder_(whole_->columns(), options_for_time(spec.options, spec.batching.value().column), context.now) {
  if (whole_->residence() == Residence::Engine)
    fail(
        "the rows of {} never leave their engine, so they cannot be split by a column; give one batch with `batch: "
        "NAME`",
        spec.name);
  try {
    time_ = binder_.bind(convert(Op::Read, column(spec.batching.value().column), Kind::Timestamp));
  } catch (const Error& error) {
    fail("the `batch` of {} needs a column of times: {}", spec.name, error.what());
  }
  const Masks masks(secrecy.masked);
  for (const Column& each : whole_->columns()) left_out_.push_back(secrecy.key.empty() && masks.touches(each.name));
  totals_ = pass([&](int64_t start) { return is_wanted(batch_starting(start).name); });

  const std::string method =
      keyed_digest(secrecy.key, secrecy.key.empty() ? join(secrecy.masked, ",") : "").substr(0, 8);
  for (const auto& [start, total] : totals_) {
    const std::string digest = keyed_digest(secrecy.key, std::to_string(total.hash)).substr(0, 32);
    found_.push_back({batch_starting(start), format("{} {} {}", total.rows, method, digest)});
    starts_[found_.back().named.name] = start;
  }
}

uint64_t Periods::hash_of_folders(size_t part) const {
  uint64_t hash = 0;
  for (const auto& [key, value] : whole_->parts()[part].partition) {
    const std::vector<size_t> columns = matching_columns(whole_->columns(), key);
    if (value && !columns.empty() && !left_out_[columns[0]])
      hash += hash_of_cell(hash_of_column_name(key), Value::of(Kind::Text, *value));
  }
  return hash;
}

NamedBatch Periods::batch_starting(int64_t start) const {
  return start == kNoStart ? NamedBatch{std::string(kUndatedBatch)} : batch_of_period(start, period_);
}

Periods::Totals Periods::pass(const std::function<bool(int64_t)>& is_wanted) {
  const ScanRequest request = request_for_whole_rows(*whole_, resources_);
  auto excerpts = std::make_unique<Excerpts>(*whole_, is_published_);
  std::vector<std::unique_ptr<Sorter>> sorters;
  for (unsigned i = 0; i < resources_.threads; ++i) sorters.push_back(std::make_unique<Sorter>(*this, is_wanted));
  whole_->scan(request, table_name_, [&](unsigned worker, size_t part, const Batch& batch) {
    sorters[worker]->take(part, batch, *excerpts);
  });
  kept_.push_back(std::move(excerpts));
  Totals totals;
  for (const std::unique_ptr<Sorter>& sorter : sorters) sorter->add_to(totals);
  return totals;
}

const Excerpts* Periods::keeper_of(int64_t start) const {
  const auto keeper = std::ranges::find_if(kept_, [start](const auto& excerpts) { return excerpts->has(start); });
  return keeper != kept_.end() ? keeper->get() : nullptr;
}

uint64_t Periods::rows_of(const std::string& batch) const {
  return emptied_.contains(batch) ? 0 : totals_.at(starts_.at(batch)).rows;
}

FoundBatch Periods::add_emptied(const std::string& batch) {
  emptied_.insert(batch);
  return {batch_starting(batch_named(batch).start.value_or(kNoStart)), "emptied"};
}

void Periods::keep(const std::set<std::string>& batches) {
  std::set<int64_t> lacking;
  for (const std::string& batch : batches) {
    if (starts_.contains(batch) && keeper_of(starts_.at(batch)) == nullptr) lacking.insert(starts_.at(batch));
  }
  if (!lacking.empty()) pass([&](int64_t start) { return lacking.contains(start); });
}

std::unique_ptr<Table> Periods::table_of(const std::string& batch) {
  if (emptied_.contains(batch)) return whole_->with_parts({without_rows(whole_->parts().at(0))});
  if (!starts_.contains(batch)) fail("no row of {} is in the batch {}", table_name_, batch);
  const int64_t start = starts_.at(batch);
  if (keeper_of(start) == nullptr) pass([this](int64_t other) { return keeper_of(other) == nullptr; });
  const Excerpts* keeper = keeper_of(start);
  if (keeper == nullptr) fail("{} changed while it was being read", table_name_);
  return whole_->with_parts(keeper->parts_of(start));
}

}  // namespace sluice
