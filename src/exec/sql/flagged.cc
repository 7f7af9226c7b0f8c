// The rows that fail checks, or that quarantine sets aside, as a query.
#include <algorithm>

#include "base/added_columns.h"
#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/match_sql.h"
#include "exec/sql/sql_source.h"

namespace sluice {
namespace {

/// A column that is true in the rows that one step took.
struct Flag {
  const Plan::Step* step;
  std::string name;
};

std::string failed_checks_column(const Relation& relation) {
  std::vector<std::string> names;
  for (const Column& column : relation.columns) {
    if (!column.child) names.push_back(column.name);
  }
  return relation.dialect->quote_name(added_column_name(kFailedChecksColumn, names));
}

std::string none_of(const std::vector<Flag>& flags) {
  std::vector<std::string> conditions;
  for (const Flag& flag : flags) conditions.push_back(format("(NOT {})", flag.name));
  return sql_and(conditions);
}

/// True in a row that fails. A clash is only among the rows where `taking_part` holds.
std::string failure_of(const Measure& measure, const Relation& own, const Relation* other,
                       const std::string& taking_part) {
  if (measure.is<Match>()) return MatchSql(measure, own, *other).row_fails();
  const MeasureSql sql(measure, own, other);
  if (measure.is<Uniqueness>()) return sql.loses_clash(taking_part);
  if (sql.sequence) return sql.sequence->fails(taking_part, SequenceSql::Ties::ByContent);
  return sql.failed.empty() ? "FALSE" : sql.failed;
}

}  // namespace

std::string SqlSource::flagged(const Plan& plan, const std::vector<Plan::Step>& steps, bool in_turn) const {
  const std::string prefix = own_prefix(relation_);
  std::string from = relation_.from;
  std::vector<Flag> flags;
  for (const Plan::Step& step : steps) {
    if (step.lets_back_in) {
      std::erase_if(flags, [&](const Flag& flag) { return flag.step->measure == step.measure; });
      continue;
    }
    const SqlSource* other = other_source(plan, *step.measure);
    const std::string fails = failure_of(*step.measure, relation_, other != nullptr ? &other->relation_ : nullptr,
                                         in_turn ? none_of(flags) : "");
    const std::string name = format("{}fails{}", prefix, &step - steps.data() + 1);
    from = format("(SELECT *, coalesce({}, FALSE) AS {} FROM {} AS {})", fails, name, from, kAlias);
    flags.push_back({&step, name});
  }
  std::string checks = flags.empty() ? ", ''" : "";
  for (const Flag& flag : flags)
    checks += format(", CASE WHEN {} THEN {} END", flag.name, relation_.dialect->quote_text(flag.step->check));
  return format("SELECT {}, concat_ws('; '{}) AS {} FROM {} AS {}", column_list(relation_), checks,
                failed_checks_column(relation_), from, kAlias);
}

Relation SqlSource::remaining(const Plan& plan, size_t table) const {
  Relation left = relation_;
  const std::vector<Plan::Step>& steps = plan.tables[table].set_aside_by;
  if (!steps.empty()) {
    left.from = format("(SELECT {} FROM ({}) AS {} WHERE {} = '')", column_list(left), flagged(plan, steps, true),
                       kAlias, failed_checks_column(left));
  }
  return left;
}

}  // namespace sluice
