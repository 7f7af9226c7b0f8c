#include "sql/sql_source.h"

#include <deque>

#include "base/fail.h"
#include "base/text.h"
#include "source/arrow/arrow_columns.h"

namespace sluice {

std::unique_ptr<Scan> SqlSource::scan(const ScanRequest& /*request*/) {
  fail("this needs the rows of a {} table to be collected, which Sluice never does; give it every table as a {} table",
       relation_.dialect->name, relation_.dialect->name);
}

std::vector<Record> SqlSource::fetch(std::span<const uint64_t> /*rows*/, const Resources& /*resources*/) { return {}; }

const SqlSource* SqlSource::other_source(const Plan& plan, const Measure& measure) const {
  if (measure.type != Measure::Type::Lookup) return nullptr;
  const auto* other = dynamic_cast<const SqlSource*>(plan.tables[measure.lookup_table].table->parts()[0].source.get());
  if (other == nullptr || other->connection_ != connection_) throw Untranslatable{"a key in a table of another source"};
  return other;
}

std::string SqlSource::flagged(const Plan& plan, const std::vector<Plan::Named>& checks, bool in_turn) const {
  std::deque<MeasureSql> printed;
  std::vector<NamedMeasure> named;
  for (const auto& [check, position] : checks) {
    const Measure& measure = plan.measures[position];
    const SqlSource* other = other_source(plan, measure);
    named.push_back({check, &printed.emplace_back(measure, relation_, other != nullptr ? &other->relation_ : nullptr),
                     measure.type == Measure::Type::Uniqueness});
  }
  return flagged_rows(relation_, named, in_turn);
}

Relation SqlSource::remaining(const Plan& plan, size_t table) const {
  Relation left = relation_;
  const auto& checks = plan.tables[table].set_aside_by;
  if (!checks.empty())
    left.from = format("(SELECT {} FROM ({}) AS {} WHERE _failed_checks = '')", column_list(left),
                       flagged(plan, checks, true), kAlias);
  return left;
}

Relation relation_of(const Dialect& dialect, std::string from, const ArrowSchema& schema) {
  const ArrowColumns all(schema);
  Relation relation{&dialect, std::move(from), all.columns()};
  for (size_t column = 0; column < relation.columns.size(); ++column) {
    std::vector<std::string> names;
    const ArrowType* type = &all.root();
    for (const int step : all.path(column)) names.push_back(dialect.quote_name((type = &type->children[step])->name));
    relation.access.push_back({join(names, "."), type->type.kind == Kind::Float});
  }
  return relation;
}

}  // namespace sluice
