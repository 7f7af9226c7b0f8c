#include "exec/native/match/packed_row.h"

#include <bit>
#include <numeric>

#include "base/assert.h"
#include "base/short_copy.h"

namespace sluice {
namespace {

/// A cell's first byte. One below kMissingCell is the size of the text that follows.
enum CellTag : uint8_t {
  kMissingCell = 208,
  /// Each table has its own, so that a cell that cannot be read equals nothing.
  kOurUnreadable,
  kTheirUnreadable,
  kDouble,
  kSingle,
  kBytes,  ///< Then the kind, the size and the bytes.
  kWide,   ///< Then the kind, Value::in_months, the scale and 128 bits.
  /// With twice the kind added: then the scale and 32 bits of an item of the Integers layout. With one more, 64 bits.
  kItem = 224,
};
static_assert(kItem + 2 * static_cast<int>(Kind::Any) < UINT8_MAX);

constexpr size_t kBytesHead = 1 + sizeof(Kind) + sizeof(size_t);
constexpr size_t kWideSize = 1 + sizeof(Kind) + sizeof(bool) + sizeof(int16_t) + sizeof(Int128);

template <typename... Items>
[[gnu::always_inline]] inline char* put(char* out, const Items&... items) {
  ((std::memcpy(out, &items, sizeof items), out += sizeof items), ...);
  return out;
}

template <typename T>
T item_at(std::string_view cell, size_t offset) {
  T item;
  std::memcpy(&item, cell.data() + offset, sizeof item);
  return item;
}

[[gnu::always_inline]] inline char* put_bytes(char* out, Kind kind, std::string_view text) {
  if (is_text(kind) && text.size() < kMissingCell) [[likely]]
    return copy_short(put(out, static_cast<uint8_t>(text.size())), text);
  return copy_short(put(out, kBytes, is_text(kind) ? Kind::Text : kind, text.size()), text);
}

/// Without the zeros at the end of its fraction, whose number depends on the table and on the batch.
[[gnu::always_inline]] inline char* put_item(char* out, int64_t item, Kind kind, int scale) {
  for (; scale >= 3 && item % 1000 == 0; scale -= 3) item /= 1000;
  if (kind == Kind::Decimal) {
    for (; scale > 0 && item % 10 == 0; --scale) item /= 10;
    if (scale == 0) kind = Kind::Integer;
  }
  const bool is_long = item != static_cast<int32_t>(item);
  const auto tag = static_cast<uint8_t>(kItem + 2 * static_cast<int>(kind) + (is_long ? 1 : 0));
  static_assert(std::endian::native == std::endian::little);
  return put(out, tag, static_cast<int8_t>(scale), item) - (is_long ? 0 : sizeof(int32_t));
}

[[gnu::always_inline]] inline char* put_float(char* out, double number, bool single) {
  return single ? put(out, kSingle, static_cast<float>(number)) : put(out, kDouble, number);
}

bool is_small_scale(int scale) { return scale >= 0 && scale <= INT8_MAX; }

char* put_value(char* out, const Value& value, CellTag unreadable) {
  if (!value.present()) return put(out, value.missing() ? kMissingCell : unreadable);
  if (has_bytes(value.kind)) return put_bytes(out, value.kind, value.text());
  if (value.kind == Kind::Float) return put_float(out, value.real, value.single);
  const Int128 exact = value.exact;
  const bool is_plain = is_exact(value.kind) || value.kind == Kind::Boolean;
  if (is_plain && is_small_scale(value.scale) && exact == static_cast<int64_t>(exact))
    return put_item(out, static_cast<int64_t>(exact), value.kind, value.scale);
  return put(out, kWide, value.kind, value.in_months, value.scale, exact);
}

/// `put_present(out, row)` returns the end of what it wrote.
template <typename Put>
void put_each(const Vector& values, size_t count, char** __restrict ends, CellTag unreadable, Put put_present) {
  const uint8_t* states = values.states;
  for (size_t row = 0; row < count; ++row) {
    if (states == nullptr || states[row] == kPresent) {
      ends[row] = put_present(ends[row], row);
    } else {
      ends[row] = put(ends[row], states[row] == kMissing ? kMissingCell : unreadable);
    }
  }
}

void put_column(const Vector& column, size_t count, char** ends, CellTag unreadable) {
  const Vector values = column;
  const Type type = values.type;
  const bool single = type.single;
  const auto each = [&](auto put_present) { put_each(values, count, ends, unreadable, put_present); };
  if (values.layout == Layout::Texts) {
    each([values, type](char* out, size_t row) { return put_bytes(out, type.kind, values.texts()[row]); });
  } else if (values.layout == Layout::Floats) {
    each([values, single](char* out, size_t row) { return put_float(out, values.floats()[row], single); });
  } else if (values.layout == Layout::Integers && is_small_scale(type.scale)) {
    each(
        [values, type](char* out, size_t row) { return put_item(out, values.integers()[row], type.kind, type.scale); });
  } else {
    each([&](char* out, size_t row) { return put_value(out, values.at(row), unreadable); });
  }
}

void add_text_sizes(const Vector& values, size_t count, size_t* __restrict sizes) {
  if (values.layout == Layout::Texts) {
    const std::string_view* texts = values.texts();
    for (size_t row = 0; row < count; ++row) sizes[row] += texts[row].size();
  } else if (values.layout == Layout::Values) {
    for (size_t row = 0; row < count; ++row) {
      if (const Value value = values.at(row); has_bytes(value.kind)) sizes[row] += value.text().size();
    }
  }
}

char* put_key(char* out, std::string_view key) {
  if (key.size() < PackedRow::kLongKey) return copy_short(put(out, static_cast<uint8_t>(key.size())), key);
  return copy_short(put(out, static_cast<uint8_t>(PackedRow::kLongKey), key.size()), key);
}

bool is_long_item(uint8_t tag) { return (tag - kItem) % 2 == 1; }

size_t size_of_first(std::string_view cells) {
  const auto tag = item_at<uint8_t>(cells, 0);
  if (tag < kMissingCell) return 1 + tag;
  if (tag >= kItem) return 2 + (is_long_item(tag) ? sizeof(int64_t) : sizeof(int32_t));
  if (tag == kDouble) return 1 + sizeof(double);
  if (tag == kSingle) return 1 + sizeof(float);
  if (tag == kBytes) return kBytesHead + item_at<size_t>(cells, 2);
  return tag == kWide ? kWideSize : 1;
}

}  // namespace

std::string_view take_cell(std::string_view& cells) {
  const std::string_view cell(cells.data(), size_of_first(cells));
  cells.remove_prefix(cell.size());
  return cell;
}

Value unpack_cell(std::string_view cell) {
  const auto tag = item_at<uint8_t>(cell, 0);
  if (tag < kMissingCell) return Value::of(Kind::Text, cell.substr(1));
  if (tag >= kItem) {
    const int64_t item = is_long_item(tag) ? item_at<int64_t>(cell, 2) : item_at<int32_t>(cell, 2);
    return value_of(item, {.kind = static_cast<Kind>((tag - kItem) / 2), .scale = item_at<uint8_t>(cell, 1)});
  }
  if (tag == kDouble) return Value::floating(item_at<double>(cell, 1));
  if (tag == kSingle) return Value::floating(item_at<float>(cell, 1), true);
  if (tag == kBytes) return Value::of(item_at<Kind>(cell, 1), cell.substr(kBytesHead));
  if (tag != kWide) return tag == kMissingCell ? Value{} : Value::unreadable(Fault::Mismatch);
  Value wide = Value::of(item_at<Kind>(cell, 1), item_at<Int128>(cell, 5), item_at<int16_t>(cell, 3));
  wide.in_months = item_at<bool>(cell, 2);
  return wide;
}

void RowPacker::make_room(const std::string_view* keys, std::span<const Vector* const> columns, size_t count) {
  const size_t without_texts = 1 + sizeof(size_t) + columns.size() * kWideSize;
  size_t* sizes = sizes_.room(count);
  for (size_t row = 0; row < count; ++row) sizes[row] = without_texts + keys[row].size();
  for (const Vector* column : columns) add_text_sizes(*column, count, sizes);
  char* start = bytes_.room(std::accumulate(sizes, sizes + count, size_t{0}));
  char** starts = starts_.room(count);
  for (size_t row = 0; row < count; ++row) {
    starts[row] = start;
    start += sizes[row];
  }
}

const std::string_view* RowPacker::pack(const std::string_view* keys, std::span<const Vector* const> columns,
                                        size_t count, MatchSide side) {
  make_room(keys, columns, count);
  char** ends = ends_.room(count);
  for (size_t row = 0; row < count; ++row) ends[row] = put_key(starts_[row], keys[row]);
  for (const Vector* column : columns)
    put_column(*column, count, ends, side == MatchSide::Ours ? kOurUnreadable : kTheirUnreadable);
  std::string_view* rows = rows_.room(count);
  for (size_t row = 0; row < count; ++row) {
    rows[row] = {starts_[row], ends[row]};
    SLUICE_ASSERT(rows[row].size() <= sizes_[row]);
  }
  return rows;
}

}  // namespace sluice
