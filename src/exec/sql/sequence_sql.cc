#include "exec/sql/sequence_sql.h"

#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/queries.h"

namespace sluice {
namespace {

using Demand = SequenceTerms::Demand;

constexpr int64_t kNanosPerMicro = 1000;

std::string is_present(const std::string& value) { return format("({} IS NOT NULL)", value); }

std::string number(Int128 value) { return to_text(Value::integer(value)); }

/// Only the native executor tells the numbers and times that text spells.
void refuse_text_to_read(const ExprPtr& value) {
  if (is_read_as_spelled(*value) && is_text(value->type.kind))
    throw Untranslatable{format("the order of {}, which is text with no entry in `types`,", column_names(value).at(0))};
}

bool has_unknown_type(const ExprPtr& value) {
  return value->type.kind == Kind::Any || value->type.kind == Kind::Missing;
}

}  // namespace

SequenceSql::SequenceSql(const Sequence& sequence, const Relation& relation, std::string selected)
    : terms_(*sequence.terms), relation_(relation), selected_(std::move(selected)) {
  if (terms_.in_input_order) throw Untranslatable{"`sorted` with no `order_by`"};
  SqlPrinter printer(relation);
  for (const ExprPtr& key : sequence.within) within_.push_back(printer.key(key));
  for (const ExprPtr& value : sequence.values) refuse_text_to_read(value);
  switch (terms_.demand) {
    case Demand::NoGaps:
      read_steps(sequence.values[0], printer);
      break;
    case Demand::Sorted:
      read_sorted(sequence.values, printer);
      break;
    case Demand::NoOverlap:
      read_range(sequence.values[0], sequence.values[1], printer);
      break;
  }
}

std::string SequenceSql::read_integer(const ExprPtr& value, SqlPrinter& printer) {
  if (value->type.kind == Kind::Float) throw Untranslatable{"`no_gaps` on floating-point numbers"};
  if (value->type.kind != Kind::Decimal) return fill_in(relation_.dialect->as_wide, {printer.key(value)});
  // A printer knows an expression by its address, so it must not outlive this one.
  const ExprPtr whole = convert(Op::Read, value, Kind::Integer);
  const Sql read = SqlPrinter(relation_).print(whole);
  unreadable_ = sql_and({selected_, read.unreadable});
  return read.value;
}

void SequenceSql::read_steps(const ExprPtr& value, SqlPrinter& printer) {
  const Kind kind = value->type.kind;
  if (kind == Kind::Time) throw Untranslatable{"`no_gaps` on times of day"};
  const bool of_integers = !is_moment(kind) && terms_.step.kind != Kind::Duration;
  step_ = terms_.step_size(of_integers);
  if (of_integers) {
    first_ = read_integer(value, printer);
    order_ = first_;
  } else {
    std::string wall = printer.key(value);
    if (is_moment(kind)) wall = terms_.steps_by_calendar() ? printer.in_zone(value) : printer.in_utc(value);
    if (kind != Kind::Timestamp) wall = fill_in(relation_.dialect->date_as_wall, {wall});
    order_ = fill_in(relation_.dialect->as_micros, {wall});
    first_ = terms_.step.in_months ? wall : order_;
    if (!terms_.step.in_months) {
      if (step_ % kNanosPerMicro != 0) throw Untranslatable{"a time finer than a microsecond"};
      step_ /= kNanosPerMicro;
    }
  }
  asserted_ = is_present(printer.key(value));
  comparable_ = sql_and({selected_, unreadable_.empty() ? asserted_ : is_present(first_)});
}

std::string SequenceSql::ordered_value(const ExprPtr& value, SqlPrinter& printer) const {
  const Kind kind = value->type.kind;
  if (kind == Kind::Duration || kind == Kind::Binary)
    throw Untranslatable{format("the order of {} ({})", column_names(value).at(0), to_string(kind))};
  return is_text(kind) ? fill_in(relation_.dialect->by_code_point, {printer.key(value)}) : printer.key(value);
}

void SequenceSql::read_sorted(const std::vector<ExprPtr>& values, SqlPrinter& printer) {
  first_ = ordered_value(values.front(), printer);
  last_ = ordered_value(values.back(), printer);
  order_ = format("{}, {}{}", first_, last_, terms_.descending ? " DESC" : "");
  asserted_ = sql_and({is_present(first_), is_present(last_)});
  comparable_ = sql_and({selected_, asserted_});
}

void SequenceSql::read_range(const ExprPtr& from, const ExprPtr& to, SqlPrinter& printer) {
  first_ = ordered_value(from, printer);
  last_ = ordered_value(to, printer);
  const bool types_differ = from->type != to->type || printer.print(from).instant != printer.print(to).instant;
  if (types_differ && !has_unknown_type(from) && !has_unknown_type(to)) {
    const bool meet_exactly =
        is_exact(from->type.kind) && is_exact(to->type.kind) && !relation_.dialect->rounds_decimals;
    if (is_moment(from->type.kind)) {
      first_ = printer.in_utc(from);
      last_ = printer.in_utc(to);
    } else if (is_number(from->type.kind) && !meet_exactly) {
      throw Untranslatable{"a range whose ends are numbers of different types"};
    }
  }
  order_ = format("{} NULLS FIRST, {} NULLS LAST", first_, last_);
  reversed_ = sql_and({selected_, format("({} > {})", first_, last_)});
  comparable_ = sql_and({selected_, format("coalesce({} < {}, TRUE)", first_, last_)});
}

SequenceSql::Window SequenceSql::window_of_comparable() const { return window_among("", Ties::Any); }

SequenceSql::Window SequenceSql::window_among(const std::string& eligible, Ties ties) const {
  std::vector<std::string> keys = within_;
  if (!eligible.empty()) keys.push_back(format("coalesce({}, FALSE)", eligible));
  Window window{.partition = keys.empty() ? "" : format("PARTITION BY {} ", join(keys, ", "))};
  if (ties == Ties::ByContent)
    window.tie_break = ", " + fill_in(relation_.dialect->by_content, {column_list(relation_)});
  return window;
}

std::string SequenceSql::lag(const std::string& value, const Window& window) const {
  return format("lag({}) OVER ({}ORDER BY {}{})", value, window.partition, order_, window.tie_break);
}

/// The order is of whole numbers, so the frame stops just short of the row's own value.
std::string SequenceSql::next_lower_value(const Window& window) const {
  return format("max({}) OVER ({}ORDER BY {} RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)", first_,
                window.partition, order_);
}

SequenceSql::Distance SequenceSql::distance_from(const std::string& earlier) const {
  if (!terms_.step.in_months) return {format("({} - {})", first_, earlier)};
  const Dialect& dialect = *relation_.dialect;
  const auto month = [](const std::string& wall) {
    return format("(extract(year FROM {0}) * 12 + extract(month FROM {0}))", wall);
  };
  const auto day = [](const std::string& wall) { return format("extract(day FROM {})", wall); };
  // A month's last day stands for the days that the month lacks.
  const auto falls_short = [&](const std::string& wall, const std::string& other) {
    const std::string tomorrow = format("({} + {})", wall, fill_in(dialect.seconds_literal, {"86400"}));
    return format("({} < {} AND {} <> 1)", day(wall), day(other), day(tomorrow));
  };
  const std::string times_differ =
      format("(({} - {}) % {} <> 0)", order_, fill_in(dialect.as_micros, {earlier}), kNanosPerDay / kNanosPerMicro);
  return {format("({} - {})", month(first_), month(earlier)),
          sql_or({times_differ, falls_short(first_, earlier), falls_short(earlier, first_)})};
}

std::string SequenceSql::over_earlier_rows(const std::string& aggregate, const Window& window) const {
  return format("{} OVER ({}ORDER BY {}{} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)", aggregate,
                window.partition, order_, window.tie_break);
}

std::string SequenceSql::earlier_ranges_all_end(const Window& window) const {
  return format("({} = {})", over_earlier_rows(format("count({})", last_), window),
                over_earlier_rows("count(*)", window));
}

std::string SequenceSql::furthest_end(const Window& window) const {
  return over_earlier_rows(format("max({})", last_), window);
}

std::string SequenceSql::starts_after_gap(const Window& window) const {
  if (terms_.allows_gaps) return "";
  return sql_and({earlier_ranges_all_end(window), format("({} > {})", first_, furthest_end(window))});
}

std::string SequenceSql::is_at_odds(const Window& window) const {
  switch (terms_.demand) {
    case Demand::NoGaps: {
      const Distance distance = distance_from(next_lower_value(window));
      return sql_or({format("({} <> {})", distance.size, number(step_)), distance.is_uneven});
    }
    case Demand::Sorted:
      return format("({} {}{} {})", last_, terms_.descending ? ">" : "<", terms_.strict ? "=" : "", lag(last_, window));
    case Demand::NoOverlap:
      return sql_or(
          {format("(NOT {})", earlier_ranges_all_end(window)), format("({} < {})", first_, furthest_end(window)),
           format("({} IS NULL AND {} IS NOT NULL)", first_, furthest_end(window)), starts_after_gap(window)});
  }
  unreachable();
}

std::string SequenceSql::fails(const std::string& taking_part, Ties ties) const {
  const std::string eligible = sql_and({taking_part, comparable_});
  const std::string by_itself = sql_or({unreadable_, reversed_});
  return sql_or({by_itself.empty() ? "" : sql_and({taking_part, by_itself}),
                 sql_and({eligible, is_at_odds(window_among(eligible, ties))})});
}

SequenceSql::Tallies SequenceSql::tallies(const Window& window) const {
  if (terms_.demand != Demand::NoGaps) return {.follows_gap = starts_after_gap(window)};
  // Of the rows with one value, only the first has another before it.
  const std::string earlier = lag(first_, window);
  const Distance distance = distance_from(earlier);
  const std::string step = number(step_);
  const std::string is_gap = format("({} > {})", distance.size, step);
  return {
      .follows_gap = is_gap,
      .is_off_step = sql_or({format("({} % {} <> 0)", distance.size, step), distance.is_uneven}),
      .distance_skipped = format("CASE WHEN {0} THEN ({1} - 1) - ({1} - 1) % {2} END", is_gap, distance.size, step)};
}

std::vector<SequenceSql::Link> SequenceSql::links(const Window& window) const {
  std::vector<Link> links;
  for (const std::string& key : within_) links.push_back({key, key, true});
  switch (terms_.demand) {
    case Demand::NoGaps:
      links.push_back({first_, next_lower_value(window)});
      break;
    case Demand::Sorted:
      links.push_back({first_, lag(first_, window)});
      links.push_back({last_, lag(last_, window)});
      break;
    case Demand::NoOverlap:
      links.push_back(
          {last_, format("CASE WHEN {} THEN {} END", earlier_ranges_all_end(window), furthest_end(window)), true});
      break;
  }
  return links;
}

}  // namespace sluice
