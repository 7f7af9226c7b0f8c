#include "exec/native/keys/key_outcomes.h"

#include <algorithm>

#include "base/assert.h"

namespace sluice {
namespace {

/// How many missing parts it takes for a key not to be asserted.
size_t missing_parts_to_skip(Nulls nulls, size_t parts) {
  switch (nulls) {
    case Nulls::Equal:
      return SIZE_MAX;
    case Nulls::SkipAny:
      return 1;
    case Nulls::SkipAll:
      return parts;
  }
  unreachable();
}

uint8_t state_at(const Vector* values, size_t row) {
  return values != nullptr && values->states != nullptr ? values->states[row] : uint8_t{kPresent};
}

}  // namespace

const uint8_t* key_outcomes(std::span<const Vector* const> parts, const Vector* rank, Nulls nulls, Rows& rows) {
  const size_t count = rows.size;
  const auto has_gaps = [count](const Vector* values) {
    return values != nullptr && values->states != nullptr && count_bytes(values->states, count, kPresent) < count;
  };
  if (std::ranges::none_of(parts, has_gaps) && !has_gaps(rank)) return nullptr;
  const size_t skip_from = missing_parts_to_skip(nulls, parts.size());
  uint8_t* outcomes = rows.scratch.room(count);
  for (size_t row = 0; row < count; ++row) {
    size_t missing = 0;
    bool unreadable = state_at(rank, row) == kUnreadable;
    for (const Vector* part : parts) {
      missing += state_at(part, row) == kMissing ? 1 : 0;
      unreadable |= state_at(part, row) == kUnreadable;
    }
    const Truth if_readable = missing >= skip_from ? kUnknown : kTrue;
    outcomes[row] = unreadable ? kUndecidable : if_readable;
  }
  return outcomes;
}

}  // namespace sluice
