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

[[gnu::always_inline]] inline char* put_value(char* out, const Value& value) {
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

void DeferredRows::add(RowId first, std::span<const std::string_view> keys, std::span<const MeasuredColumn> measures,
                       const GroupId* groups) {
  size_t most_bytes = keys.size() * measures.size() * kMostBytesOfMeasure;
  for (const std::string_view key : keys) most_bytes += key.size();
  // All are put together before any is copied, since reading back what was only just written piecemeal is slow.
  char* at = bytes_.room(most_bytes);
  std::string_view* entries = entries_.room(keys.size());
  for (size_t row = 0; row < keys.size(); ++row) {
    char* const start = at;
    bool is_wanted = false;
    for (const MeasuredColumn& measure : measures) {
      const uint8_t outcome = measure.outcomes[row];
      is_wanted |= outcome != kSkipped;
      at = put(at, outcome);
      if (measure.values != nullptr && outcome == kTrue) at = put_value(at, measure.values->at(row));
    }
    if (groups != nullptr && groups[row] != kNoGroup) is_wanted = false;
    at = is_wanted ? copy_short(at, keys[row]) : start;
    entries[row] = {start, at};
  }
  uint64_t* hashes = hashes_.room(keys.size());
  GroupTable::hash_all(keys.data(), keys.size(), hashes);
  partitions_.spill_if_full();
  for (size_t row = 0; row < keys.size(); ++row) {
    if (!entries[row].empty()) partitions_.append(hashes[row], first + row, entries[row]);
  }
}

DeferredBatch::DeferredBatch(const std::vector<bool>& takes_values) : keys_(kMostRows), ids_(kMostRows) {
  for (const bool takes : takes_values)
    columns_.push_back({std::vector<uint8_t>(kMostRows), std::vector<Value>(takes ? kMostRows : 0)});
}

std::span<char> DeferredBatch::read(std::span<char> run) {
  char* next = run.data();
  char* const end = next + run.size();
  const size_t start = size_;
  size_t size = size_;
  std::string_view* keys = keys_.data();
  RowId* ids = ids_.data();
  for (; next < end && size < kMostRows; ++size) {
    __builtin_prefetch(next + 1024);
    const Entry entry(next);
    ids[size] = entry.row();
    keys[size] = entry.key();
    next += Entry::size_for(keys[size]);
  }
  size_ = size;
  // Each measure takes its bytes off the front, which leaves the keys.
  for (ReadColumn& column : columns_) {
    uint8_t* outcomes = column.outcomes.data();
    Value* values = column.values.empty() ? nullptr : column.values.data();
    for (size_t row = start; row < size; ++row) {
      const char* at = keys[row].data();
      const auto outcome = take<uint8_t>(at);
      if (values != nullptr && outcome == kTrue) take_value(at, values[row]);
      keys[row].remove_prefix(at - keys[row].data());
      outcomes[row] = outcome;
    }
  }
  return {next, end};
}

void DeferredBatch::keep_only(const std::function<bool(std::string_view)>& wanted) {
  size_t kept = 0;
  for (size_t row = 0; row < size_; ++row) {
    if (!wanted(keys_[row])) continue;
    keys_[kept] = keys_[row];
    ids_[kept] = ids_[row];
    for (ReadColumn& column : columns_) {
      column.outcomes[kept] = column.outcomes[row];
      if (!column.values.empty()) column.values[kept] = column.values[row];
    }
    ++kept;
  }
  size_ = kept;
}

}  // namespace sluice
