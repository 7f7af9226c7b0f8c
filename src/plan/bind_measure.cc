#include "measure/grouping.h"
#include "plan/bind_match.h"
#include "plan/bind_query.h"
#include "plan/fit_sequence.h"
#include "plan/planner.h"
#include "table/names.h"

namespace sluice {
namespace {

size_t position_of(const PlannedSuite& suite, const std::string& name) {
  const size_t position = table_named(suite.tables, name);
  const PlannedTable& other = suite.tables[position];
  if (!other.data) throw OtherTableFailed(other.error);
  return position;
}

/// An error would otherwise seem to be about the columns of the check's own table.
template <typename Step>
void naming_table(const std::string& name, Step bind) {
  try {
    bind();
  } catch (const AbsentColumn& absent) {
    throw AbsentColumn(format("in {}, {}", name, absent.what()), absent.field);
  }
}

void bind_in_other(const PlannedSuite& suite, Binder& own, std::vector<ExprPtr>& own_keys, OtherTable& other) {
  other.position = position_of(suite, other.name);
  Binder& binder = *suite.tables[other.position].binder;
  std::vector<ExprPtr> computed = other.values;
  if (other.filter) computed.push_back(other.filter);
  binder.begin_check(computed);
  other.filter = binder.bind_predicate(other.filter);
  for (ExprPtr& value : other.values) value = binder.bind(value);
  for (size_t i = 0; i < other.keys.size(); ++i) {
    other.keys[i] = binder.bind(other.keys[i]);
    if (own_keys[i]->op != Op::EachElement) {
      unify_keys(own_keys[i], own, other.keys[i], binder);
      continue;
    }
    auto each = std::make_shared<Expr>(*own_keys[i]);
    unify_keys(each->args[1], own, other.keys[i], binder);
    own_keys[i] = each;
  }
}

/// `own_keys` are bound, and each meets one of the other table's.
void bind_other(const PlannedSuite& suite, Binder& own, std::vector<ExprPtr>& own_keys, OtherTable& other) {
  naming_table(other.name, [&] { bind_in_other(suite, own, own_keys, other); });
}

void bind_match(const PlannedSuite& suite, Binder& own, Match& match) {
  bind_other(suite, own, match.keys, match.other);
  bind_compared_columns(match, own, *suite.tables[match.other.position].binder);
}

/// Those of its own keys by which a measure compares a row only with others of its group.
std::span<ExprPtr> keys_that_keep_apart(Measure& measure) {
  if (auto* sequence = std::get_if<Sequence>(&measure.kind)) return sequence->within;
  auto* uniqueness = std::get_if<Uniqueness>(&measure.kind);
  return uniqueness != nullptr ? std::span(uniqueness->keys).first(uniqueness->group_parts) : std::span<ExprPtr>();
}

/// The other table may give the keys a type, and rows that are then of one group must be compared as such.
void bind_other_of_groups(const PlannedSuite& suite, Binder& own, Measure& measure) {
  Grouping& grouping = *measure.grouping;
  OtherTable& other = grouping.other.value();
  bind_other(suite, own, grouping.keys, other);
  const auto unify = [&](Measure& part) {
    const std::span<ExprPtr> keys = keys_that_keep_apart(part);
    for (size_t i = 0; i < keys.size(); ++i) {
      ExprPtr theirs = other.keys[i];
      unify_keys(keys[i], own, theirs, *suite.tables[other.position].binder);
    }
  };
  unify(measure);
  for (Measure& part : grouping.alongside) unify(part);
}

void bind_kind(Measure& measure, Binder& binder) {
  const auto bind_filter = [&] { measure.filter = binder.bind_predicate(measure.filter); };
  const auto bind_keys = [&](std::vector<ExprPtr>& keys) {
    for (ExprPtr& key : keys) key = binder.bind(key);
  };
  // The order says which of several errors is reported.
  std::visit(ByKind{[&](Predicate& predicate) {
                      predicate.holds = binder.bind_predicate(predicate.holds);
                      bind_filter();
                      predicate.tally = binder.bind(predicate.tally);
                    },
                    [&](Uniqueness& uniqueness) {
                      bind_filter();
                      uniqueness.order_by = binder.bind(uniqueness.order_by);
                      bind_keys(uniqueness.keys);
                    },
                    [&](Lookup& lookup) {
                      bind_filter();
                      bind_keys(lookup.keys);
                    },
                    [&](Aggregate& aggregate) {
                      aggregate.value = binder.bind(aggregate.value);
                      bind_filter();
                    },
                    [&](Sequence& sequence) {
                      bind_filter();
                      bind_keys(sequence.within);
                      bind_keys(sequence.values);
                    },
                    [&](Match& match) {
                      bind_filter();
                      bind_keys(match.keys);
                    },
                    [](Query&) {}, [&](WellFormed&) { bind_filter(); }},
             measure.kind);
}

}  // namespace

void bind_expressions(Measure& measure, Binder& binder) {
  binder.begin_check(measure.expressions());
  bind_kind(measure, binder);
  if (!measure.grouping) return;
  // The check keeps the unbound one.
  measure.grouping = std::make_shared<Grouping>(*measure.grouping);
  for (ExprPtr& key : measure.grouping->keys) key = binder.bind(key);
  for (Measure& part : measure.grouping->alongside) {
    bind_kind(part, binder);
    part.filter = measure.filter;
    part.table = measure.table;
  }
}

Measure bind_measure(const PlannedSuite& suite, size_t own_table, Measure measure) {
  // A table that could not be opened is reported before any fault of an expression.
  for (const std::string& name : measure.table_names()) position_of(suite, name);
  measure.table = measure.table_name.empty() ? own_table : position_of(suite, measure.table_name);
  Binder& binder = *suite.tables[measure.table].binder;
  if (measure.table == own_table) {
    bind_expressions(measure, binder);
  } else {
    naming_table(measure.table_name, [&] { bind_expressions(measure, binder); });
  }
  if (auto* sequence = std::get_if<Sequence>(&measure.kind)) fit_sequence(*sequence, suite.tables[measure.table]);
  if (auto* query = std::get_if<Query>(&measure.kind)) bind_query(suite, own_table, *query);
  if (auto* lookup = std::get_if<Lookup>(&measure.kind)) bind_other(suite, binder, lookup->keys, lookup->other);
  if (auto* match = std::get_if<Match>(&measure.kind)) bind_match(suite, binder, *match);
  if (measure.grouping && measure.grouping->other) bind_other_of_groups(suite, binder, measure);
  return measure;
}

}  // namespace sluice
