// Sluice's own JSON, which docs/alerts.md describes.
#include "base/json_writer.h"
#include "notify/payloads.h"
#include "report/escape.h"
#include "report/listing.h"

namespace sluice {
namespace {

/// It changes only if a key is taken away or comes to mean something else.
constexpr int64_t kVersion = 1;

void write_row(JsonWriter& json, const Message::Row& row) {
  json.begin_object();
  write_text_or_null(json, "file", row.file);
  write_number_or_null(json, "row", row.row);
  write_number_or_null(json, "line", row.line);
  json.key("values").begin_object();
  for (const auto& [column, cell] : row.values) json.key(column).cell(cell);
  json.end_object();
  json.key("more_values").number(row.more_values);
  write_text_or_null(json, "text", row.text);
  json.end_object();
}

void write_item(JsonWriter& json, const Message::Item& item) {
  json.begin_object();
  json.key("kind").string(to_string(item.change.kind));
  json.key("event").string(to_string(item.change.event));
  json.key("stand_in").boolean(item.change.of_stand_in);
  write_text_or_null(json, "table", item.change.table);
  write_text_or_null(json, "check", item.change.check);
  write_text_or_null(json, "message", item.message);
  write_number_or_null(json, "asserted_rows", item.asserted_rows);
  write_number_or_null(json, "failed_rows", item.failed_rows);
  json.key("anomaly_count").number(item.change.count);
  json.key("anomalies").begin_array();
  for (const int64_t number : item.change.anomalies) json.number(number);
  json.end_array();
  write_text_or_null(json, "assignee", item.assignee);
  write_text_or_null(json, "explanation", item.explanation);
  json.key("rows").begin_array();
  for (const Message::Row& row : item.rows) write_row(json, row);
  json.end_array().end_object();
}

}  // namespace

std::string webhook_payload(const Message& message) {
  JsonWriter json;
  json.begin_object();
  json.key("version").number(kVersion);
  json.key("id").string(message.id);
  write_text_or_null(json, "suite", message.suite);
  write_text_or_null(json, "env", message.env);
  json.key("gate").string(message.gate_is_open ? "open" : "closed");
  json.key("summary").string(message.summary);
  json.key("scan").begin_object();
  write_number_or_null(json, "id", message.scan);
  write_text_or_null(json, "batch", message.batch);
  write_text_or_null(json, "started_at", message.started_at);
  write_text_or_null(json, "user", message.user);
  write_text_or_null(json, "host", message.host);
  json.end_object();
  json.key("changes").begin_array();
  for (const Message::Item& item : message.items) write_item(json, item);
  json.end_array();
  json.key("more_changes").number(message.more_items);
  write_text_or_null(json, "command", message.command());
  return printable_json(json.end_object().take());
}

}  // namespace sluice
