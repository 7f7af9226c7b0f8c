// Names each field of a Result once, for both the writer and the reader. describe() gives a codec one object's
// fields in the order in which they are written:
//
//   always(key, field)      In both forms.
//   if_any(key, field)      The same, but left out if it is empty, unset or false.
//   whole_only(key, field)  As if_any, but never in the public form.
//   or_null(key, text)      As always, but the public form has null for an empty text.
//   spread(key, counts)     As whole_only, but the public form has each count under its own name.
//   constant(key, value)    Not stored in the Result. The reader refuses any other value.
//
// Stored results must stay readable, so a key keeps its name, and a new one is `if_any` or `whole_only`.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/assert.h"
#include "result/change.h"
#include "result/json.h"
#include "result/snapshot.h"
#include "result/status.h"

namespace sluice::json_fields {

/// The writer has a const object, and the reader one that it fills.
template <typename Given, typename Type>
concept Is = std::same_as<std::remove_const_t<Given>, Type>;

void describe(auto& codec, Is<Cell> auto& cell) {
  codec.always("kind", cell.kind);
  codec.if_any("text", cell.text);
}

/// A cell or a count with its name. In the whole form these are a list, since a name may not be UTF-8.
template <typename Named>
  requires Is<Named, std::pair<std::string, Cell>> || Is<Named, std::pair<std::string, uint64_t>>
void describe(auto& codec, Named& named) {
  codec.always("name", named.first);
  codec.always("value", named.second);
}

void describe(auto& codec, Is<SourceRecord> auto& record) {
  codec.if_any("file", record.file);
  codec.if_any("row", record.row);
  codec.if_any("line", record.line);
  codec.always("values", record.values);
  codec.always("highlight", record.highlight);
  codec.if_any("text", record.text);
  codec.if_any("role", record.role);
  codec.if_any("table", record.table);
  codec.if_any("beside", record.beside);
}

void describe(auto& codec, Is<FailedCheck> auto& failed) {
  codec.always("check", failed.check);
  codec.always("message", failed.message);
  codec.whole_only("adds_to_check", failed.adds_to_check);
  codec.whole_only("standard_message", failed.standard_message);
}

void describe(auto& codec, Is<Anomaly> auto& anomaly) {
  codec.always("type", anomaly.type);
  codec.always("description", anomaly.description);
  codec.always("failed_checks", anomaly.failed_checks);
  codec.always("source_records", anomaly.source_records);
  codec.whole_only("id", anomaly.id);
}

void describe(auto& codec, Is<Limits> auto& limits) {
  codec.if_any("lowest", limits.lowest);
  codec.if_any("highest", limits.highest);
}

void describe(auto& codec, Is<PastResult> auto& past) {
  codec.always("scan", past.scan_id);
  codec.always("status", past.status);
  codec.if_any("asserted_rows", past.asserted_rows);
  codec.if_any("failed_rows", past.failed_rows);
  codec.if_any("started_at", past.started_at);
  codec.if_any("table_rows", past.table_rows);
  codec.if_any("observed", past.observed);
  codec.if_any("limits", past.limits);
  codec.if_any("batch", past.batch);
}

void describe(auto& codec, Is<Explanation::Common> auto& common) {
  codec.always("value", common.cells);
  codec.always("rows", common.rows);
}

void describe(auto& codec, Is<Explanation> auto& explanation) {
  codec.if_any("fields", explanation.fields);
  codec.if_any("values", explanation.values);
  codec.if_any("place", explanation.place);
  codec.if_any("rows_in_place", explanation.rows_in_place);
}

void describe(auto& codec, Is<GroupResult> auto& group) {
  codec.always("group", group.key);
  codec.if_any("asserted_rows", group.asserted_rows);
  codec.if_any("failed_rows", group.failed_rows);
  codec.if_any("observed", group.observed);
  codec.if_any("expected", group.expected);
  codec.always("message", group.message);
}

void describe(auto& codec, Is<WatchedFigure> auto& figure) {
  codec.always("of", figure.of);
  codec.always("status", figure.status);
  codec.if_any("observed", figure.observed);
  codec.if_any("lowest", figure.lowest);
  codec.if_any("highest", figure.highest);
}

void describe(auto& codec, Is<Snapshot::Entry> auto& entry) {
  codec.if_any("key", entry.key);
  codec.if_any("value", entry.value);
  codec.always("rows", entry.rows);
  codec.always("status", entry.status);
  codec.if_any("lowest", entry.lowest);
  codec.if_any("highest", entry.highest);
}

void describe(auto& codec, Is<Snapshot::Bin> auto& bin) {
  codec.always("key", bin.key);
  codec.always("rows", bin.rows);
}

void describe(auto& codec, Is<Snapshot> auto& snapshot) {
  codec.always("subject", snapshot.subject);
  codec.always("phrase", snapshot.phrase);
  codec.if_any("columns", snapshot.columns);
  codec.always("entries", snapshot.entries);
  codec.if_any("bins", snapshot.bins);
  codec.if_any("is_coarse", snapshot.is_coarse);
  codec.always("digest", snapshot.digest);
}

void describe(auto& codec, Is<Waiver> auto& waiver) {
  codec.always("id", waiver.id);
  codec.always("by", waiver.by);
  codec.always("reason", waiver.reason);
  codec.always("until", waiver.until);
}

void describe(auto& codec, Is<Triage> auto& triage) {
  codec.always("anomaly", triage.anomaly);
  codec.always("status", triage.status);
  codec.or_null("assignee", triage.assignee);
}

void describe(auto& codec, Is<Extent> auto& extent) {
  codec.always("kind", extent.kind);
  codec.if_any("figure", extent.figure);
  codec.if_any("lower_is_worse", extent.lower_is_worse);
  codec.if_any("faults", extent.faults);
  codec.if_any("subject", extent.subject);
  codec.if_any("furthest", extent.furthest);
  codec.if_any("lacks_a_figure", extent.lacks_a_figure);
}

void describe(auto& codec, Is<Exposure::Quotation> auto& quotation) {
  codec.always("text", quotation.text);
  codec.always("instead", quotation.instead);
}

void describe(auto& codec, Is<Exposure> auto& exposure) {
  codec.if_any("columns", exposure.columns);
  codec.if_any("counterparts", exposure.counterparts);
  codec.if_any("message_field", exposure.message_field);
  codec.if_any("figure_is_of_values", exposure.figure_is_of_values);
  codec.if_any("of_cells", exposure.of_cells);
  codec.if_any("of_values", exposure.of_values);
}

void describe(auto& codec, Is<CheckResult> auto& check) {
  codec.always("name", check.name);
  codec.always("rule", check.rule);
  codec.always("fields", check.fields);
  codec.if_any("description", check.description);
  codec.if_any("group_by", check.group_by);
  codec.if_any("owner", check.owner);
  codec.if_any("tags", check.tags);
  codec.whole_only("filter", check.filter);
  codec.always("status", check.status);
  codec.always("success", check.success);
  codec.whole_only("message", check.message);
  codec.if_any("error", check.error);
  codec.whole_only("explained_by", check.explained_by);
  codec.if_any("asserted_rows", check.asserted_rows);
  codec.if_any("failed_rows", check.failed_rows);
  codec.spread("counts", check.counts);
  codec.if_any("observed", check.observed);
  codec.if_any("figures", check.figures);
  codec.if_any("worst_groups", check.worst_groups);
  codec.if_any("changed_columns", check.changed_columns);
  codec.whole_only("limits", check.limits);
  codec.whole_only("tolerance", check.tolerance);
  codec.whole_only("trend", check.trend);
  codec.if_any("failing_since", check.failing_since);
  codec.if_any("explanation", check.explanation);
  codec.if_any("waiver", check.waiver);
  // Until someone has looked, two runs on the same data say the same.
  if (codec.form() == JsonForm::Whole || (check.triage && is_looked_at(*check.triage)))
    codec.if_any("triage", check.triage);
  codec.always("notes", check.notes);
  codec.whole_only("id", check.id);
  codec.whole_only("extent", check.extent);
  codec.whole_only("exposure", check.exposure);
}

void describe(auto& codec, Is<TableResult> auto& table) {
  codec.always("name", table.name);
  codec.or_null("source", table.source);
  codec.if_any("owner", table.owner);
  codec.if_any("tags", table.tags);
  codec.if_any("success", table.success);
  codec.if_any("held_back_by", table.held_back_by);
  codec.always("rows", table.rows);
  codec.if_any("error", table.error);
  codec.if_any("published_rows", table.published_rows);
  codec.if_any("quarantined_rows", table.quarantined_rows);
  codec.always("notes", table.notes);
  codec.always("checks", table.checks);
  codec.always("anomalies", table.anomalies);
}

void describe(auto& codec, Is<Written> auto& written) {
  codec.always("role", written.role);
  codec.if_any("table", written.table);
  codec.always("path", written.path);
  codec.always("rows", written.rows);
  codec.if_any("replaced", written.replaced);
  codec.if_any("moved_to", written.moved_to);
}

void describe(auto& codec, Is<ScanInfo> auto& scan) {
  codec.always("id", scan.id);
  // A reader must have the batch before it can tell the type.
  if (codec.form() == JsonForm::Whole) codec.if_any("batch", scan.batch);
  codec.constant("type", std::string(scan.batch.empty() ? "full" : "incremental"));
  if (codec.form() == JsonForm::Public) codec.if_any("batch", scan.batch);
  codec.always("started_at", scan.started_at);
  codec.always("seconds", scan.seconds);
  codec.if_any("suite", scan.suite);
  codec.if_any("suite_digest", scan.suite_digest);
  codec.if_any("env", scan.env);
  codec.if_any("user", scan.user);
  codec.if_any("host", scan.host);
  codec.if_any("variables", scan.variables);
}

void describe(auto& codec, Is<Result> auto& result) {
  codec.constant("version", int64_t{1});
  if (codec.form() == JsonForm::Whole) codec.constant("form", std::string("whole"));
  codec.always("success", result.success);
  codec.whole_only("is_of_batches", result.is_of_batches);
  if (result.is_of_batches) {
    codec.if_any("error", result.error);
    codec.whole_only("written", result.written);
    codec.whole_only("warnings", result.warnings);
    codec.whole_only("notes", result.notes);
    codec.always("scans", result.scans);
    return;
  }
  codec.always("scan", result.scan);
  codec.if_any("dry_run", result.dry_run);
  codec.if_any("error", result.error);
  codec.if_any("written", result.written);
  codec.if_any("warnings", result.warnings);
  codec.always("tables", result.tables);
}

void describe(auto& codec, Is<Change> auto& change) {
  codec.always("kind", change.kind);
  codec.always("event", change.event);
  codec.if_any("table", change.table);
  codec.if_any("check", change.check);
  codec.always("count", change.count);
  codec.if_any("anomalies", change.anomalies);
  codec.if_any("ends", change.ends);
  codec.if_any("of_stand_in", change.of_stand_in);
  codec.if_any("is_hold", change.is_hold);
  codec.if_any("is_repeat", change.is_repeat);
  codec.if_any("owners", change.owners);
  codec.if_any("tags", change.tags);
}

// An enum is written as its name_of(). The reader looks for that among its values_of(), whose argument only picks
// the enum.

inline std::string_view name_of(Status status) { return to_string(status); }
constexpr auto values_of(Status /*any*/) { return kStatuses; }

inline std::string_view name_of(Event event) { return to_string(event); }
constexpr auto values_of(Event /*any*/) { return kEvents; }

inline std::string_view name_of(Change::Kind kind) { return to_string(kind); }
constexpr auto values_of(Change::Kind /*any*/) {
  using enum Change::Kind;
  return std::array{Opened, Returned, Grew, Recovered};
}

inline std::string_view name_of(Cell::Kind kind) {
  switch (kind) {
    case Cell::Kind::Missing:
      return "missing";
    case Cell::Kind::Masked:
      return "masked";
    case Cell::Kind::Text:
      return "text";
    case Cell::Kind::Number:
      return "number";
    case Cell::Kind::Boolean:
      return "boolean";
    case Cell::Kind::Json:
      return "json";
  }
  unreachable();
}
constexpr auto values_of(Cell::Kind /*any*/) {
  using enum Cell::Kind;
  return std::array{Missing, Masked, Text, Number, Boolean, Json};
}

inline std::string_view name_of(Anomaly::Type type) {
  switch (type) {
    case Anomaly::Type::Record:
      return "record";
    case Anomaly::Type::Shape:
      return "shape";
  }
  unreachable();
}
constexpr auto values_of(Anomaly::Type /*any*/) { return std::array{Anomaly::Type::Record, Anomaly::Type::Shape}; }

inline std::string_view name_of(Written::Role role) {
  switch (role) {
    case Written::Role::Published:
      return "published";
    case Written::Role::Quarantine:
      return "quarantine";
    case Written::Role::FailedRows:
      return "failed_rows";
    case Written::Role::Readmitted:
      return "readmitted";
  }
  unreachable();
}
constexpr auto values_of(Written::Role /*any*/) {
  return std::array{Written::Role::Published, Written::Role::Quarantine, Written::Role::FailedRows,
                    Written::Role::Readmitted};
}

}  // namespace sluice::json_fields
