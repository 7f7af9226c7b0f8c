// A Diff as text, Markdown and JSON. In the other formats it is the report of its run.
#include "sluice/diff.h"

#include "base/assert.h"
#include "base/fail.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "report/format.h"
#include "report/page.h"
#include "report/renderers.h"
#include "report/text_rows.h"
#include "result/json.h"

namespace sluice {
namespace {

std::vector<std::string> notes_of(const Diff& found) {
  std::vector<std::string> notes;
  for (const TableResult& table : found.result.tables) {
    for (const std::string& note : table.notes) notes.push_back(format("{}: {}", table.name, note));
    for (const CheckResult& check : table.checks) notes.insert(notes.end(), check.notes.begin(), check.notes.end());
  }
  return notes;
}

std::string_view verdict_of(const Diff& found) { return found.equal ? "Equal" : "Different"; }

std::string counts_of(const Diff& found) {
  const std::string counts = format("{} added, {} removed, {} changed, {} unchanged", grouped(found.added),
                                    grouped(found.removed), grouped(found.changed), grouped(found.unchanged));
  return found.repeated_keys > 0 ? format("{}, {}", counts, grouped(found.repeated_keys, "repeated key")) : counts;
}

/// Each column that differs, and how.
std::vector<std::pair<std::string, std::string>> columns_of(const Diff& found) {
  std::vector<std::pair<std::string, std::string>> columns;
  for (const std::string& name : found.added_columns) columns.emplace_back(name, "only in new");
  for (const std::string& name : found.removed_columns) columns.emplace_back(name, "only in old");
  for (const auto& [name, rows] : found.changed_columns)
    columns.emplace_back(name, "changed in " + grouped(rows, "row"));
  return columns;
}

std::vector<ShownRow> rows_to_show(const Diff& found) {
  std::vector<ShownRow> rows;
  for (const SourceRecord& record : found.records) rows.push_back({&record});
  return rows;
}

void write_verdict(Page& page, const Diff& found) {
  const Page::Span verdict = found.equal ? Page::Span{"✓ EQUAL", Ink::Good} : Page::Span{"✗ DIFFERENT", Ink::Bad};
  page.line(0, {verdict, {"  " + counts_of(found)}}, 2);
}

void write_columns(Page& page, const Diff& found) {
  std::vector<std::vector<Page::Span>> lines = {{{"column", Ink::Faint}, {"difference", Ink::Faint}}};
  for (const auto& [name, difference] : columns_of(found)) lines.push_back({{name}, {difference}});
  if (lines.size() == 1) return;
  page.gap();
  page.grid(kDetailIndent, std::move(lines), {true, true});
}

std::string as_text(const Diff& found, const Terminal& terminal) {
  Page page(terminal);
  write_verdict(page, found);
  for (const TableResult& table : found.result.tables) {
    const std::string source = table.source.empty() ? "" : "  " + table.source;
    page.line(2, {{table.name, Ink::Strong}, {"  " + rows_of(table)}, {source, Ink::Faint}}, 4);
  }
  for (const std::string& note : notes_of(found)) page.line(2, {{"note: ", Ink::Warning}, {note}}, 8);
  write_columns(page, found);
  if (!found.records.empty()) page.gap();
  write_rows(page, rows_to_show(found));
  for (const std::string& deed : deeds_of(found.result)) {
    page.gap();
    page.line(0, {{deed}}, 2);
  }
  return page.text();
}

std::string as_markdown(const Diff& found) {
  std::string out = format("## {} {}\n\n{}\n\n", found.equal ? "✅" : "❌", verdict_of(found), counts_of(found));
  for (const TableResult& table : found.result.tables) {
    const std::string source = table.source.empty() ? "" : " from " + markdown_prose(table.source);
    out += format("- **{}**: {}{}\n", table.name, rows_of(table), source);
  }
  for (const std::string& deed : deeds_of(found.result)) out += format("- {}\n", markdown_prose(deed));
  for (const std::string& note : notes_of(found)) out += format("\nNote: {}\n", markdown_prose(note));
  const auto columns = columns_of(found);
  if (!columns.empty()) out += "\n| Column | Difference |\n| --- | --- |\n";
  for (const auto& [name, difference] : columns) out += format("| {} | {} |\n", markdown_prose(name), difference);
  if (!found.records.empty()) out += "\n" + markdown_rows(rows_to_show(found));
  return out;
}

void write_texts(JsonWriter& json, std::string_view key, const std::vector<std::string>& texts) {
  json.key(key).begin_array(kSpaced);
  for (const std::string& text : texts) json.string(escape_bad_bytes(text));
  json.end_array();
}

std::string as_json(const Diff& found) {
  JsonWriter json;
  json.begin_object(kLines).key("equal").boolean(found.equal);
  json.key("added").number(found.added).key("removed").number(found.removed);
  json.key("changed").number(found.changed).key("unchanged").number(found.unchanged);
  json.key("repeated_keys").number(found.repeated_keys);
  json.key("changed_columns").begin_object(kSpaced);
  for (const auto& [name, rows] : found.changed_columns) json.key(escape_bad_bytes(name)).number(rows);
  json.end_object();
  write_texts(json, "added_columns", found.added_columns);
  write_texts(json, "removed_columns", found.removed_columns);
  for (const TableResult& table : found.result.tables) {
    json.key(table.name).begin_object(kSpaced);
    json.key("source").string(escape_bad_bytes(table.source)).key("rows").number(table.rows).end_object();
  }
  write_texts(json, "notes", notes_of(found));
  std::string records(trim_unicode(write_part(found.records, JsonForm::Public)));
  replace_all(records, "\n", "\n  ");
  json.key("source_records").raw(records);
  return json.end_object().end_line().take();
}

}  // namespace

std::string render(const Diff& found, Format format, const Terminal& terminal) {
  switch (format) {
    case Format::Text:
      return as_text(found, terminal);
    case Format::Json:
      return as_json(found);
    case Format::Markdown:
      return as_markdown(found);
    case Format::Html:
      return render_html_under(verdict_of(found), counts_of(found), found.result);
    case Format::Junit:
      return render(found.result, format, terminal);
  }
  unreachable();
}

}  // namespace sluice
