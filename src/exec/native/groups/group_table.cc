#include "exec/native/groups/group_table.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/hash.h"
#include "base/short_copy.h"

namespace sluice {
namespace {

constexpr size_t kLongestWhole = 11;
/// In place of the size, in the low byte of a tail.
constexpr uint32_t kLong = 0xFF;
/// So many bytes of keys count as one more group.
constexpr size_t kBytesForGroup = 64;
/// Keys are looked up so many at a time, so that the table need not grow for a whole batch that may all be known.
constexpr size_t kKeysAtOnce = 256;
constexpr size_t kLeastSlots = 4 * kKeysAtOnce;

template <typename Word>
Word load(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

}  // namespace

[[gnu::always_inline]] inline GroupTable::Brief GroupTable::Brief::of(std::string_view key) {
  const char* bytes = key.data();
  const auto size = static_cast<uint32_t>(key.size());
  if (key.size() > kLongestWhole) return {hash_bytes(key), kLong};
  // The two loads overlap, and between them take every byte.
  static_assert(std::endian::native == std::endian::little);
  if (size >= 8) return {load<uint64_t>(bytes), (load<uint32_t>(bytes + size - 4) & ~kLong) | size};
  if (size >= 4) return {load<uint32_t>(bytes) | uint64_t{load<uint32_t>(bytes + size - 4)} << 32, size};
  if (size == 0) return {};
  const auto byte = [bytes](size_t at) { return uint64_t{load<uint8_t>(bytes + at)}; };
  return {byte(0) | byte(size / 2) << 8 | byte(size - 1) << 16, size};
}

inline bool GroupTable::Brief::is_whole() const { return (tail & kLong) != kLong; }

inline uint64_t GroupTable::Brief::hash() const {
  const __uint128_t product = __uint128_t{head ^ 0x9E3779B97F4A7C15} * (tail ^ 0xD6E8FEB86659FD93);
  const uint64_t folded = (static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64)) * 0xBF58476D1CE4E5B9;
  return folded ^ folded >> 32;
}

GroupTable::GroupTable(uint64_t most_groups)
    : most_groups_(std::min<uint64_t>(most_groups, kNoGroup - 1)), slots_(kLeastSlots), mask_(kLeastSlots - 1) {}

uint64_t GroupTable::hash_of(std::string_view key) { return Brief::of(key).hash(); }

void GroupTable::hash_all(const std::string_view* keys, size_t count, uint64_t* hashes) {
  for (size_t i = 0; i < count; ++i) hashes[i] = Brief::of(keys[i]).hash();
}

void GroupTable::clear() {
  std::ranges::fill(slots_, Brief{});
  bytes_.clear();
  starts_.resize(1);
}

void GroupTable::make_room_for(size_t more) {
  const bool stays_sparse = (size() + more) * 8 <= slots_.size() * 5;
  if (stays_sparse) return;
  const std::vector<Brief> old = std::exchange(slots_, std::vector<Brief>(slots_.size() * 2));
  mask_ = slots_.size() - 1;
  for (const Brief& brief : old) {
    if (brief.group == kNoGroup) continue;
    size_t at = first_slot(brief);
    while (slots_[at].group != kNoGroup) at = (at + 1) & mask_;
    slots_[at] = brief;
  }
}

GroupId GroupTable::add(Brief brief, std::string_view key, Brief& slot) {
  if (size() + bytes_.size() / kBytesForGroup >= most_groups_) return kNoGroup;
  brief.group = static_cast<GroupId>(size());
  slot = brief;
  bytes_ += key;
  starts_.push_back(bytes_.size());
  return brief.group;
}

[[gnu::always_inline]] inline bool GroupTable::holds_another(const Brief& slot, const Brief& wanted,
                                                             const std::string_view& key) const {
  if (slot.group == kNoGroup) return false;
  if (slot.head != wanted.head || slot.tail != wanted.tail) return true;
  return !wanted.is_whole() && !equal_short(key_of(slot.group), key);
}

bool GroupTable::number(const std::string_view* keys, size_t count, GroupId* groups) {
  Brief* briefs = briefs_.room(kKeysAtOnce);
  bool all_have_one = true;
  for (size_t start = 0; start < count; start += kKeysAtOnce) {
    const size_t size = std::min(count - start, kKeysAtOnce);
    make_room_for(size);
    // Until a key is found, `group` holds its first slot.
    for (size_t i = 0; i < size; ++i) {
      briefs[i] = Brief::of(keys[start + i]);
      briefs[i].group = first_slot(briefs[i]);
      __builtin_prefetch(&slots_[briefs[i].group]);
    }
    for (size_t i = 0; i < size; ++i) {
      const Brief& wanted = briefs[i];
      const std::string_view& key = keys[start + i];
      size_t at = wanted.group;
      while (holds_another(slots_[at], wanted, key)) at = (at + 1) & mask_;
      GroupId group = slots_[at].group;
      if (group == kNoGroup) {
        group = add(wanted, key, slots_[at]);
        all_have_one &= group != kNoGroup;
      }
      groups[start + i] = group;
    }
  }
  return all_have_one;
}

}  // namespace sluice
