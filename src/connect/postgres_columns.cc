#include "connect/postgres_columns.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "connect/postgres_json.h"

namespace sluice {
namespace {

constexpr std::pair<std::string_view, Type> kTypes[] = {
    {"smallint", {Kind::Integer}},
    {"integer", {Kind::Integer}},
    {"bigint", {Kind::Integer}},
    {"numeric", {Kind::Decimal, -1}},
    {"money", {Kind::Decimal, -1}},
    {"real", {Kind::Float, 0, true}},
    {"double precision", {Kind::Float}},
    {"boolean", {Kind::Boolean}},
    {"date", {Kind::Date}},
    {"timestamp with time zone", {Kind::Timestamp, 6}},
    {"timestamp without time zone", {Kind::Timestamp, 6, false, true}},
    {"time without time zone", {Kind::Time, 6}},
    {"interval", {Kind::Duration, 9}},
    {"bytea", {Kind::Binary}},
    {"text", {Kind::Text}},
    {"character varying", {Kind::Text}}};

/// A list or an object, as JSON in its normal form.
std::string as_json(const std::string& column, std::string_view type_name, int major_version) {
  std::string normal = format("CAST(nullif(to_jsonb({}), 'null') AS text)", column);
  if (type_name != "json" && type_name != "json[]") return normal;
  // Some `json` has no such form, as when it holds \u0000, and is taken as it was written.
  const std::string written = format("CAST(to_json({}) AS text)", column);
  const std::string has_normal_form = major_version >= 16 ? format("pg_input_is_valid({}, 'jsonb')", written)
                                                          : format(R"({} !~* E'\\\\u(0000|d[89a-f])')", written);
  return format("CASE WHEN {} THEN {} ELSE {} END", has_normal_form, normal, written);
}

/// The array with each element as a column of its type would give it.
std::string with_plain_elements(const std::string& array, std::string_view element_type) {
  if (element_type == "character") return format("CAST({} AS text[])", array);
  if (element_type == "money") return format("CAST({} AS numeric[])", array);
  const bool may_be_nan = element_type == "real" || element_type == "double precision" || element_type == "numeric";
  return may_be_nan ? format("array_replace(CAST({} AS {}[]), 'NaN', NULL)", array, element_type) : array;
}

/// As SQL. The CASE gives a domain's base type.
std::string type_of(const std::string& value) { return format("pg_typeof(CASE WHEN FALSE THEN {} END)::text", value); }

/// For each column, the type of its elements, or nothing if it is no array. `row` names its columns c0, c1 and so on.
std::vector<std::string> element_types(PostgresSession& session, const std::string& row,
                                       const std::vector<Record>& types, const Resources& resources) {
  std::vector<std::string> found(types.size());
  std::vector<std::string> probes;
  for (size_t i = 0; i < types.size(); ++i) {
    if (types[i].fields[0].value.text().ends_with("[]"))
      probes.push_back(format("({}, {})", i, type_of(format("c{}[1]", i))));
  }
  if (probes.empty()) return found;
  const std::string sql = format("SELECT n, type FROM {}, LATERAL (VALUES {}) AS v (n, type)", row, join(probes, ", "));
  for (const Record& array : session.rows(sql, 2, resources))
    found.at(static_cast<size_t>(array.fields[0].value.exact)) = array.fields[1].value.text();
  return found;
}

void add_column(Relation& relation, const std::string& name, std::string_view type_name, std::string_view element_type,
                bool own_collation, int major_version) {
  const auto* known = std::ranges::find(kTypes, type_name, &std::pair<std::string_view, Type>::first);
  Type type{Kind::Text};
  std::string sql = relation.dialect->quote_name(name);
  if (known != std::end(kTypes)) {
    type = known->second;
    if (type_name == "money") sql = format("CAST({} AS numeric)", sql);
  } else if (type_name == "json" || type_name == "jsonb" || type_name.ends_with("[]")) {
    type = {Kind::Nested};
    sql = as_json(with_plain_elements(sql, element_type), type_name, major_version);
  } else if (type_name == "inet") {
    // A cast would add /32 to an address that is shown and exported without it.
    sql = format("abbrev({})", sql);
  } else {
    sql = fill_in(relation.dialect->as_text, {sql});
  }
  // Such a collation may take different texts for equal, and cannot meet another.
  if (own_collation) sql = fill_in(relation.dialect->by_code_point, {sql});
  relation.columns.push_back({name, type});
  relation.access.push_back({sql, type.kind == Kind::Float || type.kind == Kind::Decimal});
}

}  // namespace

Relation describe(PostgresSession& session, std::string from, const OpenRequest& open_request) {
  Relation relation{&session.dialect(), std::move(from)};
  // One row of nulls. The server describes it, since the driver refuses types that it does not know.
  const std::string blank =
      format("(SELECT {1}.* FROM (SELECT) AS one LEFT JOIN (SELECT * FROM {0} AS {1} LIMIT 0) AS {1} ON TRUE)",
             relation.from, kAlias);
  const std::vector<Record> names = session.rows(
      format("SELECT json_object_keys(to_json({1}.*)) FROM {0} AS {1}", blank, kAlias), 1, open_request.resources);
  if (names.empty()) return relation;
  std::vector<std::string> aliases;
  std::vector<std::string> probes;
  for (size_t i = 0; i < names.size(); ++i) {
    aliases.push_back(format("c{}", i));
    probes.push_back(format("({0}, {1}, pg_collation_for(c{0}::text))", i, type_of(aliases.back())));
  }
  const std::string row = format("{} AS {} ({})", blank, kAlias, join(aliases, ", "));
  const std::string sql = format(R"(
    SELECT type, collated NOT IN ('"default"', '"C"')
    FROM {}, LATERAL (VALUES {}) AS v (n, type, collated) ORDER BY n)",
                                 row, join(probes, ", "));
  const std::vector<Record> types = session.rows(sql, 2, open_request.resources);
  const std::vector<std::string> elements = element_types(session, row, types, open_request.resources);
  for (size_t i = 0; i < names.size(); ++i) {
    add_column(relation, std::string(names[i].fields[0].value.text()), types.at(i).fields[0].value.text(), elements[i],
               types[i].fields[1].value.exact != 0, session.major_version());
  }
  add_json_fields(session, relation, open_request);
  return relation;
}

}  // namespace sluice
