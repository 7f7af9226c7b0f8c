// For a pull request or a job summary.
#include <algorithm>
#include <cctype>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "report/background.h"
#include "report/escape.h"
#include "report/format.h"
#include "report/records.h"
#include "report/renderers.h"

namespace sluice {
namespace {

constexpr size_t kMostColumns = 20;
constexpr size_t kLongestMarkdownCell = 80;

bool is_alphanumeric_at(std::string_view text, size_t at) {
  return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

bool is_formatting(std::string_view text, size_t at) {
  const bool inside_word = at > 0 && is_alphanumeric_at(text, at - 1) && is_alphanumeric_at(text, at + 1);
  if (text[at] == '_') return !inside_word;
  return std::string_view("\\`*[]|~$").find(text[at]) != std::string_view::npos;
}

/// Whether GitHub would make a link or a mention of what goes on after `at`.
bool leads_into_link(std::string_view text, size_t at) {
  const bool is_mention = text[at] == '@';
  const bool is_issue = text[at] == '#' && is_alphanumeric_at(text, at + 1);
  const bool ends_scheme = text.substr(at).starts_with("://");
  const bool ends_www = at >= 2 && lower(text.substr(at - 2, 4)) == "www.";
  return is_mention || is_issue || ends_scheme || ends_www;
}

/// Escapes what would be formatting, HTML or a link. An empty comment breaks up what GitHub would link or mention.
std::string prose(std::string_view raw) {
  const std::string text = printable(raw);
  std::string out;
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string character(1, text[at]);
    const bool is_html = character == "<" || character == ">" || character == "&";
    if (is_formatting(text, at)) out += '\\';
    out += is_html ? markup(character) : character;
    if (leads_into_link(text, at)) out += "<!---->";
  }
  return out;
}

std::string_view sign_of(Status status) {
  switch (status) {
    case Status::Passed:
      return "✅";
    case Status::Failed:
      return "❌";
    case Status::Warned:
    case Status::NoRows:
      return "⚠️";
    case Status::Quarantined:
      return "📦";
    case Status::Error:
      return "🛑";
    case Status::Waived:
      return "📝";
    case Status::Learning:
      return "⏳";
  }
  unreachable();
}

std::string table_row(const std::vector<std::string>& cells) { return "| " + join(cells, " | ") + " |\n"; }

std::string table_head(const std::vector<std::string>& cells) {
  return table_row(cells) + table_row(std::vector<std::string>(cells.size(), "---"));
}

/// The first columns, and every later one with a cell at fault.
std::vector<std::string> columns_to_show(const RecordGrid& grid, const std::vector<ShownRow>& rows) {
  std::vector<std::string> columns;
  for (const std::string& column : grid.columns()) {
    const auto at_fault = [&](const ShownRow& row) { return grid.is_at_fault(*row.record, column); };
    if (columns.size() < kMostColumns || std::ranges::any_of(rows, at_fault)) columns.push_back(column);
  }
  return columns;
}

std::string cell_text(const RecordGrid& grid, const SourceRecord& record, const std::string& column) {
  const std::string whole = plain_cell(grid.cell_of(record, column));
  const std::string_view start = first_code_points(whole, kLongestMarkdownCell);
  const std::string text = prose(start) + (start.size() < whole.size() ? "…" : "");
  return grid.is_at_fault(record, column) ? format("»**{}**«", text) : text;
}

std::string records_table(const std::vector<ShownRow>& rows) {
  const RecordGrid grid(records_of(rows));
  const std::vector<std::string> columns = columns_to_show(grid, rows);
  const bool has_remarks =
      std::ranges::any_of(rows, [](const ShownRow& row) { return !row.message.empty() || row.record->text; });
  std::vector<std::string> headings;
  if (grid.has_labels()) headings.emplace_back();
  if (grid.has_places()) headings.push_back(grid.place_heading());
  for (const std::string& column : columns) headings.push_back(prose(column));
  if (has_remarks) headings.emplace_back();
  std::string out = table_head(headings);
  for (const auto& [record, message] : rows) {
    std::vector<std::string> cells;
    if (grid.has_labels()) cells.push_back(prose(label_of(*record)));
    if (grid.has_places()) cells.push_back(prose(grid.place_of(*record)));
    for (const std::string& column : columns) cells.push_back(cell_text(grid, *record, column));
    if (has_remarks) cells.push_back(prose(record->text.value_or(message)));
    out += table_row(cells);
  }
  return out;
}

std::string check_row(const Result& result, const TableResult& table, const CheckResult& check) {
  std::string outcome = prose(outcome_in(result, table, check) + bracketed_past_of(check, result));
  if (check.status != Status::Passed && !check.description.empty()) outcome += "<br>" + prose(check.description);
  if (!check.owner.empty()) outcome += "<br>Owner: " + prose(check.owner);
  if (check.waiver) outcome += "<br>" + prose(waiver_of(check));
  for (const std::string& line : explanation_lines(check)) outcome += "<br>" + prose(line);
  for (const std::string& note : check.notes) outcome += "<br>Note: " + prose(note);
  return table_row({format("{} {}", sign_of(check.status), to_string(check.status)), prose(check.name), outcome});
}

/// Words about a gate of the table's own must not run into its source.
std::string rows_and_source_of(const TableResult& table) {
  std::string rows = prose(rows_of(table));
  if (table.source.empty()) return rows;
  if (table.success.has_value()) return format("From {}: {}", prose(table.source), rows);
  return format("{} from {}", rows, prose(table.source));
}

std::string table_section(const Result& result, const TableResult& table) {
  std::string out = format("\n### {}\n\n{}\n\n", prose(table.name), rows_and_source_of(table));
  if (!table.owner.empty()) out += format("Owner: {}\n\n", prose(table.owner));
  if (!table.error.empty()) out += format("**Error:** {}\n\n", prose(error_in(result, table)));
  for (const std::string& note : table.notes) out += format("Note: {}\n\n", prose(note));
  if (!table.checks.empty()) out += table_head({"Status", "Check", "Result"});
  for (const CheckResult& check : table.checks) out += check_row(result, table, check);
  for (const CheckResult& check : table.checks) {
    const std::vector<ShownRow> rows = with_those_beside(rows_shown_for(table, check));
    if (!rows.empty()) out += format("\n#### Rows that fail {}\n\n{}", prose(check.name), records_table(rows));
  }
  return out;
}

}  // namespace

std::string markdown_prose(std::string_view text) { return prose(text); }

std::string markdown_rows(const std::vector<ShownRow>& rows) { return records_table(with_those_beside(rows)); }

std::string render_markdown(const Result& result) {
  const std::string scan =
      result.tables.empty() ? "" : format("{}scan {}, ", prose(batch_before_scan(result.scan)), result.scan.id);
  std::string out = format("## {}\n\n{} ({}{})\n", result.success ? "✅ Gate open" : "❌ Gate closed",
                           summary_of(result), scan, prose(result.scan.started_at));
  if (const std::string origin = origin_of(result.scan); !origin.empty()) out += format("\n{}\n", prose(origin));
  if (!result.error.empty()) out += format("\n**Error:** {}\n", prose(result.error));
  for (const std::string& warning : result.warnings) out += format("\n**Warning:** {}\n", prose(warning));
  const std::vector<std::string> deeds = deeds_of(result);
  if (!deeds.empty()) out += "\n";
  for (const std::string& deed : deeds) out += format("- {}\n", prose(deed));
  for (const TableResult& table : result.tables) out += table_section(result, table);
  return out;
}

}  // namespace sluice
