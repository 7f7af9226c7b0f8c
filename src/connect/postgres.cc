// A PostgreSQL table as a source, and the values that Sluice has no exact form for.
#include <algorithm>
#include <cmath>

#include "base/assert.h"
#include "base/fail.h"
#include "base/passwords.h"
#include "base/text.h"
#include "connect/drivers.h"
#include "connect/open.h"
#include "connect/postgres_columns.h"
#include "connect/postgres_json.h"
#include "connect/sessions.h"
#include "connect/streaming_source.h"
#include "exec/query/query_sql.h"
#include "store/location.h"
#include "value/number.h"
#include "value/time.h"

namespace sluice {
namespace {

/// The driver has no value for an infinite time, so these stand in: about the first and the last that it can send.
constexpr std::string_view kEarliest = "'4713-01-01 00:00:00+00 BC'";
constexpr std::string_view kLatest = "'294000-01-01 00:00:00+00'";

/// `schema.name` as SQL. A name that is not in double quotes is taken as written if there is such a table, else folded.
std::string table_sql(PostgresSession& session, const std::string& name, const Resources& resources) {
  const Dialect& dialect = session.dialect();
  std::string as_written = quoted_table(dialect, name);
  std::string folded = name.find('"') == std::string::npos ? quoted_table(dialect, lower(name)) : as_written;
  if (folded == as_written) return folded;
  const std::string exists = format("SELECT 1 WHERE to_regclass({}) IS NOT NULL", dialect.quote_text(as_written));
  return session.rows(exists, 1, resources).empty() ? folded : as_written;
}

/// True for a number that is infinite, or may have more digits than Sluice keeps. The quick tests come first.
std::string is_outsize(const std::string& number) {
  return format(
      "((abs({0}) >= 1e16 OR scale({0}) > 22) AND (length(CAST({0} AS text)) > {1} OR CAST({0} AS text) LIKE '%y'))",
      format("CAST({} AS numeric)", number), kMaxDigits);
}

std::string_view without_final_zeros(std::string_view number) {
  if (number.find('.') == std::string_view::npos) return number;
  number = number.substr(0, number.find_last_not_of('0') + 1);
  return number.substr(0, number.find_last_not_of('.') + 1);
}

bool may_be_outsize(const Expr& node) {
  if (!is_exact(node.type.kind)) return false;
  if (node.op == Op::Column) return node.type.kind == Kind::Decimal;
  if (node.op != Op::Add && node.op != Op::Subtract && node.op != Op::Multiply) return false;
  // The product of two 64-bit integers always fits.
  const auto is_computed = [](const ExprPtr& arg) { return arg->op != Op::Column && arg->op != Op::Literal; };
  return node.type.kind == Kind::Decimal || std::ranges::any_of(node.args, is_computed);
}

/// `type` is as json_typeof() gives it.
Value value_from_json(std::string_view type, const Value& text) {
  if (type == "boolean") return Value::boolean(text.text() == "true");
  if (type == "array" || type == "object") return Value::of(Kind::Nested, text.text());
  const Value number = type == "number" ? parse_number(text.text()) : Value{};
  return number.present() ? number : text;
}

class PostgresSource : public StreamingSource {
 public:
  PostgresSource(const std::shared_ptr<PostgresSession>& session, Relation relation, const OpenRequest& open_request)
      : StreamingSource(session, std::move(relation), open_request),
        session_(*session),
        timeout_(open_request.options.timeout_seconds),
        has_row_security_(session->has_row_security(relation_.from, open_request.resources)) {}

  [[nodiscard]] std::vector<std::string> notes() const override {
    if (!has_row_security_) return {};
    return {"row-level security applies, so only the rows that this role may see were checked"};
  }

  /// By way of JSON, cell by cell, since the driver refuses types that it does not know.
  std::vector<Record> first_rows_of(const std::string& query, size_t most, const Resources& resources) override {
    const std::string cells = format(
        "(SELECT row_number() OVER () AS n, to_json(t.*) AS cells FROM ({}) AS t) AS r, "
        "json_each(r.cells) WITH ORDINALITY AS c ORDER BY r.n, c.ordinality",
        selecting_first_of(query, most));
    const std::vector<std::string> items = {"r.n", "c.key", "json_typeof(c.value)", "c.value #>> '{}'"};
    std::vector<Record> records;
    for (const Record& cell : all_rows(select(items, cells, resources), resources)) {
      records.resize(as_count(cell.fields[0].value));
      records.back().add(std::string(cell.fields[1].value.text()),
                         value_from_json(cell.fields[2].value.text(), cell.fields[3].value));
    }
    return records;
  }

 private:
  [[nodiscard]] bool measures_exactly() const override { return session_.is_utf8(); }

  [[nodiscard]] ArrowStream select(const std::vector<std::string>& items, const std::string& rest,
                                   const Resources& resources) const override {
    session_.set_timeout(timeout_);
    return session_.select(format("SELECT {} FROM {}", join(items, ", "), rest), items.size(), resources);
  }

  [[nodiscard]] std::vector<std::string> doubts(const Measure& measure) const override {
    SqlPrinter printer(relation_);
    std::vector<std::string> doubts;
    const auto* sequence = measure.as<Sequence>();
    const bool takes_steps = sequence != nullptr && sequence->terms->demand == SequenceTerms::Demand::NoGaps;
    for_each_operand(measure, [&](const ExprPtr& value, const Expr* user) {
      if (may_be_outsize(*value)) doubts.push_back(is_outsize(printer.print(value).value));
      // What stands in for an infinite time has its order, but not its arithmetic or its text.
      const bool only_compared = user == nullptr ? !takes_steps : is_comparison(user->op) || user->op == Op::In;
      if (value->op == Op::Column && is_moment(value->type.kind) && !only_compared)
        doubts.push_back(format("(NOT isfinite({}))", printer.print(value).value));
    });
    return doubts;
  }

  [[nodiscard]] std::string for_transfer(const std::string& sql, const Type& type) const override {
    if (type.kind == Kind::Any) return tagged_json(sql);
    // The driver has no type for NUMERIC, and Arrow's times stop short of 24:00.
    if (type.kind == Kind::Decimal || type.kind == Kind::Time) return format("CAST({} AS text)", sql);
    // It sends an interval's hours as nanoseconds, which hold only 292 years.
    if (type.kind == Kind::Duration) return format("justify_hours({})", sql);
    if (!is_moment(type.kind)) return sql;
    return format("CASE WHEN {0} > {1} THEN {1} WHEN {0} < {2} THEN {2} ELSE {0} END", sql, kLatest, kEarliest);
  }

  [[nodiscard]] Value after_transfer(const Value& value, const Type& type) const override {
    if (value.kind != Kind::Text || type.kind == Kind::Text) return value;
    if (type.kind == Kind::Any) return from_tagged_json(value.text());
    if (type.kind == Kind::Time)
      return value.text() == "24:00:00" ? Value::of(Kind::Time, kNanosPerDay) : parse_time_of_day(value.text());
    if (!is_number(type.kind)) return Value::of(type.kind, value.text());
    if (value.text().ends_with("Infinity")) return Value::floating(value.text()[0] == '-' ? -INFINITY : INFINITY);
    if (value.text() == "NaN") return {};
    const Value number = parse_number(value.text());
    return number.present() ? number : Value::of(Kind::Text, without_final_zeros(value.text()));
  }

  PostgresSession& session_;
  std::optional<int64_t> timeout_;
  bool has_row_security_;
};

bool is_mistyped_postgres(const std::string& location) {
  const auto starts_so = [lowered = lower(location)](std::string_view start) { return lowered.starts_with(start); };
  constexpr std::string_view kStarts[] = {"postgresql:", "postgres:", "postgresql//", "postgres//"};
  return !is_postgres_url(location) && std::ranges::any_of(kStarts, starts_so);
}

class PostgresProvider final : public DatabaseProvider {
 public:
  [[nodiscard]] bool claims(const TableOrigin& origin) const override {
    if (!origin.options.driver.empty()) return origin.options.driver == "postgresql";
    const std::string& uri = origin.where.locations[0];
    return is_postgres_url(uri) || is_mistyped_postgres(uri);
  }

  [[nodiscard]] std::unique_ptr<Table> open(const TableOrigin& origin, const OpenRequest& open_request) const override {
    const std::string& uri = origin.where.locations[0];
    if (is_mistyped_postgres(uri)) fail("{}: a PostgreSQL URL starts with postgresql://", without_passwords(uri));
    return std::make_unique<Table>(open_postgres(uri, table_to_read(origin), open_request));
  }
};

}  // namespace

const TableProvider& postgres_provider() {
  static const PostgresProvider provider;
  return provider;
}

std::shared_ptr<Source> open_postgres(const std::string& uri, const std::string& table,
                                      const OpenRequest& open_request) {
  SLUICE_ASSERT(open_request.sessions != nullptr);
  std::shared_ptr<PostgresSession>& session = open_request.sessions->postgres[uri];
  if (!session) session = std::make_shared<PostgresSession>(uri, open_request);
  session->set_timeout(open_request.options.timeout_seconds);
  const std::string& query = open_request.options.query;
  const std::string from = query.empty() ? table_sql(*session, table, open_request.resources) : subquery(query);
  session->hold(from, open_request.resources);
  return std::make_shared<PostgresSource>(session, describe(*session, from, open_request), open_request);
}

}  // namespace sluice
