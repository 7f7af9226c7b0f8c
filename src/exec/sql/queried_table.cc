#include "exec/sql/queried_table.h"

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "value/number.h"

namespace sluice {

std::string QueriedTable::from() const { return format("{} AS {}", relation.from, kAlias); }

uint64_t as_count(const Value& value) {
  return value.present() ? static_cast<uint64_t>(normalise(parse_number(to_text(value))).exact) : 0;
}

Answer<Value> SharedQuery::ask(const std::string& aggregate) {
  SLUICE_ASSERT(fetched_.empty());
  return [this, value = &aggregates_[aggregate]] {
    SLUICE_ASSERT(!fetched_.empty());
    return *value;
  };
}

Answer<uint64_t> SharedQuery::count_where(const std::string& condition) {
  return [count = ask("count(*)" + filter_clause(condition))] { return as_count(count()); };
}

void SharedQuery::run() {
  // PostgreSQL's limit is 1,664.
  constexpr size_t kMostInOneQuery = 1600;
  for (auto next = aggregates_.begin(); next != aggregates_.end();) {
    std::vector<std::string> items;
    for (; next != aggregates_.end() && items.size() < kMostInOneQuery; ++next) items.push_back(next->first);
    fetched_.push_back(std::move(table_.select(items, table_.from()).at(0)));
    for (size_t i = 0; i < items.size(); ++i) aggregates_[items[i]] = fetched_.back().fields.at(i).value;
  }
}

}  // namespace sluice
