#include "init/profile_page.h"

#include <string>
#include <utility>
#include <vector>

#include "report/format.h"

namespace sluice {
namespace {

std::string shown(const Value& value, Kind kind) {
  constexpr size_t kLengthOfDate = 10;
  const bool is_whole_day = kind == Kind::Date && value.exact % kNanosPerDay == 0;
  return is_whole_day ? to_text(value).substr(0, kLengthOfDate) : to_text(value);
}

std::string values_of(const ColumnProfile& column, const TableProfile& table) {
  if (column.hidden) return std::string(kMasked);
  if (column.least.present() && column.kind != Kind::Boolean)
    return format("{} to {}", shown(column.least, column.kind), shown(column.greatest, column.kind));
  std::vector<std::string> common;
  for (const auto& [text, count] : column.commonest) {
    if (common.size() < 3 && count > 1)
      common.push_back(format("{} ({})", plain_cell({Cell::Kind::Text, std::string(first_code_points(text, 20))}),
                              percentage(count, table.rows)));
  }
  return join(common, ", ");
}

}  // namespace

void write_profile(Page& page, const TableProfile& table) {
  page.line(0, {{table.spec.name, Ink::Strong},
                {format("  {} rows, {}", grouped(table.rows), counted(table.columns.size(), "column"))}});
  std::vector<std::vector<Page::Span>> rows(1);
  for (const char* heading : {"column", "type", "missing", "empty", "distinct", "range or commonest values"})
    rows[0].push_back({heading, Ink::Faint});
  for (const ColumnProfile& column : table.columns) {
    rows.push_back({{column.name},
                    {column.kind == kAnyNumber ? "number" : std::string(to_string(column.kind))},
                    {grouped(column.missing)},
                    {grouped(column.empty_strings)},
                    {grouped(column.distinct)},
                    {values_of(column, table)}});
  }
  page.grid(2, std::move(rows), std::vector<bool>(6, true));
  page.gap();
}

}  // namespace sluice
