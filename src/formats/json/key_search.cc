#include "formats/json/key_search.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "table/names.h"

namespace sluice {
namespace {

/// Looks through the rows that one JSON file keeps for keys that the file has.
class KeySearch {
 public:
  KeySearch(Source& source, size_t part, const RowSet& gone, const std::string& table, const Resources& resources)
      : source_(source),
        index_(source_.columns()),
        part_(part),
        gone_(gone),
        resources_(resources),
        heartbeat_(resources, table) {}

  LostKeys lost_among(const std::set<std::string>& fields) {
    for (const std::string& field : fields) unseen_.insert(column_of(field));
    look_for_values();
    look_for_nulls();
    LostKeys lost{.keeps_rows = keeps_rows_};
    for (const std::string& field : fields) {
      if (unseen_.contains(column_of(field))) lost.fields.insert(field);
    }
    return lost;
  }

 private:
  [[nodiscard]] size_t column_of(const std::string& field) const { return index_.matching(field)[0]; }

  /// This mostly ends with the first row.
  void look_for_values() {
    const ScanRequest request{.columns = {unseen_.begin(), unseen_.end()}, .resources = resources_};
    const auto scan = source_.scan(request);
    const auto reader = scan->reader();
    for (Batch batch; !unseen_.empty() && reader->next(batch);) {
      for (size_t row = 0; row < batch.size && !unseen_.empty(); ++row) {
        if (gone_.contains(row_id(part_, batch.first_row + row))) continue;
        keeps_rows_ = true;
        for (size_t i = 0; i < request.columns.size(); ++i) {
          if (batch.columns[i].at(row).kind != Kind::Missing) unseen_.erase(request.columns[i]);
        }
      }
      rows_ = batch.first_row + batch.size;
      heartbeat_.beat(rows_);
    }
  }

  /// A scan does not tell a key that holds null from one that is absent, but a whole record does.
  void look_for_nulls() {
    constexpr uint64_t kAtATime = 16384;
    for (uint64_t first = 0; first < rows_ && !unseen_.empty(); first += kAtATime) {
      std::vector<uint64_t> rows;
      for (uint64_t row = first; row < std::min(first + kAtATime, rows_); ++row) {
        if (!gone_.contains(row_id(part_, row))) rows.push_back(row);
      }
      for (const Record& record : source_.fetch(rows, resources_)) {
        for (const Record::Field& field : record.fields) {
          for (const size_t column : index_.matching(field.name)) unseen_.erase(column);
        }
      }
      heartbeat_.beat(first);
    }
  }

  Source& source_;
  ColumnIndex index_;
  size_t part_;
  const RowSet& gone_;
  const Resources& resources_;
  Heartbeat heartbeat_;
  /// Positions among the source's columns.
  std::set<size_t> unseen_;
  uint64_t rows_ = 0;
  bool keeps_rows_ = false;
};

}  // namespace

LostKeys keys_lost(Source& source, size_t part, const std::set<std::string>& fields, const RowSet& gone,
                   const std::string& table, const Resources& resources) {
  if (fields.empty()) return {};
  return KeySearch(source, part, gone, table, resources).lost_among(fields);
}

}  // namespace sluice
