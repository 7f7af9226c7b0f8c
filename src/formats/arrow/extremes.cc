#include "formats/arrow/extremes.h"

#include <algorithm>
#include <ranges>

#include "base/bits.h"
#include "formats/arrow/arrow_value.h"

namespace sluice {
namespace {

using Encoding = ArrowType::Encoding;
using Storage = ArrowType::Storage;

bool holds_too_large_number(const ArrowType& type, const ArrowArray& array) {
  const bool is_wide = type.width == 32 || type.encoding != Encoding::Plain;
  if (type.type.kind != Kind::Decimal || !is_wide) return false;
  Arena unused;
  return std::ranges::any_of(std::views::iota(int64_t{0}, array.length), [&](int64_t index) {
    return arrow_value(type, array, index, unused).kind == Kind::Unreadable;
  });
}

bool holds_infinity(const ArrowType& type, const ArrowArray& array) {
  if (type.type.kind != Kind::Timestamp) return false;
  return std::ranges::any_of(std::views::iota(array.offset, array.offset + array.length), [&](int64_t position) {
    const auto item = load<int64_t>(array.buffers[1], position);
    return item == INT64_MAX || item == -INT64_MAX;
  });
}

}  // namespace

void make_room_for_extremes(ArrowType& type, const ArrowArray& array, bool has_infinite_times) {
  if (type.is_indirect()) {
    const ArrowArray& values = type.storage == Storage::Dictionary ? *array.dictionary : *array.children[1];
    make_room_for_extremes(type.values(), values, has_infinite_times);
    type.type = type.values().type;
    return;
  }
  for (size_t i = 0; i < type.children.size(); ++i)
    make_room_for_extremes(type.children[i], *array.children[i], has_infinite_times);
  if (holds_too_large_number(type, array)) type.type.kind = Kind::Any;
  if (has_infinite_times && holds_infinity(type, array)) type.encoding = Encoding::TimeOrInfinity;
}

}  // namespace sluice
