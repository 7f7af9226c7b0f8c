#include "publish/remainder.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "formats/text/text_source.h"
#include "table/names.h"

namespace sluice {
namespace {

using Fields = std::set<std::string>;

/// Looks through the rows that one JSON file keeps for keys that the file has.
class KeySearch {
 public:
  KeySearch(const PlannedTable& table, size_t part, const RowSet& gone, const Resources& resources)
      : source_(*table.data->parts()[part].source),
        index_(source_.columns()),
        part_(part),
        gone_(gone),
        resources_(resources),
        heartbeat_(resources, table.spec.name) {}

  /// Those of `fields` that no such row has.
  Fields lost_among(const Fields& fields) {
    for (const std::string& field : fields) unseen_.insert(column_of(field));
    look_for_values();
    look_for_nulls();
    Fields lost;
    for (const std::string& field : fields) {
      if (unseen_.contains(column_of(field))) lost.insert(field);
    }
    return lost;
  }

  /// After lost_among() has found any.
  [[nodiscard]] bool keeps_rows() const { return keeps_rows_; }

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

/// The fields of `schema`, which holds for each file.
Fields needed_in_every_file(const PlannedTable& table) {
  Fields fields;
  for (const Check& check : table.spec.checks) {
    if (check.claim.measures_for) fields.insert(check.claim.fields.begin(), check.claim.fields.end());
  }
  return fields;
}

/// A JSON file's columns are the keys that its rows have. Empty if the suite loses none that it needs.
std::string lost_key(const PlannedTable& table, const RowSet& gone, const std::vector<std::string>& fields,
                     const Resources& resources) {
  const Fields in_every_file = needed_in_every_file(table);
  const std::vector<size_t> with_bad_rows = gone.parts();
  Fields kept;
  Fields lost;
  for (size_t number = 0; number < table.data->parts().size(); ++number) {
    const Table::Part& part = table.data->parts()[number];
    const ColumnIndex stored(part.source->columns());
    Fields sought;
    for (const std::string& field : fields) {
      const bool is_settled = kept.contains(field) && !in_every_file.contains(field);
      if (!is_settled && !stored.matching(field).empty()) sought.insert(field);
    }
    const bool may_lose_keys = part.format == FileFormat::Json && std::ranges::binary_search(with_bad_rows, number);
    KeySearch search(table, number, gone, resources);
    const Fields lost_here = may_lose_keys && !sought.empty() ? search.lost_among(sought) : Fields();
    for (const std::string& field : sought) {
      const auto gives_it = [&](const auto& folder) { return fold(folder.first) == fold(field); };
      const bool is_lost = lost_here.contains(field) && std::ranges::none_of(part.partition, gives_it);
      if (is_lost && in_every_file.contains(field) && search.keeps_rows()) return field;
      (is_lost ? lost : kept).insert(field);
    }
  }
  const auto found = std::ranges::find_if(lost, [&](const std::string& field) { return !kept.contains(field); });
  return found != lost.end() ? *found : "";
}

}  // namespace

bool is_blank_without_rows(const PlannedTable& table, const Table::Part& part) {
  const auto* text = dynamic_cast<const TextSource*>(part.source.get());
  if (text == nullptr) return false;
  if (part.format != FileFormat::Json) return !table.spec.options.has_header;
  const bool is_array = !text->framing({}).end.empty();
  return !is_array;
}

std::string why_unreadable(const PlannedTable& table, const FailedRows& set_aside, uint64_t rows_left,
                           const std::vector<std::string>& fields, const Resources& resources) {
  if (set_aside.empty()) return "";
  const auto& parts = table.data->parts();
  if (rows_left == 0) {
    const auto is_blank = [&](const Table::Part& part) { return is_blank_without_rows(table, part); };
    if (!std::ranges::all_of(parts, is_blank)) return "";
    return format("quarantine would leave nothing of {} but an empty file, which reads as a failed upload",
                  table.spec.name);
  }
  if (std::ranges::find(parts, FileFormat::Json, &Table::Part::format) == parts.end()) return "";
  const std::string key = lost_key(table, set_aside.rows(), fields, resources);
  if (key.empty()) return "";
  return format("only rows that would be set aside have the key {}, so what is left of {} would not pass this suite",
                quote(key), table.spec.name);
}

}  // namespace sluice
