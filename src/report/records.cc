#include "report/records.h"

#include <algorithm>
#include <optional>

#include "base/assert.h"
#include "base/fail.h"

namespace sluice {
namespace {

/// In the order in which they are first met.
std::vector<std::string> columns_of(const std::vector<const SourceRecord*>& records) {
  std::vector<std::string> columns;
  std::unordered_set<std::string_view> known;
  const auto add = [&](const std::string& name) {
    const bool is_new = known.insert(name).second;
    if (is_new) columns.push_back(name);
  };
  for (const SourceRecord* record : records) {
    for (const auto& [name, cell] : record->values) add(name);
    // A key that a JSON object lacks is what is at fault in it.
    for (const std::string& name : record->highlight) {
      const bool is_nested = name.find('.') != std::string::npos;
      if (!is_nested) add(name);
    }
  }
  return columns;
}

}  // namespace

std::vector<ShownRow> rows_shown_for(const TableResult& table, const CheckResult& check) {
  std::vector<ShownRow> rows;
  const Anomaly* shape = nullptr;
  for (const Anomaly& anomaly : table.anomalies) {
    const auto failed = std::ranges::find(anomaly.failed_checks, check.name, &FailedCheck::check);
    if (failed == anomaly.failed_checks.end() || anomaly.source_records.empty()) continue;
    if (anomaly.type == Anomaly::Type::Shape) {
      shape = &anomaly;
    } else {
      rows.push_back({&anomaly.source_records.front(), failed->adds_to_check ? failed->message : ""});
    }
  }
  if (shape == nullptr) return rows;
  // A rolled-up Shape Anomaly starts with the same rows as the Record Anomalies.
  for (size_t i = rows.size(); i < shape->source_records.size(); ++i) rows.push_back({&shape->source_records[i]});
  return rows;
}

std::vector<const SourceRecord*> with_those_beside(const SourceRecord& record) {
  std::vector<const SourceRecord*> records;
  for (const SourceRecord& other : record.beside) records.push_back(&other);
  records.push_back(&record);
  return records;
}

std::vector<ShownRow> with_those_beside(const std::vector<ShownRow>& rows) {
  std::vector<ShownRow> all;
  for (const ShownRow& row : rows) {
    for (const SourceRecord& other : row.record->beside) all.push_back({&other});
    all.push_back(row);
  }
  return all;
}

std::string label_of(const SourceRecord& record) {
  if (record.table.empty() || record.table == record.role) return record.role;
  return record.role.empty() ? record.table : format("{} ({})", record.role, record.table);
}

std::vector<const SourceRecord*> records_of(const std::vector<ShownRow>& rows) {
  std::vector<const SourceRecord*> records;
  for (const ShownRow& row : rows) records.push_back(row.record);
  return records;
}

RecordGrid::RecordGrid(const std::vector<const SourceRecord*>& records)
    : columns_(columns_of(records)), numbering_(numbering_of(records)) {
  for (const SourceRecord* record : records) {
    lookups_.try_emplace(record, *record);
    if (record->file != records.front()->file) several_files_ = true;
    if (!label_of(*record).empty()) has_labels_ = true;
  }
}

/// By lines if every record that has a number has a line.
RecordGrid::Numbering RecordGrid::numbering_of(const std::vector<const SourceRecord*>& records) {
  Numbering numbering = Numbering::None;
  for (const SourceRecord* record : records) {
    if (!record->row) continue;
    if (!record->line) return Numbering::Rows;
    numbering = Numbering::Lines;
  }
  return numbering;
}

std::string RecordGrid::place_heading() const {
  switch (numbering_) {
    case Numbering::None:
      return "";
    case Numbering::Lines:
      return "line";
    case Numbering::Rows:
      return "row";
  }
  unreachable();
}

std::string RecordGrid::number_of(const SourceRecord& record) const {
  const std::optional<uint64_t> number = numbering_ == Numbering::Lines ? record.line : record.row;
  return number ? std::to_string(*number) : "";
}

std::string RecordGrid::place_of(const SourceRecord& record) const {
  if (!several_files_ || record.file.empty()) return number_of(record);
  // After a colon, a number is taken for a line.
  return record.file + (numbering_ == Numbering::Lines ? ":" : " #") + number_of(record);
}

RecordGrid::Lookup::Lookup(const SourceRecord& record) {
  for (const auto& [name, cell] : record.values) cells.emplace(name, &cell);
  for (const std::string_view name : record.highlight) {
    at_fault.insert(name);
    if (cells.contains(name)) continue;
    for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1))
      at_fault.insert(name.substr(0, dot));
  }
}

const Cell& RecordGrid::cell_of(const SourceRecord& record, const std::string& column) const {
  static const Cell absent;
  const auto& cells = lookups_.at(&record).cells;
  const auto found = cells.find(column);
  return found != cells.end() ? *found->second : absent;
}

bool RecordGrid::is_at_fault(const SourceRecord& record, const std::string& column) const {
  return lookups_.at(&record).at_fault.contains(column);
}

}  // namespace sluice
