#include "base/fail.h"
#include "measure/statistic_state.h"
#include "measure/statistics/interpolate.h"
#include "measure/statistics/kept_values.h"
#include "measure/statistics/quantile_sql.h"

namespace sluice {
namespace {

class Quantiles final : public StatisticState {
 public:
  explicit Quantiles(const StateSetting& setting) : quantile_(setting.quantile), values_(setting.memory) {}

  static std::unique_ptr<StatisticState> make(const StateSetting& setting) {
    return std::make_unique<Quantiles>(setting);
  }

  void grow_to(size_t groups) override { values_.grow_to(groups); }

  void update(const TakenValues& batch, GroupId group) override {
    SLUICE_ASSERT(group < values_.groups());
    values_.add(batch, std::vector<GroupId>(values_.groups() > 1 ? batch.size : 0, group));
  }

  void update(const TakenValues& batch, std::span<const GroupId> groups) override {
    SLUICE_ASSERT(groups.size() == batch.size);
    values_.add(batch, groups);
  }

  void merge(const StatisticState& other, std::span<const GroupId> theirs, std::span<const GroupId> /*ours*/) override {
    if (!theirs.empty()) values_.share(dynamic_cast<const Quantiles&>(other).values_);
  }

  [[nodiscard]] Figure finish(GroupId group) override {
    if (values_.met_months()) fail("a quantile cannot be taken of durations in months, whose lengths vary");
    const uint64_t count = values_.count(group);
    if (count == 0) return {};
    const QuantileRanks ranks = ranks_of_quantile(count, quantile_);
    const auto [lower, upper] = values_.at_ranks(group, ranks);
    return Figure(interpolate(ranks, lower, upper));
  }

 private:
  uint32_t quantile_;
  KeptValues values_;
};

}  // namespace

/// Aggregate::quantile says which. A rule offers it as `median`, and as a percentile such as `p99`.
const Statistic& quantile_statistic() {
  static constexpr Statistic kStatistic{
      .name = "median",
      .noun = "quantile",
      .yields = Statistic::Yields::OneOfTheValues,
      .explanation =
          "`median` and percentiles such as `p99` are exact, of numbers or of times. One that falls between two "
          "values is interpolated, as by SQL's `percentile_cont`.",
      .operand = read_like_bounds,
      .new_state = Quantiles::make,
      .keeps_values = true,
      .ask = ask_for_quantile,
      .plain_sql = plain_sql_of_quantile,
  };
  return kStatistic;
}

}  // namespace sluice
