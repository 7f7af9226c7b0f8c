#include "series/key_hashes.h"

#include <algorithm>
#include <bit>
#include <set>

#include "base/hash.h"
#include "exec/native/keys/encode.h"
#include "exec/native/keys/key_outcomes.h"

namespace sluice {
namespace {

/// One thread of a scan.
struct KeyHasher {
  void take(const Batch& batch, const Uniqueness& key) {
    rows.size = batch.size;
    rows.malformed = batch.malformed;
    rows.evaluator.start(batch.columns.data(), batch.size);
    std::vector<const Vector*> parts;
    for (const ExprPtr& part : key.keys) parts.push_back(&rows.evaluator.values(*part));
    const uint8_t* outcomes = rows.select(key_outcomes(parts, nullptr, key.nulls, rows), nullptr);
    const std::string_view* keys = encoder.encode(parts, batch.size, nullptr, *key.keys[0]->locale);
    for (size_t row = 0; row < batch.size; ++row) {
      if (outcomes[row] != kTrue) continue;
      const uint64_t hash = hash_bytes(keys[row]);
      slices[hash >> 56].push_back(hash);
    }
  }

  Rows rows;
  KeyEncoder encoder;
  std::array<std::vector<uint64_t>, kKeySlices> slices;
};

std::string kinds_of_keys(const Uniqueness& key) {
  std::string kinds;
  for (const ExprPtr& part : key.keys)
    kinds += format("{},", to_string(is_text(part->type.kind) ? Kind::Text : part->type.kind));
  return kinds;
}

uint64_t bits_of_half(uint32_t low) { return uint64_t{1} << (low >> 26) | uint64_t{1} << (low >> 20 & 63); }

}  // namespace

KeyHashes hash_keys(const Table& table, const Uniqueness& key, const std::string& name, const Resources& resources) {
  std::set<size_t> columns;
  for (const ExprPtr& part : key.keys) {
    walk(part, [&](const Expr& node) {
      if (node.op == Op::Column) columns.insert(node.column);
    });
  }
  std::vector<KeyHasher> hashers(resources.threads);
  table.scan({.columns = {columns.begin(), columns.end()}, .resources = resources}, name,
             [&](unsigned worker, size_t, const Batch& batch) { hashers[worker].take(batch, key); });
  KeyHashes hashes{kinds_of_keys(key)};
  for_each_index(resources, kKeySlices, [&](unsigned, size_t number) {
    KeyHashes::Slice& slice = hashes.slices[number];
    size_t count = 0;
    for (const KeyHasher& hasher : hashers) count += hasher.slices[number].size();
    slice.low.reserve(count);
    slice.high.reserve(count);
    for (KeyHasher& hasher : hashers) {
      for (const uint64_t hash : std::exchange(hasher.slices[number], {})) {
        slice.low.push_back(static_cast<uint32_t>(hash));
        slice.high.push_back(static_cast<uint32_t>(hash >> 32));
      }
    }
  });
  return hashes;
}

KeySieve::KeySieve(const KeyHashes& own, const Resources& resources) : own_(own) {
  for_each_index(resources, kKeySlices, [&](unsigned, size_t number) {
    const KeyHashes::Slice& slice = own.slices[number];
    Mesh& mesh = meshes_[number];
    mesh.words.resize(std::bit_ceil(slice.low.size() + 1));
    mesh.slots.resize(2 * mesh.words.size());
    for (uint32_t position = 0; position < slice.low.size(); ++position) {
      const uint32_t low = slice.low[position];
      // A key that keeps coming would fill a stretch of the table.
      if (has(number, low, slice.high[position])) continue;
      mesh.words[low & (mesh.words.size() - 1)] |= bits_of_half(low);
      size_t slot = low & (mesh.slots.size() - 1);
      while (mesh.slots[slot] != 0) slot = (slot + 1) & (mesh.slots.size() - 1);
      mesh.slots[slot] = position + 1;
    }
  });
}

size_t KeySieve::slices_at_a_time() const {
  constexpr size_t kCacheBytes = 512 << 10;
  return std::clamp<size_t>(kCacheBytes / (meshes_[0].words.size() * sizeof(uint64_t)), 1, kKeySlices);
}

template <typename Matches>
bool KeySieve::find(size_t slice, uint32_t low, Matches matches) const {
  const std::vector<uint32_t>& slots = meshes_[slice].slots;
  for (size_t slot = low & (slots.size() - 1); slots[slot] != 0; slot = (slot + 1) & (slots.size() - 1)) {
    if (own_.slices[slice].low[slots[slot] - 1] == low && matches(slots[slot] - 1)) return true;
  }
  return false;
}

bool KeySieve::has(size_t slice, uint32_t low, uint32_t high) const {
  return find(slice, low, [&](uint32_t position) { return own_.slices[slice].high[position] == high; });
}

std::vector<uint32_t> KeySieve::sift(size_t slice, std::span<const uint32_t> low) const {
  const uint64_t* words = meshes_[slice].words.data();
  const size_t last_word = meshes_[slice].words.size() - 1;
  std::vector<uint32_t> positions;
  for (size_t position = 0; position < low.size(); ++position) {
    const uint64_t bits = bits_of_half(low[position]);
    if ((words[low[position] & last_word] & bits) != bits) [[likely]]
      continue;
    if (find(slice, low[position], [](uint32_t) { return true; })) positions.push_back(position);
  }
  return positions;
}

bool KeySieve::shares_any_with(const KeyHashes& other) const {
  if (other.kinds != kinds()) return true;
  for (size_t number = 0; number < kKeySlices; ++number) {
    const KeyHashes::Slice& slice = other.slices[number];
    for (const uint32_t position : sift(number, slice.low)) {
      if (has(number, slice.low[position], slice.high[position])) return true;
    }
  }
  return false;
}

}  // namespace sluice
