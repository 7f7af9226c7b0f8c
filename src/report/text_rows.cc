#include "report/text_rows.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "report/format.h"

namespace sluice {
namespace {

using Spans = std::vector<Page::Span>;

bool is_malformed(const SourceRecord& record) { return record.values.empty() && record.highlight.empty(); }

void write_malformed(Page& page, const SourceRecord& record) {
  const std::string start = record.text ? format("  »{}«", first_code_points(*record.text, 200)) : "";
  page.line(kDetailIndent,
            {{format("{}, line {}", record.file, record.line.value_or(0)), Ink::Faint}, {start, Ink::Fault}});
}

Spans cells_of(const RecordGrid& grid, const SourceRecord& record) {
  Spans cells;
  if (grid.has_labels()) cells.push_back({label_of(record), Ink::Faint});
  if (grid.has_places()) cells.push_back({grid.place_of(record), Ink::Faint});
  for (const std::string& column : grid.columns()) {
    const std::string text = plain_cell(grid.cell_of(record, column));
    cells.push_back(grid.is_at_fault(record, column) ? Page::Span{"»" + text + "«", Ink::Fault} : Page::Span{text});
  }
  return cells;
}

/// The `leading` columns, those with a cell at fault, and the messages.
std::vector<bool> essential_columns(const std::vector<Spans>& lines, size_t leading) {
  std::vector<bool> essential(lines.front().size(), false);
  for (const Spans& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) {
      if (i < leading || line[i].ink == Ink::Fault || line[i].ink == Ink::Warning) essential[i] = true;
    }
  }
  return essential;
}

void write_grid(Page& page, const std::vector<ShownRow>& rows) {
  const RecordGrid grid(records_of(rows));
  const bool has_messages = std::ranges::any_of(rows, [](const ShownRow& row) { return !row.message.empty(); });
  Spans headings;
  if (grid.has_labels()) headings.push_back({"", Ink::Faint});
  if (grid.has_places()) headings.push_back({grid.place_heading(), Ink::Faint});
  for (const std::string& column : grid.columns()) headings.push_back({column, Ink::Faint});
  if (has_messages) headings.push_back({"", Ink::Faint});
  std::vector<Spans> lines = {headings};
  for (const ShownRow& row : rows) {
    lines.push_back(cells_of(grid, *row.record));
    if (has_messages) lines.back().push_back({row.message, Ink::Warning});
  }
  const std::vector<bool> essential = essential_columns(lines, grid.has_labels() ? 2 : 1);
  page.grid(kDetailIndent, std::move(lines), essential);
}

}  // namespace

void write_rows(Page& page, const std::vector<ShownRow>& rows) {
  std::vector<ShownRow> well_formed;
  for (const ShownRow& row : rows) {
    if (is_malformed(*row.record)) {
      write_malformed(page, *row.record);
    } else {
      well_formed.push_back(row);
    }
  }
  if (!well_formed.empty()) write_grid(page, with_those_beside(well_formed));
}

}  // namespace sluice
