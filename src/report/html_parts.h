// What the files that make report_view() share.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "report/html_views.h"

namespace sluice {

/// A table of a report.
struct ShownTable {
  const Result& result;
  const TableResult& table;
  const ReportLinks& links;
  /// The page's filters know tables and checks by numbers, which count from 1 in the result's order.
  size_t number;
  size_t first_check_number;
  /// The gravest first.
  std::vector<const CheckResult*> checks;

  [[nodiscard]] size_t number_of(const CheckResult& check) const {
    return first_check_number + (&check - table.checks.data());
  }
};

/// 0 for the gravest.
size_t rank_of(Status status);

/// label_of(), but `would quarantine` if the run set no row aside.
std::string_view label_in(const Result& result, Status status);

View table_view(const ShownTable& shown);

/// For anomalies.html: each Shape Anomaly, and then the Record Anomalies under the gravest check that each fails.
View anomaly_cards(const ShownTable& shown);

/// A row of source_records.html, and the view for record_anomaly.html that stands above it, or null.
struct HeadedRecord {
  const SourceRecord* record;
  View heading;
};

/// There must be at least one. `extent` says how many of the failing rows they are.
View records_view(std::vector<HeadedRecord> rows, const std::string& extent);

/// `first 10 of 46 rows`, or `3 rows`.
std::string extent_of_rows(uint64_t shown, std::optional<uint64_t> failed_rows);

}  // namespace sluice
