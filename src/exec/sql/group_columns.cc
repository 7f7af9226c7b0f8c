#include "exec/sql/group_columns.h"

#include "base/fail.h"
#include "value/number.h"

namespace sluice {
namespace {

/// A number as the 64-bit integer that it equals, or else as a float.
struct WholeOrNot {
  std::string whole;
  std::string not_whole;
};

WholeOrNot whole_or_not(const Dialect& dialect, const SqlNumber& number) {
  const auto as_double = [&](const std::string& value) { return fill_in(dialect.as_double, {value}); };
  if (number.kind != Kind::Float) return {number.sql, as_double("NULL")};
  const std::string real = as_double(number.sql);
  const std::string is_whole =
      format("{0} = round({0}) AND {0} >= -{1} AND {0} < {1}", real, as_double("'9223372036854775808'"));
  return {format("CASE WHEN {} THEN CAST({} AS BIGINT) END", is_whole, real),
          format("CASE WHEN NOT ({}) THEN {} END", is_whole, real)};
}

/// A database gives two tables' keys one type, which must lose nothing of either.
void add_shared_columns(std::vector<GroupColumn>& columns, const Dialect& dialect, GroupColumn column,
                        const SqlNumber& ours, const SqlNumber& theirs) {
  if (is_number(ours.kind) && is_number(theirs.kind) && is_exact(ours.kind) != is_exact(theirs.kind)) {
    const WholeOrNot our_parts = whole_or_not(dialect, ours);
    const WholeOrNot their_parts = whole_or_not(dialect, theirs);
    columns.push_back({column.part, {Kind::Integer}, our_parts.whole, their_parts.whole});
    columns.push_back({column.part, {Kind::Float}, our_parts.not_whole, their_parts.not_whole});
    return;
  }
  if (ours.digits && theirs.digits) {
    const Digits common = common_digits(*ours.digits, *theirs.digits);
    if (!common.fit()) {
      column.ours = at_scale_or_fail(column.ours, common.scale);
      column.theirs = at_scale_or_fail(column.theirs, common.scale);
    }
  }
  columns.push_back(std::move(column));
}

/// Any of 1, 1.0 and 1.00, or of 0 and -0, may stand for their group.
Value as_key_of(const Type& type, const Value& value) {
  if (value.kind == Kind::Float) return Value::floating(value.real + 0.0, type.single);
  if (!is_exact(value.kind)) return value;
  if (type.kind == Kind::Float) return Value::floating(static_cast<double>(value.exact), type.single);
  return normalise(value);
}

}  // namespace

std::vector<GroupColumn> group_columns(const Grouping& grouping, const Relation& own, const Relation* other) {
  std::vector<GroupColumn> columns;
  SqlPrinter ours(own);
  for (size_t part = 0; part < grouping.keys.size(); ++part) {
    const ExprPtr& key = grouping.keys[part];
    if (other == nullptr) {
      columns.push_back({part, key->type, ours.key(key)});
      continue;
    }
    SqlPrinter theirs(*other);
    const ExprPtr& their_key = grouping.other.value().keys[part];
    const bool theirs_is_wider = key->type.kind == Kind::Missing || their_key->type.kind == Kind::Decimal;
    const Type type = theirs_is_wider ? their_key->type : key->type;
    add_shared_columns(columns, *own.dialect, {part, type, ours.foreign_key(key), theirs.foreign_key(their_key)},
                       ours.number(key), theirs.number(their_key));
  }
  return columns;
}

std::vector<Cell> group_key(const Grouping& grouping, const std::vector<GroupColumn>& columns,
                            const QueriedTable& table, std::span<const Value> sent) {
  std::vector<Cell> key(grouping.keys.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    const size_t part = columns[i].part;
    const Value value = table.after_transfer(sent[i], columns[i].type);
    if (value.present()) key[part] = to_cell(as_key_of(grouping.keys[part]->type, value));
  }
  return key;
}

}  // namespace sluice
