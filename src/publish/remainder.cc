#include "publish/remainder.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "formats/json/key_search.h"
#include "formats/text/split.h"
#include "table/names.h"

namespace sluice {
namespace {

using Fields = std::set<std::string>;

/// The fields of `schema`, which holds for each file.
Fields needed_in_every_file(const PlannedTable& table) {
  Fields fields;
  for (const Check& check : table.spec.checks) {
    if (check.claim.is_about_columns) fields.insert(check.claim.fields.begin(), check.claim.fields.end());
  }
  return fields;
}

Fields stored_in(const Table::Part& part, const Fields& fields) {
  const ColumnIndex columns(part.source->columns());
  Fields stored;
  for (const std::string& field : fields) {
    if (!columns.matching(field).empty()) stored.insert(field);
  }
  return stored;
}

bool is_given_by_a_folder(const Table::Part& part, const std::string& field) {
  return std::ranges::any_of(part.partition, [&](const auto& folder) { return fold(folder.first) == fold(field); });
}

/// A key that the suite needs, and that only rows of JSON files that are `gone` have. Empty if there is none.
std::string lost_key(const PlannedTable& table, const RowSet& gone, const std::vector<std::string>& fields,
                     const Resources& resources) {
  const Fields in_every_file = needed_in_every_file(table);
  const std::vector<size_t> with_bad_rows = gone.parts();
  Fields unsettled(fields.begin(), fields.end());
  Fields kept_somewhere;
  Fields lost_somewhere;
  for (size_t number = 0; number < table.data->parts().size(); ++number) {
    const Table::Part& part = table.data->parts()[number];
    const Fields sought = stored_in(part, unsettled);
    LostKeys lost;
    const bool may_lose_keys = part.format == FileFormat::Json && std::ranges::binary_search(with_bad_rows, number);
    if (may_lose_keys) lost = keys_lost(*part.source, number, sought, gone, table.spec.name, resources);
    for (const std::string& field : sought) {
      if (lost.fields.contains(field) && !is_given_by_a_folder(part, field)) {
        if (in_every_file.contains(field) && lost.keeps_rows) return field;
        lost_somewhere.insert(field);
        continue;
      }
      kept_somewhere.insert(field);
      if (!in_every_file.contains(field)) unsettled.erase(field);
    }
  }
  const auto is_kept = [&](const std::string& field) { return kept_somewhere.contains(field); };
  const auto found = std::ranges::find_if_not(lost_somewhere, is_kept);
  return found != lost_somewhere.end() ? *found : "";
}

}  // namespace

std::string why_unreadable(const PlannedTable& table, const FailedRows& set_aside, uint64_t rows_left,
                           const std::vector<std::string>& fields, const Resources& resources) {
  if (set_aside.empty()) return "";
  const auto& parts = table.data->parts();
  if (rows_left == 0) {
    const auto is_blank = [&](const Table::Part& part) { return is_blank_without_rows(part, table.spec.options); };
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
