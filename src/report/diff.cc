// A Diff as text and as JSON. In the other formats it is the report of its run.
#include "sluice/diff.h"

#include "base/assert.h"
#include "base/fail.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "report/format.h"
#include "report/page.h"
#include "report/text_rows.h"
#include "result/json.h"

namespace sluice {
namespace {

using Layout = JsonWriter::Layout;

std::vector<std::string> notes_of(const Diff& found) {
  std::vector<std::string> notes;
  for (const TableResult& table : found.result.tables) {
    for (const std::string& note : table.notes) notes.push_back(format("{}: {}", table.name, note));
    for (const CheckResult& check : table.checks) notes.insert(notes.end(), check.notes.begin(), check.notes.end());
  }
  return notes;
}

void write_verdict(Page& page, const Diff& found) {
  std::string counts = format("  {} added, {} removed, {} changed, {} unchanged", grouped(found.added),
                              grouped(found.removed), grouped(found.changed), grouped(found.unchanged));
  if (found.repeated_keys > 0) counts += ", " + grouped(found.repeated_keys, "repeated key");
  page.line(0, {found.equal ? Page::Span{"✓ EQUAL", Ink::Good} : Page::Span{"✗ DIFFERENT", Ink::Bad}, {counts}}, 2);
}

void write_columns(Page& page, const Diff& found) {
  std::vector<std::vector<Page::Span>> lines = {{{"column", Ink::Faint}, {"difference", Ink::Faint}}};
  for (const std::string& name : found.added_columns) lines.push_back({{name}, {"only in new"}});
  for (const std::string& name : found.removed_columns) lines.push_back({{name}, {"only in old"}});
  for (const auto& [name, rows] : found.changed_columns)
    lines.push_back({{name}, {"changed in " + grouped(rows, "row")}});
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
  std::vector<ShownRow> rows;
  for (const SourceRecord& record : found.records) rows.push_back({&record});
  if (!rows.empty()) page.gap();
  write_rows(page, rows);
  return page.text();
}

void write_texts(JsonWriter& json, std::string_view key, const std::vector<std::string>& texts) {
  json.key(key).begin_array(Layout::Spaced);
  for (const std::string& text : texts) json.string(escape_bad_bytes(text));
  json.end_array();
}

std::string as_json(const Diff& found) {
  JsonWriter json;
  json.begin_object(Layout::Lines).key("equal").boolean(found.equal);
  json.key("added").number(found.added).key("removed").number(found.removed);
  json.key("changed").number(found.changed).key("unchanged").number(found.unchanged);
  json.key("repeated_keys").number(found.repeated_keys);
  json.key("changed_columns").begin_object(Layout::Spaced);
  for (const auto& [name, rows] : found.changed_columns) json.key(escape_bad_bytes(name)).number(rows);
  json.end_object();
  write_texts(json, "added_columns", found.added_columns);
  write_texts(json, "removed_columns", found.removed_columns);
  for (const TableResult& table : found.result.tables) {
    json.key(table.name).begin_object(Layout::Spaced);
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
    case Format::Junit:
    case Format::Markdown:
    case Format::Html:
      return render(found.result, format, terminal);
  }
  unreachable();
}

}  // namespace sluice
