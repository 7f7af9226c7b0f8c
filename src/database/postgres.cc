// What is particular to PostgreSQL: its session, its catalogue and its types.
#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "database/adbc.h"
#include "database/drivers.h"
#include "database/streaming_source.h"
#include "source/names.h"
#include "value/number.h"

namespace sluice {
namespace {

class PostgresSession : public AdbcSession {
 public:
  PostgresSession(const std::string& uri, const Resources& resources)
      : AdbcSession("postgresql", uri, hide_passwords(uri), resources) {
    // One snapshot for all queries, so that counts and examples agree. The settings end with it.
    run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", resources);
    const Record facts = first_row(R"(
      SELECT current_setting('server_encoding'), current_setting('server_version_num')::int, set_config('TimeZone', 'UTC', true),
        set_config('DateStyle', 'ISO', true), set_config('client_encoding', 'UTF8', true), set_config('extra_float_digits', '3', true))",
                                   resources);
    is_utf8 = facts.fields[0].value.text() == "UTF8";
    // Before 17 there is no case mapping that is the same on every server.
    if (facts.fields[1].value.exact < 170'000) dialect.lower = dialect.upper = "";
    run("SAVEPOINT sluice", resources);
    started_ = true;
  }

  /// One table's failed query must not take the transaction, and so the other tables, with it.
  ArrowStream query(const std::string& sql, const Resources& resources) override {
    if (started_) run("ROLLBACK TO sluice", resources);
    return AdbcSession::query(sql, resources);
  }

  Record first_row(const std::string& sql, const Resources& resources) {
    return std::move(all_rows(query(sql, resources), resources).at(0));
  }

  Dialect dialect = dialect_named("postgres");
  bool is_utf8 = true;

 private:
  /// The driver hides why a query failed before its first row, but says so for a statement that returns none.
  void look_into_failure(const std::string& sql, std::string_view reason, const Resources& resources) override {
    if (reason.find("PGCOPY") == std::string_view::npos) return;
    run("ROLLBACK TO sluice", resources);
    run("EXPLAIN (ANALYZE, TIMING OFF) " + sql, resources);
  }

  bool started_ = false;
};

constexpr std::pair<std::string_view, Type> kTypes[] = {
    {"smallint", {Kind::Integer}},
    {"integer", {Kind::Integer}},
    {"bigint", {Kind::Integer}},
    {"numeric", {Kind::Decimal, -1}},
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

/// `schema.name` as SQL. A name that is not in double quotes is taken as written if there is such a table, else folded.
std::string table_sql(PostgresSession& session, const std::string& name, const Resources& resources) {
  const Dialect& dialect = session.dialect;
  const std::string as_written = quoted_table(dialect, name);
  std::string folded = name.find('"') == std::string::npos ? quoted_table(dialect, lower(name)) : as_written;
  if (folded == as_written) return folded;
  return session.first_row(format("SELECT to_regclass({}) IS NULL", dialect.quote_text(as_written)), resources)
                     .fields[0]
                     .value.exact != 0
             ? folded
             : as_written;
}

void add_column(Relation& relation, const std::string& name, std::string_view type_name, bool loose_collation) {
  const auto* known = std::ranges::find(kTypes, type_name, &std::pair<std::string_view, Type>::first);
  const bool nested = type_name.starts_with("json") || type_name.ends_with("[]");
  const Type type = known != std::end(kTypes) ? known->second : Type{nested ? Kind::Nested : Kind::Text};
  std::string sql = relation.dialect->quote_name(name);
  if (known == std::end(kTypes))
    sql = format("CAST({} AS text)", nested ? format("nullif(to_jsonb({}), 'null')", sql) : sql);
  if (loose_collation) sql = fill_in(relation.dialect->by_code_point, {sql});
  relation.columns.push_back({name, type});
  relation.access.push_back({sql, type.kind == Kind::Float || type.kind == Kind::Decimal});
}

/// A dotted name reaches into a JSON column, and finds text there.
void add_json_fields(Relation& relation, const std::vector<std::string>& fields) {
  for (const std::string& field : fields) {
    std::vector<std::string> keys = split(field, '.');
    const std::vector<size_t> parent = matching_columns(relation.columns, keys[0]);
    if (parent.size() != 1 || relation.columns[parent[0]].type.kind != Kind::Nested ||
        !matching_columns(relation.columns, field).empty())
      continue;
    keys[0] = relation.columns[parent[0]].name;
    relation.columns.push_back({join(keys, "."), {Kind::Text}, true});
    for (size_t i = 1; i < keys.size(); ++i) keys[i] = relation.dialect->quote_text(keys[i]);
    keys[0] = format("to_jsonb({})", relation.dialect->quote_name(keys[0]));
    relation.access.push_back({format("jsonb_extract_path_text({})", join(keys, ", "))});
  }
}

Relation describe(PostgresSession& session, std::string from, const Opening& opening) {
  Relation relation{&session.dialect, std::move(from)};
  const std::string none = format("(SELECT * FROM {} AS {} LIMIT 0)", relation.from, kAlias);
  const auto named = hold_stream(session.query(format("SELECT * FROM {} AS {}", none, kAlias), opening.resources));
  std::vector<std::string> names;
  std::vector<std::string> aliases;
  std::vector<std::string> probes;
  for (const Column& column : named->columns()) {
    if (column.child) continue;
    names.push_back(column.name);
    // The CASE gives a domain's base type.
    probes.push_back(
        format("({0}, pg_typeof(CASE WHEN FALSE THEN c{0} END)::text, pg_collation_for(c{0}::text))", probes.size()));
    aliases.push_back(format("c{}", aliases.size()));
  }
  if (names.empty()) return relation;
  const std::string sql = format(R"(
    SELECT type, EXISTS (SELECT 1 FROM pg_collation WHERE oid = to_regcollation(collated) AND NOT collisdeterministic)
    FROM (SELECT 1) AS one LEFT JOIN {} AS {} ({}) ON TRUE, LATERAL (VALUES {}) AS v (n, type, collated) ORDER BY n)",
                                 none, kAlias, join(aliases, ", "), join(probes, ", "));
  const std::vector<Record> types = all_rows(session.query(sql, opening.resources), opening.resources);
  for (size_t i = 0; i < names.size(); ++i)
    add_column(relation, names[i], types.at(i).fields[0].value.text(), types[i].fields[1].value.exact != 0);
  add_json_fields(relation, opening.fields);
  add_json_fields(relation, opening.other_fields);
  return relation;
}

class PostgresSource : public StreamingSource {
 public:
  PostgresSource(const std::shared_ptr<PostgresSession>& session, Relation relation, const Opening& opening)
      : StreamingSource(session, std::move(relation), opening), exact_(session->is_utf8) {}

 private:
  [[nodiscard]] bool measures_exactly() const override { return exact_; }

  /// The driver has no type for NUMERIC, and no value for an infinite time.
  [[nodiscard]] std::string for_transfer(const std::string& sql, const Type& type) const override {
    if (is_exact(type.kind)) return type.kind == Kind::Decimal ? format("CAST({} AS text)", sql) : sql;
    return is_moment(type.kind)
               ? format("CASE {0} WHEN 'infinity' THEN '9999-12-31' WHEN '-infinity' THEN '0001-01-01' ELSE {0} END",
                        sql)
               : sql;
  }

  [[nodiscard]] Value after_transfer(const Value& value, const Type& type) const override {
    if (value.kind != Kind::Text || type.kind == Kind::Text) return value;
    if (!is_number(type.kind)) return Value::of(type.kind, value.text());
    if (value.text().ends_with("Infinity")) return Value::floating(value.text()[0] == '-' ? -INFINITY : INFINITY);
    return value.text() == "NaN" ? Value{} : parse_number(value.text());
  }

  bool exact_;
};

}  // namespace

std::shared_ptr<Source> open_postgres(const std::string& uri, const std::string& table, const Opening& opening) {
  std::shared_ptr<Connection>& shared = (*opening.connections)[uri];
  if (!shared) shared = std::make_shared<PostgresSession>(uri, opening.resources);
  const auto session = std::static_pointer_cast<PostgresSession>(shared);
  const std::string& query = opening.options.query;
  Relation relation =
      describe(*session, query.empty() ? table_sql(*session, table, opening.resources) : subquery(query), opening);
  return std::make_shared<PostgresSource>(session, std::move(relation), opening);
}

}  // namespace sluice
