#include "connect/postgres_json.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "formats/arrow/arrow_columns.h"
#include "table/names.h"
#include "value/number.h"

namespace sluice {
namespace {

/// `type` is what jsonb_typeof() gives.
Kind kind_of(std::string_view type, bool has_point) {
  if (type == "null") return Kind::Missing;
  if (type == "string") return Kind::Text;
  if (type == "boolean") return Kind::Boolean;
  if (type == "number") return has_point ? Kind::Decimal : Kind::Integer;
  return Kind::Nested;
}

class FieldFinder {
 public:
  FieldFinder(PostgresSession& session, Relation& relation, const OpenRequest& open_request)
      : session_(session), relation_(relation), resources_(open_request.resources) {
    const ColumnIndex index(relation.columns);
    for (const auto* fields : {&open_request.fields, &open_request.other_fields}) {
      for (const std::string& field : *fields) {
        if (index.matching(field).empty()) wanted_.emplace(folded_path(field), field);
      }
    }
  }

  void add_fields_of(const std::string& column) {
    const std::string json = format("to_jsonb({})", relation_.dialect->quote_name(column));
    if (!leads_to_field(column)) return;
    const bool is_table_empty = !has_row("");
    if (is_table_empty) {
      assume_fields_of(column, json);
      return;
    }
    const bool holds_list = has_row(format("jsonb_typeof({}) = 'array'", json));
    look_inside(column, json, holds_list ? column : "");
  }

 private:
  struct Key {
    Column column;
    bool holds_list = false;
  };

  [[nodiscard]] bool leads_to_field(const std::string& path) const {
    const std::string folded = folded_path(path);
    const auto next = wanted_.upper_bound(folded);
    return next != wanted_.end() && next->first.starts_with(folded);
  }

  [[nodiscard]] bool has_row(const std::string& condition) const {
    const std::string sql = format("SELECT 1 FROM {} AS {}{} LIMIT 1", relation_.from, kAlias,
                                   condition.empty() ? "" : " WHERE " + condition);
    return !session_.rows(sql, 1, resources_).empty();
  }

  [[nodiscard]] std::string member(const std::string& json, const std::string& key) const {
    return format("({} -> {})", json, relation_.dialect->quote_text(key));
  }

  void add(Column column, const std::string& json, const std::string& list_above) {
    relation_.columns.push_back(std::move(column));
    relation_.access.push_back({.sql = format("nullif({}, 'null')", json), .is_json = true, .list_above = list_above});
  }

  /// With no row to say otherwise, each field is there.
  void assume_fields_of(const std::string& column, const std::string& json) {
    for (const auto& [folded, field] : wanted_) {
      if (!folded.starts_with(folded_path(column))) continue;
      const std::vector<std::string> keys = split(field, '.');
      std::string value = json;
      for (size_t i = split(column, '.').size(); i < keys.size(); ++i) value = member(value, keys[i]);
      add({.name = field, .type = {Kind::Any}, .child = true}, value, "");
    }
  }

  /// `list_above` names `path` or a parent of it that is a list in some row, if there is one.
  void look_inside(const std::string& path, const std::string& json, const std::string& list_above) {
    for (const auto& [key, found] : keys_on_the_way(path, json)) {
      const std::string& name = found.column.name;
      if (wanted_.contains(folded_path(name))) add(found.column, member(json, key), list_above);
      if (leads_to_field(name)) look_inside(name, member(json, key), found.holds_list ? name : list_above);
    }
  }

  /// Only Sluice can tell which spellings are alike, so every key is fetched. They may be many, and few are kept.
  [[nodiscard]] std::map<std::string, Key> keys_on_the_way(const std::string& path, const std::string& json) const {
    const std::string sql = format(R"(
      SELECT DISTINCT e.key, jsonb_typeof(e.value),
                      CASE WHEN jsonb_typeof(e.value) = 'number' THEN strpos(CAST(e.value AS text), '.') > 0 END
      FROM {0} AS {1}, jsonb_each(CASE WHEN jsonb_typeof({2}) = 'object' THEN {2} END) AS e)",
                                   relation_.from, kAlias, json);
    ArrowStream stream = session_.select(sql, 3, resources_);
    const ArrowColumns columns(*stream.schema());
    std::map<std::string, Key> keys;
    while (const Owned<ArrowArray> batch = stream.next()) {
      for (int64_t row = 0; row < batch->length; ++row) {
        Record record;
        columns.read_whole(*batch, row, record);
        const std::string key(record.fields[0].value.text());
        const std::string_view type = record.fields[1].value.text();
        const std::string name = format("{}.{}", path, key);
        if (!wanted_.contains(folded_path(name)) && !leads_to_field(name)) continue;
        Key& found = keys.try_emplace(key, Key{{.name = name, .type = {Kind::Any}, .child = true}}).first->second;
        found.column.see(kind_of(type, record.fields[2].value.exact != 0));
        found.holds_list |= type == "array";
      }
    }
    return keys;
  }

  PostgresSession& session_;
  Relation& relation_;
  const Resources& resources_;
  /// The suite's fields that are no column of the table, by their folded paths.
  std::map<std::string, std::string> wanted_;
};

}  // namespace

void add_json_fields(PostgresSession& session, Relation& relation, const OpenRequest& open_request) {
  FieldFinder finder(session, relation, open_request);
  const std::vector<Column> columns = relation.columns;
  for (const Column& column : columns) {
    if (column.type.kind == Kind::Nested) finder.add_fields_of(column.name);
  }
}

std::string tagged_json(const std::string& sql) {
  return format("left(jsonb_typeof({0}), 1) || ({0} #>> '{{}}')", sql);
}

Value from_tagged_json(std::string_view tagged) {
  const std::string_view text = tagged.substr(1);
  if (tagged[0] == 's') return Value::of(Kind::Text, text);
  if (tagged[0] == 'n') return parse_number(text);
  if (tagged[0] == 'b') return Value::boolean(text == "true");
  return Value::of(Kind::Nested, text);
}

}  // namespace sluice
