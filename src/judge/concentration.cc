#include "judge/concentration.h"

#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "store/file.h"

namespace sluice {
namespace {

struct Counts {
  uint64_t rows = 0;
  uint64_t failed = 0;
};

using Places = std::vector<std::pair<std::string, Counts>>;

/// Folded, since files may spell a name differently.
std::set<std::string> columns_read_by(const Measure& measure) {
  std::set<std::string> names;
  for (const ExprPtr& expr : measure.expressions()) {
    for (const std::string& name : column_names(expr)) names.insert(fold(name));
  }
  return names;
}

/// The partitions, and then the files. A key is left out if it is masked, or if the check reads it: its failures lie
/// there by definition, and it may equal a masked value. The files would tell that key's values apart, so they go too.
Places places_of(const PlannedTable& table, const Measure& measure, const Metric& metric,
                 const std::vector<uint64_t>& rows_by_part) {
  const std::set<std::string> read = columns_read_by(measure);
  std::map<std::string, Counts> partitions;
  Places files;
  bool has_hidden_key = false;
  for (size_t i = 0; i < rows_by_part.size(); ++i) {
    const Table::Part& part = table.data->parts()[i];
    const Counts there{rows_by_part[i], i < metric.failed_by_part.size() ? metric.failed_by_part[i] : 0};
    if (there.failed > 0) files.emplace_back(part.file->name, there);
    for (const auto& [key, value] : part.partition) {
      if (table.masks.touches(key) || read.contains(fold(key))) {
        has_hidden_key = true;
        continue;
      }
      Counts& total = partitions[escape_bad_bytes(format("{}={}", key, value.value_or("∅")))];
      total.rows += there.rows;
      total.failed += there.failed;
    }
  }
  Places places(partitions.begin(), partitions.end());
  if (!has_hidden_key) places.insert(places.end(), files.begin(), files.end());
  return places;
}

}  // namespace

std::optional<Concentration> concentration_of(const PlannedTable& table, const Measure& measure, const Metric& metric,
                                              const std::vector<uint64_t>& rows_by_part) {
  if (rows_by_part.size() < 2) return std::nullopt;
  const Int128 all_rows = std::reduce(rows_by_part.begin(), rows_by_part.end());
  std::optional<Concentration> best;
  Int128 best_shortfall = 0;
  for (const auto& [place, there] : places_of(table, measure, metric, rows_by_part)) {
    // Failing rows elsewhere, each times `all_rows`. If not even one is to be expected, finding none says nothing.
    const Int128 expected = metric.failed * (all_rows - there.rows);
    const Int128 found = (metric.failed - there.failed) * all_rows;
    if (expected < all_rows || 2 * found > expected || expected - found <= best_shortfall) continue;
    best = {place, there.failed};
    best_shortfall = expected - found;
  }
  return best;
}

}  // namespace sluice
