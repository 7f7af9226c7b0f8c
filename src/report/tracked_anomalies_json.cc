#include "base/text.h"
#include "report/listing.h"
#include "report/tracked_anomalies.h"
#include "result/json.h"
#include "result/json_fields.h"

namespace sluice {
namespace {

/// As a result has it, under a key that is `depth` levels in.
template <typename Part>
void write_as_in_a_result(JsonWriter& json, std::string_view key, const Part& part, size_t depth) {
  const std::vector<std::string> lines = split(write_part(part, JsonForm::Public), '\n');
  json.key(key).raw(join(lines, "\n" + std::string(2 * depth, ' ')));
}

void write_summary(JsonWriter& json, const TrackedAnomaly& anomaly, size_t depth) {
  json.key("id").number(anomaly.id).key("type").string(json_fields::name_of(anomaly.type));
  write_text_or_null(json, "suite", anomaly.suite);
  write_text_or_null(json, "env", anomaly.env);
  write_text(json, "table", anomaly.table);
  if (!anomaly.batch.empty()) write_text(json, "batch", anomaly.batch);
  json.key("status").string(to_string(anomaly.status));
  write_text_or_null(json, "assignee", anomaly.assignee);
  write_text(json, "description", anomaly.description);
  write_as_in_a_result(json, "failed_checks", anomaly.failed_checks, depth);
  json.key("first_scan").number(anomaly.first_scan).key("last_scan").number(anomaly.last_scan);
  json.key("occurrences").number(anomaly.occurrences);
}

/// It has a key only for what it changed.
void write_event(JsonWriter& json, const AnomalyEvent& event) {
  json.begin_object(kSpaced).key("kind").string(to_string(event.kind)).key("at").string(event.at);
  write_text_or_null(json, "user", event.user);
  if (event.scan) json.key("scan").number(*event.scan);
  if (event.status) json.key("status").string(to_string(*event.status));
  if (event.assignee) write_text_or_null(json, "assignee", *event.assignee);
  if (!event.comment.empty()) write_text(json, "comment", event.comment);
  json.key("undone").boolean(event.is_undone).end_object();
}

}  // namespace

std::string anomalies_as_json(const AnomalyPage& anomalies) {
  JsonWriter json;
  begin_items(json);
  for (const TrackedAnomaly& anomaly : anomalies.items) {
    json.begin_object(kLines);
    write_summary(json, anomaly, 3);
    json.end_object();
  }
  return end_items(json, anomalies.total);
}

std::string anomaly_as_json(const TrackedAnomaly& anomaly) {
  JsonWriter json;
  json.begin_object(kLines);
  write_summary(json, anomaly, 1);
  write_as_in_a_result(json, "source_records", anomaly.source_records, 1);
  json.key("timeline").begin_array(kLines);
  for (const AnomalyEvent& event : anomaly.timeline) write_event(json, event);
  json.end_array().end_object();
  return document_of(json);
}

}  // namespace sluice
