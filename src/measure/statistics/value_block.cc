#include "measure/statistics/value_block.h"

#include <algorithm>

#include "base/fail.h"

namespace sluice {
namespace {

/// One of a block's arrays: `held` itself, or read into `scratch` from so many bytes into the spilled block.
template <typename T>
std::span<const T> array_of(const ValueBlock& block, const Buffer<T>& held, size_t start, Buffer<T>& scratch) {
  if (!block.file) return {held.data(), block.size};
  T* items = scratch.room(block.size);
  const size_t bytes = block.size * sizeof(T);
  if (block.file->read_at(block.offset + start, reinterpret_cast<char*>(items), bytes) != bytes)
    fail("a temporary file of values was cut short");
  return {items, block.size};
}

}  // namespace

void BlockSpiller::append(std::span<const std::byte> bytes) {
  if (!file_) file_ = std::make_shared<Descriptor>(Descriptor::temporary());
  file_->write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  written_ += bytes.size();
}

std::span<const GroupId> BlockReader::groups(const ValueBlock& block) {
  const size_t item_size = block.form.has_keys() ? sizeof(int64_t) : sizeof(Value);
  return array_of(block, block.groups, block.size * item_size, groups_);
}

std::span<const int64_t> BlockReader::keys(const ValueBlock& block, const KeyForm& form) {
  const std::span<const int64_t> own = array_of(block, block.keys, 0, keys_);
  const int64_t factor = form.factor_from(block.form);
  if (factor == 1) return own;
  int64_t* scaled = keys_.room(block.size);
  std::ranges::transform(own, scaled, [factor](int64_t key) { return key * factor; });
  return {scaled, block.size};
}

std::span<const Value> BlockReader::values(const ValueBlock& block) {
  if (!block.form.has_keys()) return array_of(block, block.values, 0, values_);
  Value* values = values_.room(block.size);
  std::ranges::transform(keys(block, block.form), values, [&](int64_t key) { return block.form.value_of_key(key); });
  return {values, block.size};
}

}  // namespace sluice
