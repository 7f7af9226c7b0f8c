#include "exec/sql/queried_table.h"

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "value/number.h"

namespace sluice {

std::string QueriedTable::from() const { return format("{} AS {}", relation.from, kAlias); }

uint64_t as_count(const Value& value) {
  if (value.kind == Kind::Integer) return static_cast<uint64_t>(value.exact);
  return value.present() ? static_cast<uint64_t>(normalise(parse_number(to_text(value))).exact) : 0;
}

Answer<Value> SharedQuery::ask_from(const std::string& from, const std::string& aggregate) {
  SLUICE_ASSERT(fetched_.empty());
  return [value = &asked_[from][aggregate]] { return *value; };
}

Answer<Value> SharedQuery::ask(const std::string& aggregate) { return ask_from(table_.from(), aggregate); }

Answer<Value> SharedQuery::ask_of(const std::string& rows, const std::string& aggregate) {
  return ask_from(format("({}) AS {}", rows, kAlias), aggregate);
}

Answer<uint64_t> SharedQuery::count_where(const std::string& condition) {
  return [count = ask("count(*)" + filter_clause(condition))] { return as_count(count()); };
}

Answer<uint64_t> SharedQuery::count_of(const std::string& rows, const std::string& aggregate) {
  return [count = ask_of(rows, aggregate)] { return as_count(count()); };
}

std::string SharedQuery::groups_and(const std::string& items) const {
  return group_columns_.empty() ? items : format("{}, {}", join(group_columns_, ", "), items);
}

std::string SharedQuery::within_group() const {
  return group_columns_.empty() ? "" : "PARTITION BY " + join(group_columns_, ", ");
}

void SharedQuery::run() {
  SLUICE_ASSERT(group_columns_.empty());
  for (auto& [from, aggregates] : asked_) fetch(from, aggregates);
}

void SharedQuery::fetch(const std::string& from, Aggregates& aggregates) {
  for (auto next = aggregates.begin(); next != aggregates.end();) {
    std::vector<std::string> items;
    for (; next != aggregates.end() && items.size() < kMostInOneQuery; ++next) items.push_back(next->first);
    fetched_.push_back(std::move(table_.select(items, from).at(0)));
    for (size_t i = 0; i < items.size(); ++i) aggregates[items[i]] = fetched_.back().fields.at(i).value;
  }
}

}  // namespace sluice
