// Sluice's own JSON, which docs/alerts.md describes.
#include "base/json_writer.h"
#include "notify/payloads.h"
#include "report/escape.h"

namespace sluice {
namespace {

/// It changes only if a key is taken away or comes to mean something else.
constexpr int64_t kVersion = 1;

void write(JsonWriter& json, std::string_view key, const std::string& text) {
  json.key(key);
  if (text.empty()) {
    json.null();
  } else {
    json.string(text);
  }
}

template <typename Number>
void write(JsonWriter& json, std::string_view key, const std::optional<Number>& number) {
  json.key(key);
  if (number) {
    json.number(*number);
  } else {
    json.null();
  }
}

void write_row(JsonWriter& json, const Message::Row& row) {
  json.begin_object();
  write(json, "file", row.file);
  write(json, "row", row.row);
  write(json, "line", row.line);
  json.key("values").begin_object();
  for (const auto& [column, cell] : row.values) json.key(column).cell(cell);
  json.end_object();
  json.key("more_values").number(row.more_values);
  write(json, "text", row.text);
  json.end_object();
}

void write_item(JsonWriter& json, const Message::Item& item) {
  json.begin_object();
  json.key("kind").string(to_string(item.change.kind));
  json.key("event").string(to_string(item.change.event));
  json.key("stand_in").boolean(item.change.of_stand_in);
  write(json, "table", item.change.table);
  write(json, "check", item.change.check);
  write(json, "message", item.message);
  write(json, "asserted_rows", item.asserted_rows);
  write(json, "failed_rows", item.failed_rows);
  json.key("anomaly_count").number(item.change.count);
  json.key("anomalies").begin_array();
  for (const int64_t number : item.change.anomalies) json.number(number);
  json.end_array();
  write(json, "assignee", item.assignee);
  write(json, "explanation", item.explanation);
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
  write(json, "suite", message.suite);
  write(json, "env", message.env);
  json.key("gate").string(message.gate_is_open ? "open" : "closed");
  json.key("summary").string(message.summary);
  json.key("scan").begin_object();
  write(json, "id", message.scan);
  write(json, "started_at", message.started_at);
  write(json, "user", message.user);
  write(json, "host", message.host);
  json.end_object();
  json.key("changes").begin_array();
  for (const Message::Item& item : message.items) write_item(json, item);
  json.end_array();
  json.key("more_changes").number(message.more_items);
  write(json, "command", message.command());
  return printable_json(json.end_object().take());
}

}  // namespace sluice
