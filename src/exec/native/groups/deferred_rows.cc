#include "exec/native/groups/deferred_rows.h"

#include <cstring>

#include "exec/native/groups/group_table.h"
#include "exec/native/job.h"

namespace sluice {
namespace {

/// What precedes the eight or sixteen bytes of a value.
struct ValueHead {
  Kind kind;
  bool single : 1;
  bool in_months : 1;
  bool is_wide : 1;
  int16_t scale;
};

constexpr size_t kMostBytesOfMeasure = 1 + sizeof(ValueHead) + sizeof(Int128);

template <typename Item>
char* put(char* out, const Item& item) {
  std::memcpy(out, &item, sizeof item);
  return out + sizeof item;
}

template <typename Item>
Item take(const char*& at) {
  Item item;
  std::memcpy(&item, at, sizeof item);
  at += sizeof item;
  return item;
}

char* put_value(char* out, const Value& value) {
  SLUICE_ASSERT(!has_bytes(value.kind));
  const bool is_float = value.kind == Kind::Float;
  const bool is_wide = !is_float && value.exact != static_cast<int64_t>(value.exact);
  out = put(out, ValueHead{value.kind, value.single, value.in_months, is_wide, value.scale});
  if (is_float) return put(out, value.real);
  return is_wide ? put(out, Int128{value.exact}) : put(out, static_cast<int64_t>(value.exact));
}

void take_value(const char*& at, Value& value) {
  const auto head = take<ValueHead>(at);
  value.kind = head.kind;
  value.single = head.single;
  value.in_months = head.in_months;
  value.scale = head.scale;
  if (head.kind == Kind::Float) {
    value.real = take<double>(at);
  } else {
    value.exact = head.is_wide ? take<Int128>(at) : take<int64_t>(at);
  }
}

}  // namespace

void defer_row(size_t row, RowId id, std::string_view key, std::span<const MeasuredColumn> measures,
               Buffer<char>& scratch, Partitions& out) {
  char* const start = scratch.room(measures.size() * kMostBytesOfMeasure + key.size());
  char* at = start;
  bool is_selected = false;
  for (const MeasuredColumn& measure : measures) {
    const uint8_t outcome = measure.outcomes[row];
    is_selected |= outcome != kSkipped;
    at = put(at, outcome);
    if (outcome == kTrue && measure.values != nullptr) at = put_value(at, measure.values->at(row));
  }
  if (is_selected) out.append(GroupTable::hash_of(key), id, {start, copy_short(at, key)});
}

DeferredBatch::DeferredBatch(const std::vector<bool>& takes_values) : keys_(kMostRows), ids_(kMostRows) {
  for (const bool takes : takes_values)
    columns_.push_back({std::vector<uint8_t>(kMostRows), std::vector<Value>(takes ? kMostRows : 0)});
}

std::string_view DeferredBatch::read(Entry entry) {
  const std::string_view bytes = entry.key();
  const char* at = bytes.data();
  for (ReadColumn& column : columns_) {
    const auto outcome = take<uint8_t>(at);
    column.outcomes[size_] = outcome;
    if (outcome == kTrue && !column.values.empty()) take_value(at, column.values[size_]);
  }
  ids_[size_] = entry.row();
  keys_[size_] = {at, bytes.data() + bytes.size()};
  return keys_[size_];
}

}  // namespace sluice
