// The result as JSON. It is written directly, so that numbers keep every digit.
#include "base/fail.h"
#include "base/text.h"
#include "report/escape.h"
#include "report/format.h"
#include "value/value.h"

namespace sluice {
namespace {

using Items = std::vector<std::string>;

std::string text(std::string_view value) { return quote(escape_bad_bytes(value)); }

/// One item a line, or with no `indent`, all on one.
std::string enclose(char open, const Items& items, char close, size_t indent = 0) {
  if (indent == 0 || items.empty()) return open + join(items, ", ") + close;
  const std::string line = "\n" + std::string(indent, ' ');
  return open + line + join(items, "," + line) + line.substr(0, line.size() - 2) + close;
}

template <typename List, typename Render>
std::string array(const List& list, Render render, size_t indent = 0) {
  Items items;
  for (const auto& item : list) items.push_back(render(item));
  return enclose('[', items, ']', indent);
}

class Object {
 public:
  Object& add(std::string_view key, const std::string& json) {
    items_.push_back(text(key) + ": " + json);
    return *this;
  }
  Object& add_flag(std::string_view key, bool value) { return add(key, value ? "true" : "false"); }
  Object& add_if_any(std::string_view key, const std::string& value) {
    return value.empty() ? *this : add(key, text(value));
  }
  template <typename Number>
  Object& add_if_any(std::string_view key, const std::optional<Number>& value) {
    return value ? add(key, std::to_string(*value)) : *this;
  }
  [[nodiscard]] std::string done(size_t indent = 0) const { return enclose('{', items_, '}', indent); }

 private:
  Items items_;
};

std::string check_json(const CheckResult& check) {
  Object out;
  out.add("name", text(check.name)).add("rule", text(check.rule)).add("fields", array(check.fields, text));
  out.add_if_any("description", check.description)
      .add("status", text(to_string(check.status)))
      .add_flag("success", check.success);
  out.add_if_any("error", check.error)
      .add_if_any("asserted_rows", check.asserted_rows)
      .add_if_any("failed_rows", check.failed_rows);
  for (const auto& [key, count] : check.counts) out.add(key, std::to_string(count));
  if (check.observed) out.add("observed", to_json(*check.observed));
  return out.add_if_any("failing_since", check.failing_since).add("notes", array(check.notes, text)).done();
}

std::string record_json(const SourceRecord& record) {
  Object values;
  for (const auto& [name, cell] : record.values) values.add(name, to_json(cell));
  Object out;
  out.add_if_any("file", record.file)
      .add_if_any("row", record.row)
      .add_if_any("line", record.line)
      .add("values", values.done());
  return out.add("highlight", array(record.highlight, text)).add_if_any("text", record.text.value_or("")).done();
}

std::string anomaly_json(const Anomaly& anomaly) {
  const auto failed = [](const FailedCheck& check) {
    return Object().add("check", text(check.check)).add("message", text(check.message)).done();
  };
  Object out;
  out.add("type", text(anomaly.type == Anomaly::Type::Record ? "record" : "shape"))
      .add("description", text(anomaly.description));
  return out.add("failed_checks", array(anomaly.failed_checks, failed, 12))
      .add("source_records", array(anomaly.source_records, record_json, 12))
      .done(10);
}

std::string table_json(const TableResult& table) {
  Object out;
  out.add("name", text(table.name))
      .add("source", table.source.empty() ? "null" : text(table.source))
      .add("rows", std::to_string(table.rows));
  out.add_if_any("error", table.error)
      .add_if_any("published_rows", table.published_rows)
      .add_if_any("quarantined_rows", table.quarantined_rows);
  return out.add("notes", array(table.notes, text))
      .add("checks", array(table.checks, check_json, 8))
      .add("anomalies", array(table.anomalies, anomaly_json, 8))
      .done(6);
}

std::string_view name_of(Written::Role role) {
  switch (role) {
    case Written::Role::Published:
      return "published";
    case Written::Role::Quarantine:
      return "quarantine";
    default:
      return "failed_rows";
  }
}

std::string written_json(const Written& written) {
  Object out;
  out.add("role", text(name_of(written.role))).add_if_any("table", written.table).add("path", text(written.path));
  return out.add("rows", std::to_string(written.rows))
      .add_if_any("replaced", written.replaced)
      .add_if_any("moved_to", written.moved_to)
      .done();
}

}  // namespace

std::string render_json(const Result& result) {
  Object scan;
  scan.add("id", std::to_string(result.scan.id))
      .add("type", text("full"))
      .add("started_at", text(result.scan.started_at))
      .add("seconds", format("{:.3f}", result.scan.seconds));
  Object out;
  out.add("version", "1").add_flag("success", result.success).add("scan", scan.done());
  if (result.dry_run) out.add_flag("dry_run", true);
  out.add_if_any("error", result.error);
  if (!result.written.empty()) out.add("written", array(result.written, written_json, 4));
  if (!result.warnings.empty()) out.add("warnings", array(result.warnings, text));
  return printable_json(out.add("tables", array(result.tables, table_json, 4)).done(2)) + "\n";
}

}  // namespace sluice
