#include "expr/value_set.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/hash.h"
#include "value/convert.h"

namespace sluice {
namespace {

/// Values that do not compare are kept apart in groups, in an order that means nothing.
std::pair<std::string_view, bool> sorting_group(const Value& value) {
  return {to_string(family_of(value.kind)), value.in_months};
}

}  // namespace

ValueSet::ValueSet(std::span<const ExprPtr> literals, bool any_kind, const Locale& locale)
    : locale_(locale), slots_(std::bit_ceil(literals.size() * 4 + 64)) {
  Arena unused;
  for (const ExprPtr& item : literals) {
    const Value value = item->literal();
    if (!has_bytes(value.kind)) {
      sorted_.push_back(value);
      continue;
    }
    slots_[slot_of(value.text())] = value.text();
    if (!any_kind) continue;
    for (const Kind kind : {kAnyNumber, Kind::Boolean, Kind::Timestamp}) {
      if (const Value typed = read_as(value, kind, {.zone = locale.zone}, unused); typed.present())
        sorted_.push_back(typed);
    }
  }
  std::ranges::sort(sorted_, [this](const Value& a, const Value& b) { return before(a, b); });
}

size_t ValueSet::slot_of(std::string_view text) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = hash_bytes(text) & mask;
  while (slots_[slot].data() != nullptr && slots_[slot] != text) slot = (slot + 1) & mask;
  return slot;
}

bool ValueSet::before(const Value& a, const Value& b) const {
  const auto order = compare(a, b, locale_);
  if (order) return *order < 0;
  return sorting_group(a) < sorting_group(b);
}

bool ValueSet::contains(const Value& value) const {
  if (has_bytes(value.kind)) return slots_[slot_of(value.text())].data() != nullptr;
  return std::ranges::binary_search(sorted_, value, [this](const Value& a, const Value& b) { return before(a, b); });
}

void ValueSet::contains_all(const std::string_view* texts, size_t count, uint8_t* out) const {
  for (size_t i = 0; i < count; ++i) out[i] = slots_[slot_of(texts[i])].data() != nullptr ? 1 : 0;
}

}  // namespace sluice
