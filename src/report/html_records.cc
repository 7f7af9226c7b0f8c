// Source Records as a table.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "report/format.h"
#include "report/html_parts.h"
#include "report/records.h"

namespace sluice {
namespace {

/// With more, the columns at fault are moved to the front, and print leaves out the rest.
constexpr size_t kMostColumnsInOrder = 8;

/// A cell's text. With a `token`, which is its style, the text stands for a value that cannot be shown.
struct CellText {
  std::string text;
  std::string token;
};

CellText text_of(const Cell& cell) {
  switch (cell.kind) {
    case Cell::Kind::Missing:
      return {cell.text.empty() ? "missing" : format("missing ({})", cell.text), "missing"};
    case Cell::Kind::Masked:
      return {cell.text, "masked"};
    case Cell::Kind::Text:
      return cell.text.empty() ? CellText{"empty", "empty"} : CellText{plain_cell(cell)};
    case Cell::Kind::Number:
    case Cell::Kind::Boolean:
    case Cell::Kind::Json:
      return {cell.text};
  }
  unreachable();
}

/// A row's cells. Most are plain, and inja joins a run of those many times faster than it loops over them.
class Cells {
 public:
  void add(const Cell& cell, const std::string& column, bool at_fault) {
    CellText shown = text_of(cell);
    const bool is_plain = shown.token.empty() && !at_fault && shown.text.find('\n') == std::string::npos;
    if (is_plain) {
      if (runs_.empty() || !runs_.back().is_array()) runs_.push_back(View::array());
      runs_.back().push_back(std::move(shown.text));
      return;
    }
    View& run = runs_.emplace_back();
    run["lines"] = split(shown.text, '\n');
    run["token"] = text_or_null(shown.token);
    run["fault"] = at_fault ? View(column) : View();
  }

  View take() { return std::move(runs_); }

 private:
  View runs_ = View::array();
};

/// The first column, which most often names the row, stays first. Then come those at fault in the most rows.
std::vector<std::string> faults_first(const RecordGrid& grid, const std::vector<const SourceRecord*>& records) {
  std::vector<std::pair<std::string, size_t>> faults;
  for (const std::string& column : grid.columns()) {
    const auto is_at_fault = [&](const SourceRecord* record) { return grid.is_at_fault(*record, column); };
    faults.emplace_back(column, std::ranges::count_if(records, is_at_fault));
  }
  std::stable_sort(faults.begin() + 1, faults.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
  std::vector<std::string> columns;
  for (auto& [column, rows] : faults) columns.push_back(std::move(column));
  return columns;
}

View cells_of(const SourceRecord& record, const RecordGrid& grid, const std::vector<std::string>& columns) {
  Cells cells;
  for (const std::string& column : columns)
    cells.add(grid.cell_of(record, column), column, grid.is_at_fault(record, column));
  const bool is_malformed = columns.empty();
  if (is_malformed)
    cells.add(record.text ? Cell{Cell::Kind::Text, *record.text} : Cell{Cell::Kind::Masked, "<masked>"}, "record",
              true);
  return cells.take();
}

View line_of(const SourceRecord& record, const RecordGrid& grid, const std::vector<std::string>& columns) {
  View line;
  line["file"] = grid.has_several_files() ? text_or_null(record.file) : View();
  line["place"] = grid.has_places() ? View(grid.number_of(record)) : View();
  line["label"] = grid.has_labels() ? View(label_of(record)) : View();
  line["cells"] = cells_of(record, grid, columns);
  return line;
}

}  // namespace

std::string extent_of_rows(uint64_t shown, std::optional<uint64_t> failed_rows) {
  if (failed_rows <= shown) return grouped(shown, "row");
  return format("first {} of {}", grouped(shown), grouped(*failed_rows, "row"));
}

View records_view(std::vector<HeadedRecord> rows, const std::string& extent) {
  std::vector<const SourceRecord*> records;
  for (const HeadedRecord& row : rows) std::ranges::copy(with_those_beside(*row.record), std::back_inserter(records));
  const RecordGrid grid(records);
  const bool is_wide = grid.columns().size() > kMostColumnsInOrder;
  const std::vector<std::string> columns = is_wide ? faults_first(grid, records) : grid.columns();

  View view = {{"extent", extent},
               {"file", grid.has_several_files() ? View() : text_or_null(records.front()->file)},
               {"is_wide", is_wide},
               {"is_reordered", columns != grid.columns()},
               {"has_several_files", grid.has_several_files()},
               {"has_labels", grid.has_labels()},
               {"place_heading", text_or_null(grid.place_heading())}};
  view["columns"] = columns.empty() ? View::array({"record"}) : View(columns);
  View& shown = view["rows"] = View::array();
  for (HeadedRecord& row : rows) {
    View& each = shown.emplace_back();
    each["heading"] = std::move(row.heading);
    each["span"] = view["columns"].size() + (grid.has_places() ? 1 : 0) + (grid.has_labels() ? 1 : 0);
    View& lines = each["lines"] = View::array();
    for (const SourceRecord* record : with_those_beside(*row.record)) lines.push_back(line_of(*record, grid, columns));
  }
  return view;
}

View source_records_view(const std::vector<SourceRecord>& records, std::optional<uint64_t> failed_rows) {
  if (records.empty()) return nullptr;
  std::vector<HeadedRecord> rows;
  for (const SourceRecord& record : records) rows.push_back({&record});
  return records_view(std::move(rows), extent_of_rows(records.size(), failed_rows));
}

}  // namespace sluice
