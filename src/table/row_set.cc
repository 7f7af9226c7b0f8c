#include "table/row_set.h"

#include <roaring/memory.h>
#include <roaring/roaring64.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <new>
#include <span>
#include <string>

#include "base/assert.h"

namespace sluice {
namespace {

using namespace roaring::api;

void* or_throw(void* memory, size_t size) {
  if (memory == nullptr && size > 0) throw std::bad_alloc();
  return memory;
}

/// CRoaring goes on with the null pointer if an allocation fails. These are its usual allocators, but they throw.
bool throw_when_out_of_memory() {
  roaring_init_memory_hook({
      .malloc = [](size_t size) { return or_throw(std::malloc(size), size); },
      .realloc = [](void* memory, size_t size) { return or_throw(std::realloc(memory, size), size); },
      .calloc = [](size_t count, size_t size) { return or_throw(std::calloc(count, size), count * size); },
      .free = std::free,
      .aligned_malloc =
          [](size_t alignment, size_t size) {
            void* memory = nullptr;
            return or_throw(posix_memalign(&memory, alignment, size) == 0 ? memory : nullptr, size);
          },
      .aligned_free = std::free,
  });
  return true;
}

roaring64_bitmap_t* new_bitmap() {
  [[maybe_unused]] static const bool throws = throw_when_out_of_memory();
  return roaring64_bitmap_create();
}

/// Goes through a bitmap's rows in order.
class Cursor {
 public:
  explicit Cursor(const roaring64_bitmap_t* bitmap) : iterator_(roaring64_iterator_create(bitmap)) {}
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor() { roaring64_iterator_free(iterator_); }

  /// Moves to this row or the next that there is. False if there is none.
  bool seek(RowId row) { return roaring64_iterator_move_equalorlarger(iterator_, row); }
  [[nodiscard]] RowId row() const { return roaring64_iterator_value(iterator_); }
  /// Fills as much of `room` as it has rows left for, and returns that part.
  std::span<const RowId> read(std::span<RowId> room) {
    return room.first(roaring64_iterator_read(iterator_, room.data(), room.size()));
  }

 private:
  roaring64_iterator_t* iterator_;
};

constexpr size_t kWordBits = 64;

/// A bit for each of 64 bytes, set where the byte is `mark`. All the bytes are below 128.
uint64_t bits_of(const uint8_t* marks, uint8_t mark) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  // A product with this has the lowest bit of each byte in its top byte.
  constexpr uint64_t kGather = 0x0102040810204080;
  uint64_t bits = 0;
  for (size_t at = 0; at < kWordBits; at += 8) {
    uint64_t eight = 0;
    std::memcpy(&eight, marks + at, 8);
    const uint64_t differences = eight ^ (mark * kOnes);
    // Adding 127 sets the top bit of each byte that is not 0.
    const uint64_t matches = (~(differences + 127 * kOnes) >> 7) & kOnes;
    bits |= ((matches * kGather) >> 56) << at;
  }
  return bits;
}

/// A container holds the rows that differ only in their low 16 bits.
constexpr uint64_t kContainerRows = uint64_t{1} << 16;
/// One that holds no more than this keeps them as an array.
constexpr size_t kMostInArray = 4096;

/// Writes the low bits of each row whose byte is `mark`, and returns how many there are.
size_t find_marked(RowId from, std::span<const uint8_t> marks, uint8_t mark, uint16_t* out) {
  size_t found = 0;
  size_t at = 0;
  for (; at + kWordBits <= marks.size(); at += kWordBits) {
    for (uint64_t bits = bits_of(&marks[at], mark); bits != 0; bits &= bits - 1) {
      out[found] = static_cast<uint16_t>(from + at + std::countr_zero(bits));
      ++found;
    }
  }
  for (; at < marks.size(); ++at) {
    if (marks[at] != mark) continue;
    out[found] = static_cast<uint16_t>(from + at);
    ++found;
  }
  return found;
}

void add_one_by_one(roaring64_bitmap_t* bitmap, RowId container, std::span<const uint16_t> low_bits) {
  roaring64_bulk_context_t context{};
  for (const uint16_t low : low_bits) roaring64_bitmap_add_bulk(bitmap, &context, container + low);
}

/// Three times as fast where rows are dense. CRoaring takes a whole array only in the portable format of the Roaring
/// specification, so this spells a bitmap of one container in that.
void add_as_array(roaring64_bitmap_t* bitmap, RowId container, std::span<const uint16_t> low_bits) {
  static_assert(std::endian::native == std::endian::little);
  SLUICE_ASSERT(!low_bits.empty() && low_bits.size() <= kMostInArray);
  constexpr uint32_t kCookieWithoutRuns = 12346;
  constexpr uint32_t kArrayOffsetFromCookie = 16;
  std::string bytes;
  bytes.reserve(sizeof(uint64_t) + sizeof(uint32_t) + kArrayOffsetFromCookie + low_bits.size_bytes());
  const auto append = [&bytes](auto number) { bytes.append(reinterpret_cast<const char*>(&number), sizeof number); };
  append(uint64_t{1});  // Bitmaps of 32 bits, each after its key.
  append(static_cast<uint32_t>(container >> 32));
  append(kCookieWithoutRuns);
  append(uint32_t{1});  // Containers, each with its key and its size less one.
  append(static_cast<uint16_t>(container >> 16));
  append(static_cast<uint16_t>(low_bits.size() - 1));
  append(kArrayOffsetFromCookie);
  bytes.append(reinterpret_cast<const char*>(low_bits.data()), low_bits.size_bytes());

  const std::unique_ptr<roaring64_bitmap_t, decltype(&roaring64_bitmap_free)> array(
      roaring64_bitmap_portable_deserialize_safe(bytes.data(), bytes.size()), roaring64_bitmap_free);
  if (!array) unreachable();
  roaring64_bitmap_or_inplace(bitmap, array.get());
}

}  // namespace

RowSet::RowSet() : bitmap_(new_bitmap(), roaring64_bitmap_free) {}

RowSet::RowSet(const RowSet& other) : bitmap_(roaring64_bitmap_copy(other.bitmap_.get()), roaring64_bitmap_free) {}

void RowSet::add(RowId row) { roaring64_bitmap_add(bitmap_.get(), row); }

void RowSet::add_marked(RowId from, size_t count, const uint8_t* marks, uint8_t mark) {
  constexpr size_t kFewRows = 256;
  std::array<uint16_t, kMostInArray> room;
  for (size_t done = 0; done < count;) {
    const RowId start = from + done;
    const RowId container = start - start % kContainerRows;
    const size_t size = std::min<uint64_t>({count - done, container + kContainerRows - start, room.size()});
    const std::span<const uint16_t> found(room.data(), find_marked(start, {marks + done, size}, mark, room.data()));
    if (found.size() == size) {
      roaring64_bitmap_add_range(bitmap_.get(), start, start + size);
    } else if (found.size() <= kFewRows) {
      add_one_by_one(bitmap_.get(), container, found);
    } else {
      add_as_array(bitmap_.get(), container, found);
    }
    done += size;
  }
}

void RowSet::merge(const RowSet& other) { roaring64_bitmap_or_inplace(bitmap_.get(), other.bitmap_.get()); }

uint64_t RowSet::size() const { return roaring64_bitmap_get_cardinality(bitmap_.get()); }

bool RowSet::contains(RowId row) const { return roaring64_bitmap_contains(bitmap_.get(), row); }

std::vector<RowId> RowSet::first(size_t count) const {
  std::vector<RowId> rows(std::min<uint64_t>(count, size()));
  if (!rows.empty()) Cursor(bitmap_.get()).read(rows);
  return rows;
}

bool RowSet::mark(RowId from, size_t count, uint8_t* out) const {
  std::memset(out, 0, count);
  const RowId end = from + count;
  Cursor cursor(bitmap_.get());
  if (!cursor.seek(from) || cursor.row() >= end) return false;
  std::array<RowId, 64> room;
  for (auto rows = cursor.read(room); !rows.empty(); rows = cursor.read(room)) {
    for (const RowId row : rows) {
      if (row >= end) return true;
      out[row - from] = 1;
    }
  }
  return true;
}

std::vector<size_t> RowSet::parts() const {
  std::vector<size_t> parts;
  Cursor cursor(bitmap_.get());
  RowId next_part = 0;
  while (cursor.seek(next_part)) {
    parts.push_back(part_of(cursor.row()));
    next_part = row_id(parts.back() + 1, 0);
  }
  return parts;
}

}  // namespace sluice
