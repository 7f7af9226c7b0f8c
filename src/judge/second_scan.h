// What is measured only once the first scan's figures call for it, so that the usual run never pays for it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "judge/baselines.h"
#include "plan/planner.h"
#include "suite/to_filter.h"

namespace sluice {

/// What a rule about the table is given to judge.
Facts facts_for(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check,
                const Baselines& baselines, std::vector<const Metric*> metrics);

/// A check's metrics if a word such as `NA` is text in a table rule's filter, or in the groups of a rule about order.
/// The first scan took it for a missing value.
struct TextReading {
  std::string column;
  std::string word;
  /// The position of the table that holds the column.
  size_t table = 0;
  /// For each of the check's measures.
  std::vector<const Metric*> metrics;
};

class SecondScan {
 public:
  /// `first` was measured by `plan`, whose rows set aside are left out here too.
  SecondScan(const PlannedSuite& suite, const Plan& plan, const ScanMetrics& first, const Baselines& baselines,
             const Resources& resources);

  /// For each of Claim::further_measures, or none if they were not needed.
  [[nodiscard]] std::vector<const Metric*> further(const PlannedCheck& check) const;
  /// For a check whose filter or `to_filter` selected nothing: the rows that it would if case and surrounding space
  /// were ignored.
  [[nodiscard]] uint64_t nearly_selected(const PlannedCheck& check) const;
  /// The rows of the other table that the check's `to_filter` could not read.
  [[nodiscard]] uint64_t unreadable_in_other(const PlannedCheck& check) const;
  /// Nothing unless the first scan met such a word there.
  [[nodiscard]] std::optional<TextReading> text_reading(const PlannedCheck& check) const;
  /// Why what the check needed could not be measured, if it could not.
  [[nodiscard]] std::optional<std::string> error(const PlannedCheck& check) const;

 private:
  /// As positions in `metrics_.measures`.
  struct Asked {
    std::vector<size_t> further;
    std::vector<size_t> loose_filters;
    uint64_t unreadable_in_other = 0;
    /// With the first scan's metrics, and by their places among those, the ones that are measured again.
    std::optional<TextReading> text_reading;
    std::map<size_t, size_t> read_as_text;
    std::optional<std::string> error;
  };

  void ask(size_t table, const PlannedCheck& check, const ScanMetrics& first, const Baselines& baselines);
  void ask_about_to_filter(const PlannedCheck& check, const ToFilter& to_filter, const ScanMetrics& first);
  /// `filter` is unbound, and over `table`.
  void ask_for_loose_filter(size_t table, const PlannedCheck& check, const ExprPtr& filter);
  void ask_for_text_reading(size_t table, const PlannedCheck& check, const std::vector<const Metric*>& first);
  void ask_for_further_measures(size_t table, const PlannedCheck& check);

  const PlannedSuite& suite_;
  Plan plan_;
  std::map<const PlannedCheck*, Asked> asked_;
  ScanMetrics metrics_;
};

}  // namespace sluice
