#include "exec/sql/queries.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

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
      return true;
    case Op::Literal:
      return node.value.missing();
    case Op::And:
    case Op::Or:
      // Any one argument can settle these, a constant too.
      return node.column == Expr::kManyColumns ||
             std::ranges::any_of(node.args, [](const ExprPtr& arg) { return arg->column == Expr::kNoColumn; });
    default:
      return false;
  }
}

/// Whether it is null exactly where one of its columns is.
bool is_strict(const ExprPtr& expr) {
  bool strict = expr->column != Expr::kNoColumn;
  walk(expr, [&](const Expr& node) { strict &= !decides_nulls(node); });
  return strict;
}

bool never_null(const ExprPtr& expr) {
  if (expr->op == Op::Or && expr->args.size() == 2 && expr->args[0]->op == Op::IsMissing &&
      expr->args[1]->op == Op::IsBlank)
    return expr->args[0]->args == expr->args[1]->args;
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
    : measure_(measure), relation_(relation), prefix_(measure.keys().empty() ? "" : own_prefix(relation)) {
  SqlPrinter printer(relation);
  const Sql filter = measure.filter ? printer.print(measure.filter) : Sql{};
  selected = filter.value;
  if (measure.is<Aggregate>() && *measure.as<Aggregate>()->statistic == Statistic::Commonest)
    throw Untranslatable{"the commonest values"};
  if (measure.value()) {
    const Sql& sql = printer.print(measure.value());
    const bool predicate = measure.is<Predicate>();
    value = sql.value;
    asserted =
        predicate ? where_known(measure.value(), printer) : sql_or({format("({} IS NOT NULL)", value), sql.unreadable});
    if (!sql.unreadable.empty()) unreadable = sql_and({selected, sql.unreadable});
    // A test for null is cheaper than any filter, so it goes first.
    const std::string is_false = predicate ? printer.negated(measure.value()) : "";
    if (predicate) failed = never_null(measure.value()) ? sql_and({is_false, selected}) : sql_and({selected, is_false});
  }
  const ExprPtr tally = measure.is<Predicate>() ? measure.as<Predicate>()->tally : nullptr;
  const Uniqueness uniqueness = measure.is<Uniqueness>() ? *measure.as<Uniqueness>() : Uniqueness{};
  if (tally && printer.print(tally).value != "FALSE") tallied = sql_and({selected, printer.print(tally).value});
  std::vector<std::string> present;
  for (const ExprPtr& key : measure.keys())
    present.push_back(format("({} IS NOT NULL)", keys.emplace_back(printer.key(key))));
  if (measure.is<Lookup>() || uniqueness.nulls != Nulls::Equal)
    asserted = uniqueness.nulls == Nulls::SkipAll ? sql_or(present) : sql_and(present);
  if (uniqueness.order_by) {
    if (is_text(uniqueness.order_by->type.kind)) throw Untranslatable{"`order_by` on text"};
    order_ =
        format("{} {} NULLS LAST, ", printer.key(uniqueness.order_by), uniqueness.keep == Keep::Last ? "DESC" : "ASC");
  }
  if (measure.is<Lookup>()) read_lookup(printer, *other);
  unreadable = sql_or({unreadable, filter.unreadable});
  failed = sql_or({failed, unreadable});
  if (filter.unreadable.empty()) return;
  if (!keys.empty() || measure.is<Aggregate>()) throw Untranslatable{"this rule with a filter that may be unreadable"};
  selected = sql_or({selected, filter.unreadable});
  if (!asserted.empty()) asserted = sql_or({asserted, filter.unreadable});
}

void MeasureSql::read_lookup(SqlPrinter& printer, const Relation& other) {
  const auto& lookup = std::get<Lookup>(measure_.kind);
  SqlPrinter others(other);
  std::vector<std::string> theirs;
  std::vector<std::string> equal;
  for (size_t i = 0; i < keys.size(); ++i) {
    theirs.push_back(format("{} AS {}", others.foreign_key(lookup.other_keys[i]), key_name(i)));
    SqlNumber their_key = others.number(lookup.other_keys[i]);
    SqlNumber our_key = printer.number(lookup.keys[i]);
    their_key.sql = key_name(i);
    our_key.sql = printer.foreign_key(lookup.keys[i]);
    equal.push_back(join_condition(*relation_.dialect, their_key, our_key));
  }
  failed = sql_and(
      {selected, asserted,
       format("{}EXISTS (SELECT 1 FROM (SELECT {} FROM {} AS {}) AS {}keys WHERE {})", lookup.must_exist ? "NOT " : "",
              join(theirs, ", "), other.from, kAlias, prefix_, join(equal, " AND "))});
  if (!failed.starts_with('(')) failed = "(" + failed + ")";
}

std::string MeasureSql::key_name(size_t part) const { return format("{}key{}", prefix_, part + 1); }

std::string MeasureSql::repeated_keys(const std::string& from, bool numbered) const {
  std::vector<std::string> named = keys;
  for (size_t i = 0; i < named.size() && numbered; ++i) named[i] += " AS " + key_name(i);
  return format("SELECT {}, COUNT(*) AS copies FROM {}{} GROUP BY {} HAVING COUNT(*) > 1", join(named, ", "), from,
                where(sql_and({selected, asserted})), join(keys, ", "));
}

std::string MeasureSql::loses_clash(const std::string& taking_part) const {
  const std::string eligible = sql_and({taking_part, selected, asserted});
  const std::string group = join(keys, ", ") + (eligible.empty() ? "" : format(", coalesce({}, FALSE)", eligible));
  // With no input order to go by, ties fall by content, so that the same rows lose each time the query runs.
  const std::string rank = measure_.as<Uniqueness>()->keep == Keep::None
                               ? format("count(*) OVER (PARTITION BY {})", group)
                               : format("row_number() OVER (PARTITION BY {} ORDER BY {}{})", group, order_,
                                        fill_in(relation_.dialect->by_content, {column_list(relation_)}));
  return sql_and({eligible, format("({} > 1)", rank)});
}

std::string standalone_query(const Measure& measure, QueryGives gives, const std::vector<Relation>& relations) {
  const Relation& relation = relations[measure.table];
  const MeasureSql sql(measure, relation, &relations[measure.table_looked_in().value_or(measure.table)]);
  const std::string from = relation.from + (relation.from.starts_with('(') ? format(" AS {}", kAlias) : "");
  const bool of_table = gives == QueryGives::Figure;
  if (measure.is<Uniqueness>()) {
    if (!of_table) return sql.repeated_keys(from, false);
    return format("SELECT COUNT(*) FROM (SELECT DISTINCT {} FROM {}{}) AS {}", join(sql.keys, ", "), from,
                  where(sql_and({sql.selected, sql.asserted})), kAlias);
  }
  if (!measure.is<Aggregate>())
    return format("SELECT {} FROM {}{}", of_table ? "COUNT(*)" : "*", from,
                  where(sql.failed.empty() ? "FALSE" : sql.failed));
  constexpr std::string_view kFunctions[] = {"MIN", "MAX", "SUM", "AVG", "STDDEV_SAMP", "COUNT"};
  return format("SELECT {}({}) FROM {}{}", kFunctions[static_cast<size_t>(*measure.as<Aggregate>()->statistic)],
                measure.value() ? sql.value : "*", from, where(sql.selected));
}

}  // namespace sluice
