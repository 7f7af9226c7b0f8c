#include "exec/sql/queries.h"

#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/match_sql.h"

namespace sluice {
namespace {

/// Whether it can have a value though one of its arguments is null, or be null though none is.
bool decides_nulls(const Expr& node) {
  switch (node.op) {
    case Op::IsMissing:
    case Op::IsEmpty:
    case Op::Case:
    case Op::Coalesce:
    case Op::NullIf:
    case Op::Greatest:
    case Op::Least:
    case Op::IsDistinct:
    case Op::EachElement:
      return true;
    case Op::Literal:
      return node.value.missing();
    case Op::And:
    case Op::Or:
      // Any one argument can settle these, a constant too.
      return node.column == Expr::kManyColumns ||
             std::ranges::any_of(node.args, [](const ExprPtr& arg) { return arg->column == Expr::kNoColumn; });
    case Op::Column:
    case Op::Now:
    case Op::CurrentDate:
    case Op::Not:
    case Op::IsBlank:
    case Op::IsReadable:
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
    case Op::In:
    case Op::Like:
    case Op::ILike:
    case Op::Search:
    case Op::Matches:
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Divide:
    case Op::Modulo:
    case Op::Negate:
    case Op::Abs:
    case Op::Round:
    case Op::Concat:
    case Op::Lower:
    case Op::Upper:
    case Op::Trim:
    case Op::Length:
    case Op::Replace:
    case Op::Extract:
    case Op::DateTrunc:
    case Op::Element:
    case Op::Substring:
    case Op::Year:
    case Op::Month:
    case Op::Day:
    case Op::Cast:
    case Op::Read:
    case Op::DateOf:
    case Op::Localise:
      return false;
  }
  unreachable();
}

/// Whether it is null exactly where one of its columns is.
bool is_strict(const ExprPtr& expr) {
  bool strict = expr->column != Expr::kNoColumn;
  walk(expr, [&](const Expr& node) { strict &= !decides_nulls(node); });
  return strict;
}

bool never_null(const ExprPtr& expr) {
  const bool is_missing_or_blank = expr->op == Op::Or && expr->args.size() == 2 && expr->args[0]->op == Op::IsMissing &&
                                   expr->args[1]->op == Op::IsBlank;
  if (is_missing_or_blank) return expr->args[0]->args == expr->args[1]->args;
  if (expr->op == Op::Not || expr->op == Op::And || expr->op == Op::Or)
    return std::ranges::all_of(expr->args, never_null);
  return expr->op == Op::IsMissing;
}

/// Where a predicate is not null, said without evaluating it again if that can be done.
std::string where_known(const ExprPtr& predicate, SqlPrinter& printer) {
  const Sql& sql = printer.print(predicate);
  if (never_null(predicate)) return "";
  if (!is_strict(predicate) || !sql.unreadable.empty())
    return sql_or({format("({} IS NOT NULL)", sql.value), sql.unreadable});
  std::vector<std::string> present;
  walk(predicate, [&](const Expr& node) {
    for (const ExprPtr& arg : node.args) {
      if (arg->op == Op::Column) present.push_back(format("({} IS NOT NULL)", printer.print(arg).value));
    }
  });
  std::ranges::sort(present);
  present.erase(std::ranges::unique(present).begin(), present.end());
  return present.empty() ? format("({} IS NOT NULL)", sql.value) : sql_and(present);
}

}  // namespace

std::string where(const std::string& condition) { return condition.empty() ? "" : " WHERE " + unbracketed(condition); }

std::string filter_clause(const std::string& condition) {
  return condition.empty() ? "" : format(" FILTER (WHERE {})", unbracketed(condition));
}

std::string own_prefix(const Relation& relation) {
  std::string prefix = "sluice_";
  const auto is_taken = [&](const Column& column) { return lower(column.name).starts_with(prefix); };
  while (std::ranges::any_of(relation.columns, is_taken)) prefix.insert(0, "_");
  return prefix;
}

std::string column_list(const Relation& relation) {
  std::vector<std::string> names;
  for (const Column& column : relation.columns) {
    if (!column.child) names.push_back(relation.dialect->quote_name(column.name));
  }
  return join(names, ", ");
}

MeasureSql::MeasureSql(const Measure& measure, const Relation& relation, const Relation* other)
    : relation_(relation), prefix_(measure.keys().empty() ? "" : own_prefix(relation)) {
  SLUICE_ASSERT(other != nullptr || !measure.is<Lookup>());
  SqlPrinter printer(relation);
  const Sql filter = measure.filter ? printer.print(measure.filter) : Sql{};
  selected = filter.value;
  std::visit(ByKind{[&](const Predicate& predicate) { read_predicate(predicate, printer); },
                    [&](const Uniqueness& uniqueness) { read_uniqueness(uniqueness, printer); },
                    [&](const Lookup& lookup) { read_lookup(lookup, printer, *other); },
                    [&](const Aggregate& aggregate) { read_aggregate(aggregate, printer); },
                    [&](const Sequence& kind) { read_sequence(kind); },

                    [](const Match&) { throw Untranslatable{"a comparison of tables"}; },

                    [](const Query&) { throw Untranslatable{"a query"}; },
                    // Every row of a database is well formed.
                    [](const WellFormed&) {}},
             measure.kind);
  unreadable = sql_or({unreadable, filter.unreadable});
  failed = sql_or({failed, unreadable});
  if (filter.unreadable.empty()) return;
  // A row that the filter cannot decide on is selected and asserted, and fails.
  if (!measure.is<Predicate>() && !measure.is<WellFormed>())
    throw Untranslatable{"this rule with a filter that may be unreadable"};
  selected = sql_or({selected, filter.unreadable});
  if (!asserted.empty()) asserted = sql_or({asserted, filter.unreadable});
}

void MeasureSql::read_value(const Sql& sql) {
  value = sql.value;
  if (!sql.unreadable.empty()) unreadable = sql_and({selected, sql.unreadable});
}

void MeasureSql::read_predicate(const Predicate& predicate, SqlPrinter& printer) {
  read_value(printer.print(predicate.holds));
  asserted = where_known(predicate.holds, printer);
  const std::string is_false = printer.negated(predicate.holds);
  // A test for null is cheaper than any filter, so it goes first.
  failed = never_null(predicate.holds) ? sql_and({is_false, selected}) : sql_and({selected, is_false});
  if (!predicate.tally) return;
  const std::string& counted = printer.print(predicate.tally).value;
  if (counted != "FALSE") tallied = sql_and({selected, counted});
}

void MeasureSql::read_aggregate(const Aggregate& aggregate, SqlPrinter& printer) {
  if (aggregate.statistic->ask == nullptr) throw Untranslatable{format("the {}", aggregate.statistic->noun)};
  if (!aggregate.value) return;
  const Sql& sql = printer.print(aggregate.value);
  read_value(sql);
  if (!never_null(aggregate.value)) asserted = sql_or({format("({} IS NOT NULL)", value), sql.unreadable});
}

void MeasureSql::read_sequence(const Sequence& kind) {
  const SequenceSql& sql = sequence.emplace(kind, relation_, selected);
  asserted = sql.asserted();
  unreadable = sql.unreadable();
}

void MeasureSql::read_keys(const std::vector<ExprPtr>& parts, size_t group_parts, Nulls nulls, SqlPrinter& printer) {
  std::vector<std::string> present;
  for (const ExprPtr& part : parts) {
    keys.push_back(printer.key(part));
    if (keys.size() > group_parts) present.push_back(format("({} IS NOT NULL)", keys.back()));
  }
  switch (nulls) {
    case Nulls::Equal:
      break;
    case Nulls::SkipAny:
      asserted = sql_and(present);
      break;
    case Nulls::SkipAll:
      asserted = sql_or(present);
      break;
  }
}

void MeasureSql::read_uniqueness(const Uniqueness& uniqueness, SqlPrinter& printer) {
  if (uniqueness.taken) throw Untranslatable{"`across: batches`"};
  read_keys(uniqueness.keys, uniqueness.group_parts, uniqueness.nulls, printer);
  keep_ = uniqueness.keep;
  if (!uniqueness.order_by) return;
  if (is_text(uniqueness.order_by->type.kind)) throw Untranslatable{"`order_by` on text"};
  order_ = format("{} {} NULLS LAST, ", printer.key(uniqueness.order_by), keep_ == Keep::Last ? "DESC" : "ASC");
}

void MeasureSql::read_lookup(const Lookup& lookup, SqlPrinter& printer, const Relation& other) {
  read_keys(lookup.keys, 0, Nulls::SkipAny, printer);
  SqlPrinter others(other);
  std::vector<std::string> theirs;
  std::vector<std::string> equal;
  for (size_t i = 0; i < keys.size(); ++i) {
    theirs.push_back(format("{} AS {}", others.foreign_key(lookup.other.keys[i]), key_name(i)));
    SqlNumber their_key = others.number(lookup.other.keys[i]);
    SqlNumber our_key = printer.number(lookup.keys[i]);
    their_key.sql = key_name(i);
    our_key.sql = printer.foreign_key(lookup.keys[i]);
    equal.push_back(join_condition(*relation_.dialect, their_key, our_key));
  }
  const Sql filter = lookup.other.filter ? others.print(lookup.other.filter) : Sql{};
  // A row that the filter cannot read is there if that makes the check fail.
  const std::string looked_in = lookup.must_exist ? filter.value : sql_or({filter.value, filter.unreadable});
  failed = sql_and({selected, asserted,
                    format("{}EXISTS (SELECT 1 FROM (SELECT {} FROM {} AS {}{}) AS {}keys WHERE {})",
                           lookup.must_exist ? "NOT " : "", join(theirs, ", "), other.from, kAlias, where(looked_in),
                           prefix_, join(equal, " AND "))});
  if (!failed.starts_with('(')) failed = "(" + failed + ")";
}

std::string MeasureSql::key_name(size_t part) const { return format("{}key{}", prefix_, part + 1); }

std::string MeasureSql::repeated_keys(const std::string& from, bool numbered,
                                      const std::vector<std::string>& beside) const {
  std::vector<std::string> named = keys;
  if (numbered) {
    for (size_t i = 0; i < named.size(); ++i) named[i] += " AS " + key_name(i);
  }
  std::vector<std::string> grouped = keys;
  for (const std::string& column : beside) {
    named.push_back(column);
    grouped.push_back(column);
  }
  return format("SELECT {}, COUNT(*) AS copies FROM {}{} GROUP BY {} HAVING COUNT(*) > 1", join(named, ", "), from,
                where(sql_and({selected, asserted})), join(grouped, ", "));
}

std::string MeasureSql::loses_clash(const std::string& taking_part) const {
  const std::string eligible = sql_and({taking_part, selected, asserted});
  const std::string group = join(keys, ", ") + (eligible.empty() ? "" : format(", coalesce({}, FALSE)", eligible));
  // With no input order to go by, ties fall by content, so that the same rows lose each time the query runs.
  const std::string rank = keep_ == Keep::None
                               ? format("count(*) OVER (PARTITION BY {})", group)
                               : format("row_number() OVER (PARTITION BY {} ORDER BY {}{})", group, order_,
                                        fill_in(relation_.dialect->by_content, {column_list(relation_)}));
  return sql_and({eligible, format("({} > 1)", rank)});
}

MeasureSql sql_of(const Measure& measure, const std::vector<Relation>& relations) {
  const auto* lookup = measure.as<Lookup>();
  return {measure, relations[measure.table], lookup != nullptr ? &relations[lookup->other.position] : nullptr};
}

std::string plain_from(const Relation& relation) {
  const bool is_subquery = relation.from.starts_with('(');
  return is_subquery ? format("{} AS {}", relation.from, kAlias) : relation.from;
}

std::string plain_figure(const Aggregate& aggregate, const MeasureSql& sql) {
  const Statistic& statistic = *aggregate.statistic;
  // Most databases interpolate only numbers.
  if (statistic.keeps_values && is_moment(aggregate.value->type.kind))
    throw Untranslatable{format("a {} of times", statistic.noun)};
  return statistic.plain_sql(aggregate.value ? sql.value : "*", aggregate.quantile);
}

std::string standalone_query(const Measure& measure, QueryGives gives, const std::vector<Relation>& relations) {
  if (const auto* match = measure.as<Match>())
    return MatchSql(measure, relations[measure.table], relations[match->other.position]).standalone_query();
  const MeasureSql sql = sql_of(measure, relations);
  const std::string from = plain_from(relations[measure.table]);
  if (const auto* aggregate = measure.as<Aggregate>())
    return format("SELECT {} FROM {}{}", plain_figure(*aggregate, sql), from, where(sql.selected));
  if (sql.sequence) {
    return format("SELECT * FROM (SELECT *, {0} AS {1}fails FROM {2}) AS {3} WHERE {1}fails",
                  sql.sequence->fails("", SequenceSql::Ties::Any), own_prefix(relations[measure.table]), from, kAlias);
  }
  if (measure.is<Uniqueness>()) {
    if (gives == QueryGives::FailingRows) return sql.repeated_keys(from, false);
    return format("SELECT COUNT(*) FROM (SELECT DISTINCT {} FROM {}{}) AS {}", join(sql.keys, ", "), from,
                  where(sql_and({sql.selected, sql.asserted})), kAlias);
  }
  return format("SELECT {} FROM {}{}", gives == QueryGives::Figure ? "COUNT(*)" : "*", from,
                where(sql.failed.empty() ? "FALSE" : sql.failed));
}

}  // namespace sluice
