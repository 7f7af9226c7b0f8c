#include "measure/census.h"

#include <utility>

#include "base/fail.h"
#include "value/number.h"

namespace sluice {

std::string coarse_value(const std::string& text, const Locale& locale) {
  const Value number = infer_kind(Value::of(Kind::Cell, text), locale);
  return is_number(number.kind) ? format("{:.2g}", to_double(number)) : text;
}

void Census::add(const std::vector<Cell>& key, const Metric& metric) {
  CensusKey texts;
  for (const Cell& cell : key) texts.emplace_back(cell.kind == Cell::Kind::Missing ? kMissingPart : cell.text);
  if (is_coarse_) texts.back() = coarse_value(texts.back(), *locale_);
  put(std::move(texts), metric);
  keep_within_limits();
}

void Census::merge(const Census& other) {
  has_overflowed_ |= other.has_overflowed_;
  if (other.is_coarse_ && !is_coarse_) coarsen();
  for (const auto& [given, metric] : other.groups_) {
    CensusKey key = given;
    if (is_coarse_ && !other.is_coarse_) key.back() = coarse_value(key.back(), *locale_);
    put(std::move(key), metric);
  }
  keep_within_limits();
}

void Census::put(CensusKey key, const Metric& metric) {
  const auto known = groups_.lower_bound(key);
  if (known == groups_.end() || known->first != key) {
    groups_.emplace_hint(known, std::move(key), metric.figures());
    return;
  }
  // Values of two kinds may have one spelling, as 1 and "1" do in JSON. Only their counts can be added up.
  known->second.asserted += metric.asserted;
  known->second.missing += metric.missing;
}

void Census::coarsen() {
  is_coarse_ = true;
  for (const auto& [exact, metric] : std::exchange(groups_, {})) {
    CensusKey key = exact;
    key.back() = coarse_value(key.back(), *locale_);
    put(std::move(key), metric);
  }
}

void Census::keep_within_limits() {
  if (locale_ != nullptr && !is_coarse_ && groups_.size() > kMostGroups) coarsen();
  if (groups_.size() > (is_coarse_ ? kMostCoarseGroups : kMostGroups)) has_overflowed_ = true;
  if (has_overflowed_) groups_.clear();
}

}  // namespace sluice
