#include <algorithm>
#include <functional>
#include <unordered_map>

#include "base/hash.h"
#include "measure/statistic.h"
#include "measure/statistic_state.h"

namespace sluice {
namespace {

/// Counts each value, for as long as they are few and short.
class Commonest {
 public:
  void add(const TakenValues& batch) {
    for (size_t row = 0; row < batch.size && !gave_up_; ++row) {
      if (batch.take[row] == 1) add(batch.values->at(row));
    }
  }

  void add(const Value& value) {
    if (is_text(value.kind)) return count(value.text(), 1);
    count(to_text(value), 1);
  }

  void merge(const Commonest& other) {
    if (other.gave_up_) gave_up_ = true;
    for (const auto& [text, copies] : other.counts_) count(text, copies);
  }

  [[nodiscard]] Figure::Frequencies finish() const {
    if (gave_up_) return {};
    Figure::Frequencies sorted(counts_.begin(), counts_.end());
    std::ranges::sort(sorted, [](const auto& a, const auto& b) {
      return a.second != b.second ? a.second > b.second : a.first < b.first;
    });
    return sorted;
  }

 private:
  static constexpr size_t kMostValues = 1000;
  static constexpr size_t kLongestText = 1000;

  struct Hash {
    using is_transparent = void;
    size_t operator()(std::string_view text) const { return hash_bytes(text); }
  };

  void count(std::string_view text, uint64_t copies) {
    if (const auto known = counts_.find(text); known != counts_.end()) {
      known->second += copies;
    } else if (counts_.size() < kMostValues && text.size() <= kLongestText) {
      counts_.emplace(text, copies);
    } else {
      gave_up_ = true;
    }
  }

  std::unordered_map<std::string, uint64_t, Hash, std::equal_to<>> counts_;
  bool gave_up_ = false;
};

}  // namespace

const Statistic& commonest_statistic() {
  static constexpr Statistic kStatistic{
      .name = "commonest",
      .noun = "commonest values",
      .yields = Statistic::Yields::Frequencies,
      .new_state = state_made_of<Commonest>,
  };
  return kStatistic;
}

}  // namespace sluice
