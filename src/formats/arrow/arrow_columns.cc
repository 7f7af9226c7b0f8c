#include "formats/arrow/arrow_columns.h"

#include <algorithm>
#include <cstring>

#include "base/bits.h"
#include "base/fail.h"
#include "base/limits.h"

namespace sluice {
namespace {

using Storage = ArrowType::Storage;

bool has_validity(const ArrowType& type) {
  return type.storage != Storage::Null && type.storage != Storage::Union && type.storage != Storage::RunEnds;
}

/// Marks the nulls of `array` in `states`, which it first takes from `buffer` if it is still null.
void add_nulls(const ArrowArray& array, int64_t index, size_t count, Buffer<uint8_t>& buffer, uint8_t*& states) {
  if (array.null_count == 0 || array.buffers[0] == nullptr) return;
  if (states == nullptr) states = static_cast<uint8_t*>(std::memset(buffer.room(count), kPresent, count));
  const int64_t first = array.offset + index;
  size_t i = 0;
  for (; i < count && (first + i) % 8 != 0; ++i) states[i] |= arrow_is_null(array, first + i) ? 1 : 0;
  for (const uint8_t* valid = static_cast<const uint8_t*>(array.buffers[0]) + (first + i) / 8; i + 8 <= count;
       i += 8, ++valid) {
    if (*valid == 0xFF) continue;
    uint64_t eight = 0;
    std::memcpy(&eight, states + i, 8);
    eight |= bits_to_bytes(~*valid);
    std::memcpy(states + i, &eight, 8);
  }
  for (; i < count; ++i) states[i] |= arrow_is_null(array, first + i) ? 1 : 0;
}

template <typename From, typename To>
const To* widen(const void* buffer, int64_t first, size_t count, Buffer<char>& store) {
  const From* from = static_cast<const From*>(buffer) + first;
  if constexpr (std::is_same_v<From, To>) return from;
  To* to = reinterpret_cast<To*>(store.room(count * sizeof(To)));
  std::copy_n(from, count, to);
  return to;
}

/// Null if the items may not fit.
const int64_t* as_integers(const ArrowType& type, const void* buffer, int64_t first, size_t count,
                           Buffer<char>& store) {
  const bool is_signed = type.storage == Storage::Signed;
  if (type.width == 1)
    return (is_signed ? widen<int8_t, int64_t> : widen<uint8_t, int64_t>)(buffer, first, count, store);
  if (type.width == 2)
    return (is_signed ? widen<int16_t, int64_t> : widen<uint16_t, int64_t>)(buffer, first, count, store);
  if (type.width == 4)
    return (is_signed ? widen<int32_t, int64_t> : widen<uint32_t, int64_t>)(buffer, first, count, store);
  if (type.width == 32 || type.type.kind == Kind::Date) return nullptr;
  const int64_t* words = static_cast<const int64_t*>(buffer) + first * (type.width / 8);
  if (type.width == 8)
    return is_signed || std::all_of(words, words + count, [](int64_t item) { return item >= 0; }) ? words : nullptr;
  auto* low_words = reinterpret_cast<int64_t*>(store.room(count * 8));
  int64_t lost = 0;
  for (size_t i = 0; i < count; ++i) lost |= words[2 * i + 1] ^ ((low_words[i] = words[2 * i]) >> 63);
  return lost == 0 ? low_words : nullptr;
}

template <typename Offset>
void slice_texts(const ArrowArray& array, int64_t first, size_t count, std::string_view* __restrict texts) {
  const Offset* offsets = static_cast<const Offset*>(array.buffers[1]) + first;
  const char* bytes = static_cast<const char*>(array.buffers[2]);
  for (size_t i = 0; i < count; ++i) texts[i] = {bytes + offsets[i], static_cast<size_t>(offsets[i + 1] - offsets[i])};
}

/// What Column::seen is for a type.
Kind seen_in(const ArrowType& type) {
  if (type.type.kind != Kind::Any || type.encoding == ArrowType::Encoding::JsonText) return Kind::Any;
  const bool is_wide_number = type.storage == Storage::Signed || type.encoding != ArrowType::Encoding::Plain;
  return is_wide_number ? Kind::Decimal : Kind::Any;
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
      parent_is_null |= arrow_is_null(*array, index);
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
  const int64_t first = array.offset + index;
  Vector vector{type.type, Layout::Integers, nullptr, states};
  if (type.encoding != ArrowType::Encoding::Plain) {
    // Read value by value, below.
  } else if (type.storage == Storage::Signed || type.storage == Storage::Unsigned) {
    vector.data = as_integers(type, array.buffers[1], first, count, store.items);
  } else if (type.storage == Storage::Bits) {
    auto* items = reinterpret_cast<int64_t*>(store.items.room(count * sizeof(int64_t)));
    const auto* bits = static_cast<const uint8_t*>(array.buffers[1]);
    for (size_t i = 0; i < count; ++i) items[i] = (bits[(first + i) >> 3] >> ((first + i) & 7)) & 1;
    vector.data = items;
  } else if (type.storage == Storage::Real && type.width > 2) {
    vector.layout = Layout::Floats;
    vector.data =
        (type.width == 8 ? widen<double, double> : widen<float, double>)(array.buffers[1], first, count, store.items);
  } else if (type.storage == Storage::Offsets || type.storage == Storage::Views) {
    auto* texts = reinterpret_cast<std::string_view*>(store.items.room(count * sizeof(std::string_view)));
    if (type.storage == Storage::Offsets) {
      (type.width == 4 ? slice_texts<int32_t> : slice_texts<int64_t>)(array, first, count, texts);
    } else {
      for (size_t i = 0; i < count; ++i)
        texts[i] = states != nullptr && states[i] != kPresent ? "" : arrow_view(array, first + i);
    }
    vector.layout = Layout::Texts;
    vector.data = texts;
  }
  if (vector.data != nullptr) return vector;
  store.arena.clear();
  auto* values = reinterpret_cast<Value*>(store.items.room(count * sizeof(Value)));
  for (size_t i = 0; i < count; ++i) values[i] = arrow_value(type, array, index + i, store.arena);
  return {type.type, Layout::Values, values, states};
}

Vector ArrowColumnReader::read_coded(const ArrowType& type, const ArrowArray& array, int64_t index, size_t count,
                                     const uint8_t* states) {
  const ArrowArray& entries = *array.dictionary;
  const Vector indices = convert(type.children[0], array, index, count, states, store_);
  if (entries.length == 0 || entries.length > UINT32_MAX || indices.layout != Layout::Integers)
    return convert(type, array, index, count, states, store_);
  if (dictionary_ != &entries) {
    uint8_t* entry_states = nullptr;
    if (has_validity(type.children[1])) add_nulls(entries, 0, entries.length, dictionary_store_.states, entry_states);
    entries_ = convert(type.children[1], entries, 0, entries.length, entry_states, dictionary_store_);
    entries_.entries = entries.length;
    entries_.dictionary_id = new_dictionary_id();
    dictionary_ = &entries;
  }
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
  if (has_validity(*type)) add_nulls(*array, row, count, states_, states);
  if (type->storage == Storage::Dictionary) return read_coded(*type, *array, row, count, states);
  const Kind kind = type->type.kind;
  const bool may_look_absent =
      kind == Kind::Float || kind == Kind::Text || type->encoding == ArrowType::Encoding::JsonText;
  if (!needs_values_ && has_validity(*type) && !may_look_absent) return placeholder(count, states, store_.items);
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
