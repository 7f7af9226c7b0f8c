#include "formats/arrow/arrow_columns.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "base/bits.h"
#include "base/fail.h"
#include "base/limits.h"
#include "formats/arrow/arrow_value.h"

namespace sluice {
namespace {

using Storage = ArrowType::Storage;

// States are merged with `|`, and made from bits.
static_assert(kPresent == 0 && kMissing == 1);

template <typename T>
T* room_for(Buffer<char>& store, size_t count) {
  return reinterpret_cast<T*>(store.room(count * sizeof(T)));
}

/// Marks the nulls of `array` in `states`, which it first takes from `buffer` if it is still null.
void add_nulls(const ArrowArray& array, int64_t index, size_t count, Buffer<uint8_t>& buffer, uint8_t*& states) {
  if (array.null_count == 0 || array.buffers[0] == nullptr) return;
  if (states == nullptr) {
    states = buffer.room(count);
    std::memset(states, kPresent, count);
  }
  // One by one up to a whole byte of the bitmap, then eight at a time, and then one by one again.
  const int64_t first = array.offset + index;
  size_t i = 0;
  for (; i < count && (first + i) % 8 != 0; ++i) states[i] |= arrow_is_null(array, first + i) ? kMissing : kPresent;
  const uint8_t* valid = static_cast<const uint8_t*>(array.buffers[0]) + (first + i) / 8;
  for (; i + 8 <= count; i += 8, ++valid) {
    if (*valid == 0xFF) continue;
    uint64_t eight = 0;
    std::memcpy(&eight, states + i, 8);
    eight |= bits_to_bytes(~*valid);
    std::memcpy(states + i, &eight, 8);
  }
  for (; i < count; ++i) states[i] |= arrow_is_null(array, first + i) ? kMissing : kPresent;
}

template <typename From, typename To>
const To* widen(const void* buffer, int64_t first, size_t count, Buffer<char>& store) {
  const From* from = static_cast<const From*>(buffer) + first;
  if constexpr (std::is_same_v<From, To>) return from;
  To* to = room_for<To>(store, count);
  std::copy_n(from, count, to);
  return to;
}

template <typename Signed>
const int64_t* widen_integers(bool is_signed, const void* buffer, int64_t first, size_t count, Buffer<char>& store) {
  if (is_signed) return widen<Signed, int64_t>(buffer, first, count, store);
  return widen<std::make_unsigned_t<Signed>, int64_t>(buffer, first, count, store);
}

/// Items of two words each. Null unless every high word only repeats the sign of its low one.
const int64_t* narrow_128_bits(const int64_t* words, size_t count, Buffer<char>& store) {
  auto* items = room_for<int64_t>(store, count);
  int64_t lost = 0;
  for (size_t i = 0; i < count; ++i) {
    const int64_t low = words[2 * i];
    const int64_t high = words[2 * i + 1];
    items[i] = low;
    lost |= high ^ (low >> 63);
  }
  return lost == 0 ? items : nullptr;
}

/// Null if the items may not fit.
const int64_t* as_integers(const ArrowType& type, const void* buffer, int64_t first, size_t count,
                           Buffer<char>& store) {
  const bool is_signed = type.storage == Storage::Signed;
  if (type.width == 1) return widen_integers<int8_t>(is_signed, buffer, first, count, store);
  if (type.width == 2) return widen_integers<int16_t>(is_signed, buffer, first, count, store);
  if (type.width == 4) return widen_integers<int32_t>(is_signed, buffer, first, count, store);
  const bool is_date_in_milliseconds = type.type.kind == Kind::Date;
  if (type.width == 32 || is_date_in_milliseconds) return nullptr;
  const int64_t* words = static_cast<const int64_t*>(buffer) + first * (type.width / 8);
  if (type.width != 8) return narrow_128_bits(words, count, store);
  const bool all_fit = is_signed || std::all_of(words, words + count, [](int64_t item) { return item >= 0; });
  return all_fit ? words : nullptr;
}

const int64_t* as_booleans(const void* bitmap, int64_t first, size_t count, Buffer<char>& store) {
  auto* items = room_for<int64_t>(store, count);
  for (size_t i = 0; i < count; ++i) items[i] = arrow_bit(bitmap, first + i);
  return items;
}

/// Null for floats of 16 bits.
const double* as_floats(const ArrowType& type, const void* buffer, int64_t first, size_t count, Buffer<char>& store) {
  if (type.width == 8) return widen<double, double>(buffer, first, count, store);
  if (type.width == 4) return widen<float, double>(buffer, first, count, store);
  return nullptr;
}

template <typename Offset>
void slice_texts(const ArrowArray& array, int64_t first, size_t count, std::string_view* __restrict texts) {
  const Offset* offsets = static_cast<const Offset*>(array.buffers[1]) + first;
  const char* bytes = static_cast<const char*>(array.buffers[2]);
  for (size_t i = 0; i < count; ++i) texts[i] = {bytes + offsets[i], static_cast<size_t>(offsets[i + 1] - offsets[i])};
}

const std::string_view* as_texts(const ArrowType& type, const ArrowArray& array, int64_t first, size_t count,
                                 const uint8_t* states, Buffer<char>& store) {
  auto* texts = room_for<std::string_view>(store, count);
  if (type.storage == Storage::Views) {
    for (size_t i = 0; i < count; ++i) {
      // The view under a null may point anywhere.
      const bool is_null = states != nullptr && states[i] != kPresent;
      texts[i] = is_null ? "" : arrow_view(array, first + i);
    }
  } else if (type.width == 4) {
    slice_texts<int32_t>(array, first, count, texts);
  } else {
    slice_texts<int64_t>(array, first, count, texts);
  }
  return texts;
}

/// The items in a layout other than Values. The vector has no data if they do not fit one.
Vector as_plain_vector(const ArrowType& type, const ArrowArray& array, int64_t first, size_t count,
                       const uint8_t* states, Buffer<char>& store) {
  if (type.encoding != ArrowType::Encoding::Plain) return {};
  if (type.storage == Storage::Signed || type.storage == Storage::Unsigned)
    return {type.type, Layout::Integers, as_integers(type, array.buffers[1], first, count, store), states};
  if (type.storage == Storage::Bits)
    return {type.type, Layout::Integers, as_booleans(array.buffers[1], first, count, store), states};
  if (type.storage == Storage::Real)
    return {type.type, Layout::Floats, as_floats(type, array.buffers[1], first, count, store), states};
  if (type.storage == Storage::Offsets || type.storage == Storage::Views)
    return {type.type, Layout::Texts, as_texts(type, array, first, count, states, store), states};
  return {};
}

/// What Column::seen is for a type.
Kind seen_in(const ArrowType& type) {
  if (type.type.kind != Kind::Any || type.encoding == ArrowType::Encoding::JsonText) return Kind::Any;
  const bool is_wide_number = type.storage == Storage::Signed || type.encoding != ArrowType::Encoding::Plain;
  return is_wide_number ? kAnyNumber : Kind::Any;
}

}  // namespace

ArrowColumns::ArrowColumns(ArrowType root) : root_(std::move(root)) {
  if (root_.storage != Storage::Struct) fail("the Arrow data is a single column, not a table");
  if (root_.children.size() > kMaxColumns) fail("there are more columns than the limit of {}", kMaxColumns);
  std::vector<int> path;
  add_children(root_, "", path);
}

void ArrowColumns::add_children(const ArrowType& parent, const std::string& prefix, std::vector<int>& path) {
  for (size_t i = 0; i < parent.children.size(); ++i) {
    const ArrowType& child = parent.children[i];
    path.push_back(static_cast<int>(i));
    columns_.push_back({prefix + child.name, child.type, path.size() > 1, seen_in(child)});
    paths_.push_back(path);
    if (child.storage == Storage::Struct) add_children(child, prefix + child.name + ".", path);
    path.pop_back();
  }
}

void ArrowColumns::read_whole(const ArrowArray& batch, int64_t row, Record& record) const {
  for (size_t column = 0; column < columns_.size(); ++column) {
    const ArrowType* type = &root_;
    const ArrowArray* array = &batch;
    int64_t index = row;
    bool parent_is_null = false;
    for (const int step : paths_[column]) {
      index += array->offset;
      if (arrow_is_null(*array, index)) parent_is_null = true;
      type = &type->children[step];
      array = array->children[step];
    }
    record.add(columns_[column].name, parent_is_null ? Value{} : arrow_value(*type, *array, index, *record.arena),
               columns_[column].child);
  }
}

ArrowColumnReader::ArrowColumnReader(const ArrowColumns& columns, size_t column, bool needs_values)
    : root_(columns.root()), path_(columns.path(column)), needs_values_(needs_values) {}

Vector ArrowColumnReader::convert(const ArrowType& type, const ArrowArray& array, int64_t index, size_t count,
                                  const uint8_t* states, Store& store) {
  const Vector plain = as_plain_vector(type, array, array.offset + index, count, states, store.items);
  if (plain.data != nullptr) return plain;
  store.arena.clear();
  auto* values = room_for<Value>(store.items, count);
  for (size_t i = 0; i < count; ++i) values[i] = arrow_value(type, array, index + i, store.arena);
  return {type.type, Layout::Values, values, states};
}

void ArrowColumnReader::read_dictionary(const ArrowType& type, const ArrowArray& entries) {
  uint8_t* states = nullptr;
  if (type.has_validity()) add_nulls(entries, 0, entries.length, dictionary_store_.states, states);
  entries_ = convert(type, entries, 0, entries.length, states, dictionary_store_);
  entries_.entries = entries.length;
  entries_.dictionary_id = new_dictionary_id();
  dictionary_ = &entries;
}

Vector ArrowColumnReader::read_coded(const ArrowType& type, const ArrowArray& array, int64_t index, size_t count,
                                     const uint8_t* states) {
  const ArrowArray& entries = *array.dictionary;
  const Vector indices = convert(type.positions(), array, index, count, states, store_);
  if (entries.length == 0 || entries.length > UINT32_MAX || indices.layout != Layout::Integers)
    return convert(type, array, index, count, states, store_);
  if (dictionary_ != &entries) read_dictionary(type.values(), entries);
  uint32_t* __restrict codes = codes_.room(count);
  // The index under a null may be anything.
  for (size_t i = 0; i < count; ++i)
    codes[i] = static_cast<uint64_t>(indices.integers()[i]) < entries_.entries ? indices.integers()[i] : 0;
  Vector vector = entries_;
  vector.codes = codes;
  vector.states = states;
  if (entries_.states != nullptr) {
    uint8_t* merged = store_.states.room(count);
    for (size_t i = 0; i < count; ++i) merged[i] = entries_.states[codes[i]] | (states != nullptr ? states[i] : 0);
    vector.states = merged;
  }
  return vector;
}

Vector ArrowColumnReader::read(const ArrowArray& batch, int64_t row, size_t count) {
  const ArrowType* type = &root_;
  const ArrowArray* array = &batch;
  uint8_t* states = nullptr;
  for (const int step : path_) {
    add_nulls(*array, row, count, states_, states);
    row += array->offset;
    type = &type->children[step];
    array = array->children[step];
  }
  if (type->has_validity()) add_nulls(*array, row, count, states_, states);
  if (type->storage == Storage::Dictionary) return read_coded(*type, *array, row, count, states);
  const Kind kind = type->type.kind;
  const bool may_look_absent =
      kind == Kind::Float || kind == Kind::Text || type->encoding == ArrowType::Encoding::JsonText;
  if (!needs_values_ && type->has_validity() && !may_look_absent) return placeholder(count, states, store_.items);
  return convert(*type, *array, row, count, states, store_);
}

ArrowBatchReader::ArrowBatchReader(const ArrowColumns& columns, const ScanRequest& request) {
  for (size_t i = 0; i < request.columns.size(); ++i)
    readers_.emplace_back(columns, request.columns[i], request.needs_values_of(i));
}

void ArrowBatchReader::read(const ArrowArray& batch, int64_t row, size_t count, Batch& out) {
  out.size = count;
  out.columns.resize(readers_.size());
  for (size_t i = 0; i < readers_.size(); ++i) out.columns[i] = readers_[i].read(batch, row, count);
}

void ArrowBatchReader::forget_dictionaries() {
  for (ArrowColumnReader& reader : readers_) reader.forget_dictionary();
}

}  // namespace sluice
