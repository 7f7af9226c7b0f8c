#include "exec/query/query_sql.h"

#include <set>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

/// `2026-01-05 09:30:00.25` in UTC, to the microsecond.
std::string plain_instant(const Value& now) {
  constexpr int64_t kNanosPerMicro = 1000;
  std::string text = to_text(Value::of(Kind::Timestamp, floor_divide(now.exact, kNanosPerMicro) * kNanosPerMicro));
  replace_all(text, "T", " ");
  replace_all(text, "Z", "");
  return text;
}

std::string present_as(QueryText::Clock::Gives gives, const QueryTerms& terms, const Dialect* dialect) {
  const std::string instant = plain_instant(terms.now);
  const std::string day = to_text(Value::of(Kind::Date, start_of_day(wall_clock_of(terms.now, terms.zone))));
  const auto literal = [&] { return format("({})", fill_in(dialect->instant_literal, {instant})); };
  switch (gives) {
    case QueryText::Clock::Gives::Instant:
      return dialect == nullptr ? format("datetime('{}')", instant) : literal();
    case QueryText::Clock::Gives::Day:
      return dialect == nullptr ? format("date('{}')", day) : format("(DATE '{}')", day);
    case QueryText::Clock::Gives::SqliteWord:
      return dialect == nullptr ? format("'{}'", instant) : literal();
  }
  unreachable();
}

}  // namespace

std::string query_at_present(const QueryTerms& terms, const Dialect* dialect) {
  std::string sql = terms.text.sql;
  for (auto clock = terms.text.clocks.rbegin(); clock != terms.text.clocks.rend(); ++clock)
    sql.replace(clock->offset, clock->size, present_as(clock->gives, terms, dialect));
  return sql;
}

std::string query_over(const QueryTerms& terms, const std::vector<std::string>& froms, const Dialect* dialect) {
  const Dialect& names = dialect != nullptr ? *dialect : dialect_named("postgres");
  const bool minds_case = dialect != nullptr && dialect->quoting == Dialect::Quoting::Postgres;
  // A table that is used twice would otherwise be copied, and lose its indexes.
  const std::string_view as = names.quoting == Dialect::Quoting::Spark ? "AS" : "AS NOT MATERIALIZED";
  // In two steps, since one table's name in the suite may be another's in the database.
  std::vector<std::string> stored;
  std::vector<std::string> named;
  std::set<std::string> taken;
  for (size_t i = 0; i < froms.size(); ++i) {
    const std::string& name = terms.text.tables[i].name;
    const bool is_new = taken.insert(minds_case ? name : lower(name)).second;
    if (!is_new || froms[i] == name || froms[i] == names.quote_name(name)) continue;
    stored.push_back(format("sluice_table_{} {} (SELECT * FROM {} AS t)", i + 1, as, froms[i]));
    named.push_back(format("{} {} (SELECT * FROM sluice_table_{})", names.quote_name(name), as, i + 1));
  }
  std::string sql = query_at_present(terms, dialect);
  if (named.empty()) return sql;
  sql = format("WITH {}\nSELECT * FROM {}", join(named, ", "), returned_by(sql));
  return format("WITH {}\nSELECT * FROM {}", join(stored, ", "), returned_by(sql));
}

std::string returned_by(const std::string& query) { return format("(\n{}\n) AS returned", query); }

std::string counting_rows_of(const std::string& query) { return "SELECT count(*) FROM " + returned_by(query); }

std::string selecting_first_of(const std::string& query, size_t most) {
  return format("SELECT * FROM {} LIMIT {}", returned_by(query), most);
}

}  // namespace sluice
