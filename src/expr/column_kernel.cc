// Turns a column as its source gave it into the vector that the other kernels take.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/assert.h"
#include "expr/apply.h"
#include "expr/cell_rules.h"
#include "expr/kernels.h"

namespace sluice {
namespace {

template <typename T>
const void* expand_entries(const Vector& stored, size_t count, VectorStore& out) {
  T* __restrict items = out.items<T>(count);
  const T* entries = static_cast<const T*>(stored.data);
  const uint32_t* __restrict codes = stored.codes;
#pragma GCC unroll 8
  for (size_t i = 0; i < count; ++i) items[i] = entries[codes[i]];
  return items;
}

/// One item for each row.
const void* expand_dictionary(const Vector& stored, size_t count, VectorStore& out) {
  switch (stored.layout) {
    case Layout::Integers:
      return expand_entries<int64_t>(stored, count, out);
    case Layout::Floats:
      return expand_entries<double>(stored, count, out);
    case Layout::Texts:
      return expand_entries<std::string_view>(stored, count, out);
    case Layout::Values:
      return expand_entries<Value>(stored, count, out);
  }
  unreachable();
}

/// Whether a value can be an item of the Texts or Integers layout in a vector of this type.
bool fits_narrow_layout(const Value& value, const Type& type) {
  if (value.missing()) return true;
  if (value.kind != type.kind || value.scale != type.scale) return false;
  return is_text(type.kind) || value.exact == static_cast<int64_t>(value.exact);
}

/// Values that turn out to be all of one kind, as they mostly do in JSON, get a layout that the kernels know.
void narrow(size_t count, VectorStore& out) {
  const Value* values = out.vector.values();
  const Value* sample = std::find_if(values, values + count, std::mem_fn(&Value::present));
  if (sample == values + count) return;
  const Type type = {sample->kind, sample->scale};
  const bool alike =
      std::all_of(values, values + count, [&](const Value& value) { return fits_narrow_layout(value, type); });
  if (!alike) return;
  // Each narrower item overwrites only values that have been read.
  const auto rewrite = [&](Layout layout, auto item_of) {
    char* items = out.items<char>(count * sizeof(Value));
    for (size_t i = 0; i < count; ++i) {
      const auto item = item_of(values[i]);
      std::memcpy(items + i * sizeof item, &item, sizeof item);
    }
    out.vector = {type, layout, items, out.vector.states};
  };
  if (is_text(type.kind)) rewrite(Layout::Texts, [](const Value& value) { return value.text(); });
  if (is_exact(type.kind))
    rewrite(Layout::Integers, [](const Value& value) { return static_cast<int64_t>(value.exact); });
}

void prepare_values(const Expr& column, const Vector& stored, size_t count, VectorStore& out) {
  if (column.cell_rules || stored.codes != nullptr || stored.states != nullptr) {
    auto* items = out.items<Value>(count);
    for (size_t i = 0; i < count; ++i) items[i] = apply_cell_rules(column, stored.at(i));
    out.vector.data = items;
  }
  uint8_t* states = out.states(count);
  std::transform(out.vector.values(), out.vector.values() + count, states, state_of);
  out.vector.states = states;
  narrow(count, out);
}

void mark_nans(size_t count, VectorStore& out) {
  const double* __restrict items = out.vector.floats();
  if (!any_nan(items, count)) return;
  uint8_t* __restrict states = out.copy_states(out.vector, count);
  for (size_t i = 0; i < count; ++i) {
    const uint8_t of_item = std::isnan(items[i]) ? kMissing : kPresent;
    states[i] = states[i] == kPresent ? of_item : states[i];
  }
  out.vector.states = states;
}

/// False if no text came near to being one.
bool mark_null_words(const CellRules& rules, size_t count, VectorStore& out, std::vector<uint64_t>& word_counts) {
  const std::string_view* texts = out.vector.texts();
  uint8_t* states = out.copy_states(out.vector, count);
  word_counts.resize(rules.words.size());
  bool met_suspect = false;
  for (size_t i = 0; i < count; ++i) {
    if (!rules.might_be_missing(texts[i]) || states[i] != kPresent) [[likely]]
      continue;
    met_suspect = true;
    const int word = rules.classify(texts[i]);
    if (word != CellRules::kValue) states[i] = kMissing;
    if (CellRules::is_word(word)) ++word_counts[word];
  }
  out.vector.states = states;
  return met_suspect;
}

void trim_texts(size_t count, VectorStore& out) {
  const std::string_view* texts = out.vector.texts();
  auto* trimmed = out.items<std::string_view>(count);
  std::transform(texts, texts + count, trimmed, trim_unicode);
  out.vector.data = trimmed;
}

}  // namespace

uint8_t* VectorStore::copy_states(const Vector& from, size_t count) {
  uint8_t* copy = states(count);
  if (from.states == nullptr) {
    std::memset(copy, kPresent, count);
  } else {
    std::memmove(copy, from.states, count);
  }
  return copy;
}

bool prepare_column(const Expr& column, const Vector& stored, size_t count, VectorStore& out,
                    std::vector<uint64_t>& word_counts) {
  out.vector = {stored.type, stored.layout, stored.data, stored.states};
  if (stored.layout == Layout::Values) {
    prepare_values(column, stored, count, out);
    return false;
  }
  if (stored.codes != nullptr) out.vector.data = expand_dictionary(stored, count, out);
  if (stored.layout == Layout::Floats) mark_nans(count, out);
  if (!column.cell_rules || !is_text(stored.type.kind)) return false;
  const bool met_suspect = mark_null_words(*column.cell_rules, count, out, word_counts);
  if (column.cell_rules->trims) trim_texts(count, out);
  return !met_suspect;
}

}  // namespace sluice
