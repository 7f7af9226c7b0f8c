#include "history/redact.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "history/result_texts.h"

namespace sluice::history {
namespace {

/// The quotations are then gone too.
void unquote(CheckResult& check, TableResult& table, std::vector<Exposure::Quotation>& quotations) {
  for (const Exposure::Quotation& quotation : std::exchange(quotations, {})) {
    if (quotation.text.empty()) continue;
    rewrite_texts_of(check, table, [&](std::string& text) { replace_all(text, quotation.text, quotation.instead); });
  }
}

void use_standard_message(FailedCheck& failed) {
  if (failed.standard_message.empty()) return;
  failed.message = std::exchange(failed.standard_message, "");
  failed.adds_to_check = false;
}

/// For rows whose columns do not tell what they were made of.
void drop_rows_of(const CheckResult& check, TableResult& table) {
  for (Anomaly& anomaly : table.anomalies) {
    if (std::ranges::count(anomaly.failed_checks, check.name, &FailedCheck::check) > 0) anomaly.source_records.clear();
  }
}

void hide_values_of(CheckResult& check, Exposure& exposure, TableResult& table) {
  const bool lists_values = check.extent && !check.extent->faults.empty();
  if (exposure.figure_is_of_values && check.observed) {
    check.observed = {Cell::Kind::Masked, std::string(kMasked)};
    check.limits.reset();
  }
  if (check.extent && (exposure.figure_is_of_values || lists_values)) check.extent = without_values(*check.extent);
  unquote(check, table, exposure.of_cells);
  unquote(check, table, exposure.of_values);
  if (!check.filter.empty()) check.filter = kMasked;
  check.notes.clear();
  std::erase_if(check.counts, [](const auto& count) { return count.first == "missing_values"; });
  check.worst_groups.clear();
  if (exposure.figure_is_of_values) check.figures.clear();
  check.explanation.reset();
  if (check.rule == "sql") drop_rows_of(check, table);
}

/// A repeated column is shown as `name (2)`.
std::string column_shown_as(const std::string& name, const Masks& masks) {
  const std::string first = name.substr(0, name.rfind(" ("));
  return name.ends_with(')') && masks.touches(first) ? first : name;
}

void hide_cells(SourceRecord& record, const Masks& masks) {
  record.text.reset();
  for (auto& [name, cell] : record.values) {
    const std::string column = column_shown_as(name, masks);
    if (!masks.touches(column) || cell.kind == Cell::Kind::Masked) continue;
    const Kind kind = cell.kind == Cell::Kind::Json ? Kind::Nested : Kind::Text;
    const std::string text = cell.text;
    cell = masks.show(column, cell.kind == Cell::Kind::Missing ? Value() : Value::of(kind, text));
  }
}

/// A row of another table, and one that is beside such a row, takes the masks of both. A cell that is equal in the two
/// would otherwise be read from the one that shows it.
void hide_cells_with_those_beside(SourceRecord& record, const Masks& own, const Masks& of_any_table) {
  const auto is_foreign = [](const SourceRecord& each) { return !each.table.empty(); };
  const Masks& masks = is_foreign(record) || std::ranges::any_of(record.beside, is_foreign) ? of_any_table : own;
  hide_cells(record, masks);
  for (SourceRecord& other : record.beside) hide_cells(other, masks);
}

/// The table's own masks, those of a table that it is matched with, and each key that a check found among another
/// table's masked ones.
std::vector<std::string> fields_to_hide(const TableResult& table, const MaskedFields& masks) {
  std::vector<std::string> fields = masks.own;
  for (const CheckResult& check : table.checks) {
    // An unchanged cell is the same in both tables.
    if (check.rule == "matches_table") fields.insert(fields.end(), masks.of_others.begin(), masks.of_others.end());
    const bool counts_rows = check.asserted_rows.has_value();
    if (counts_rows && check.exposure && masks.touch_any(check.exposure->counterparts))
      fields.insert(fields.end(), check.fields.begin(), check.fields.end());
  }
  return fields;
}

/// Nothing tells which column a value in an error is from.
void hide_errors(TableResult& table) {
  if (!table.error.empty()) table.error = format("{} could not be read, and a mask hides why", table.name);
  for (CheckResult& check : table.checks) {
    if (check.error.empty()) continue;
    check.error = table.error.empty() ? format("{} could not run, and a mask hides why", check.name) : table.error;
    if (check.exposure) check.exposure->of_cells.clear();
  }
}

void hide_in_table(TableResult& table, const MaskedFields& fields) {
  std::vector<std::string> names = fields_to_hide(table, fields);
  const Masks masks(names);
  names.insert(names.end(), fields.of_others.begin(), fields.of_others.end());
  const Masks of_any_table(names);
  hide_errors(table);
  std::set<std::string> with_masked_messages;
  for (CheckResult& check : table.checks) {
    if (!check.exposure) continue;
    Exposure& exposure = *check.exposure;
    if (masks.touches(exposure.message_field)) with_masked_messages.insert(check.name);
    if (touches_any(masks, exposure.columns) || fields.touch_any(exposure.counterparts))
      hide_values_of(check, exposure, table);
    if (check.explanation && touches_any(masks, check.explanation->fields)) check.explanation.reset();
  }
  for (Anomaly& anomaly : table.anomalies) {
    for (SourceRecord& record : anomaly.source_records) hide_cells_with_those_beside(record, masks, of_any_table);
    for (FailedCheck& failed : anomaly.failed_checks) {
      if (with_masked_messages.contains(failed.check)) use_standard_message(failed);
    }
  }
}

/// Whether the text ends with a masked field's name, as a folder's name or a word starts.
bool ends_with_masked_key(std::string_view text, const Masks& masks) {
  const std::string_view folder = text.substr(text.rfind('/') + 1);
  for (size_t start = 0; start < folder.size(); ++start) {
    const bool starts_word = start == 0 || std::string_view(" \"'(").find(folder[start - 1]) != std::string_view::npos;
    if (starts_word && masks.covers(decode_percent_escapes(folder.substr(start)))) return true;
  }
  return false;
}

/// A partition's value runs to the next slash, whatever else it holds.
void hide_partitions(std::string& text, const Masks& masks) {
  for (size_t mark = text.find('='); mark != std::string::npos; mark = text.find('=', mark + 1)) {
    if (!ends_with_masked_key(std::string_view(text).substr(0, mark), masks)) continue;
    const size_t end = std::min(text.find('/', mark), text.size());
    text.replace(mark + 1, end - mark - 1, kMasked);
  }
}

/// Another table's rows name its files.
void hide_partitions_of_others(TableResult& table, const Masks& masks) {
  for (Anomaly& anomaly : table.anomalies) {
    for (SourceRecord& record : anomaly.source_records) {
      if (!record.table.empty()) hide_partitions(record.file, masks);
      for (SourceRecord& other : record.beside) {
        if (!other.table.empty()) hide_partitions(other.file, masks);
      }
    }
  }
}

}  // namespace

Extent without_values(Extent extent) {
  extent.figure.clear();
  extent.faults.clear();
  extent.furthest.clear();
  return extent;
}

Result without_cells(Result result) {
  for (TableResult& table : result.tables) {
    for (Anomaly& anomaly : table.anomalies) {
      anomaly.source_records.clear();
      std::ranges::for_each(anomaly.failed_checks, use_standard_message);
    }
    for (CheckResult& check : table.checks) {
      check.explanation.reset();
      check.worst_groups.clear();
      if (check.exposure) unquote(check, table, check.exposure->of_cells);
    }
  }
  return result;
}

Result with_masks(Result result, const MaskedFields& masks) {
  if (masks.empty()) return result;
  for (TableResult& table : result.tables) {
    hide_in_table(table, masks);
    hide_partitions_of_others(table, Masks(masks.of_others));
  }
  const Masks own(masks.own);
  rewrite_texts(result, [&](std::string& text) { hide_partitions(text, own); });
  // Nothing stored tells which of them stood for a value of the field.
  for (auto& [name, value] : result.scan.variables) value = {Cell::Kind::Masked, std::string(kMasked)};
  return result;
}

}  // namespace sluice::history
