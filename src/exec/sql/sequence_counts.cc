#include "exec/sql/sequence_counts.h"

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

/// A sum that was sent as text. Null is 0.
Int128 whole_number(const Value& sent) {
  if (!sent.present()) return 0;
  const Value number = normalise(parse_number(to_text(sent)));
  if (number.kind != Kind::Integer) fail("the database gave a sum that is no whole number");
  return number.exact;
}

std::string or_null(const std::string& sql, std::string_view type) {
  return sql.empty() ? format("CAST(NULL AS {})", type) : sql;
}

}  // namespace

SequenceAnswers ask_about_sequence(const QueriedTable& table, SharedQuery& query, const SequenceSql& sql) {
  const SequenceSql::Window window = sql.window_of_comparable();
  const SequenceSql::Tallies tallies = sql.tallies(window);
  const std::string items =
      format("{} AS is_at_odds, {} AS follows_gap, {} AS is_off_step, {} AS skipped", sql.is_at_odds(window),
             or_null(tallies.follows_gap, "BOOLEAN"), or_null(tallies.is_off_step, "BOOLEAN"),
             or_null(tallies.distance_skipped, "INTEGER"));
  const std::string rows =
      format("SELECT {} FROM {}{}", query.groups_and(items), table.from(), where(sql.comparable()));
  const auto count = [&](const std::string& flag) { return query.count_of(rows, "count(*)" + filter_clause(flag)); };

  const Answer<uint64_t> reversed = query.count_where(sql.reversed().empty() ? "FALSE" : sql.reversed());
  const auto neighbours = [reversed, gaps = count("follows_gap"), off_step = count("is_off_step"), step = sql.step(),
                           skipped = query.ask_of(rows, fill_in(table.dialect().as_text, {"sum(skipped)"}))] {
    Neighbours found{.gaps = gaps(), .off_step = off_step(), .reversed = reversed()};
    found.add_missing_values(whole_number(skipped()) / step);
    return std::make_shared<const Neighbours>(std::move(found));
  };
  return {[reversed, at_odds = count("is_at_odds")] { return reversed() + at_odds(); }, neighbours};
}

}  // namespace sluice
