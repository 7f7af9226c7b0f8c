#include "table/row_set.h"

#include <roaring/memory.h>
#include <roaring/roaring64.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <new>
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

/// A block is one container of the Roaring specification, which has an array for no more rows than this.
constexpr size_t kMostInArray = 4096;

size_t count_rows(const RowSet::BlockBits& bits) {
  size_t rows = 0;
  for (const uint64_t word : bits) rows += word == 0 ? 0 : std::popcount(word);
  return rows;
}

void add_one_by_one(roaring64_bitmap_t* bitmap, RowId first, const RowSet::BlockBits& bits) {
  roaring64_bulk_context_t context{};
  for (size_t word = 0; word < bits.size(); ++word) {
    for (uint64_t left = bits[word]; left != 0; left &= left - 1)
      roaring64_bitmap_add_bulk(bitmap, &context, first + word * 64 + std::countr_zero(left));
  }
}

/// CRoaring takes whole words only in the specification's portable format, so this spells a bitmap of one container.
void add_as_bitset(roaring64_bitmap_t* bitmap, RowId first, const RowSet::BlockBits& bits, size_t rows) {
  static_assert(std::endian::native == std::endian::little);
  SLUICE_ASSERT(rows > kMostInArray);
  constexpr uint32_t kCookieWithoutRuns = 12346;
  constexpr uint32_t kBitsOffsetFromCookie = 16;
  std::string bytes;
  const auto append = [&bytes](const auto& part) { bytes.append(reinterpret_cast<const char*>(&part), sizeof part); };
  append(uint64_t{1});  // Bitmaps of 32 bits, each after its key.
  append(static_cast<uint32_t>(first >> 32));
  append(kCookieWithoutRuns);
  append(uint32_t{1});  // Containers, each with its key and its size less one.
  append(static_cast<uint16_t>(first >> 16));
  append(static_cast<uint16_t>(rows - 1));
  append(kBitsOffsetFromCookie);
  append(bits);

  const std::unique_ptr<roaring64_bitmap_t, decltype(&roaring64_bitmap_free)> block(
      roaring64_bitmap_portable_deserialize_safe(bytes.data(), bytes.size()), roaring64_bitmap_free);
  if (!block) unreachable();
  roaring64_bitmap_or_inplace(bitmap, block.get());
}

}  // namespace

RowSet::RowSet() : bitmap_(new_bitmap(), roaring64_bitmap_free) {}

RowSet::RowSet(const RowSet& other) : bitmap_(roaring64_bitmap_copy(other.bitmap_.get()), roaring64_bitmap_free) {}

void RowSet::add(RowId row) { roaring64_bitmap_add(bitmap_.get(), row); }

void RowSet::add_block(RowId first, const BlockBits& bits) {
  SLUICE_ASSERT(first % kBlockRows == 0);
  const size_t rows = count_rows(bits);
  if (rows == kBlockRows) {
    roaring64_bitmap_add_range(bitmap_.get(), first, first + kBlockRows);
  } else if (rows > kMostInArray) {
    add_as_bitset(bitmap_.get(), first, bits, rows);
  } else {
    add_one_by_one(bitmap_.get(), first, bits);
  }
}

void RowSet::merge(const RowSet& other) { roaring64_bitmap_or_inplace(bitmap_.get(), other.bitmap_.get()); }

uint64_t RowSet::size() const { return roaring64_bitmap_get_cardinality(bitmap_.get()); }

bool RowSet::contains(RowId row) const { return roaring64_bitmap_contains(bitmap_.get(), row); }

std::vector<RowId> RowSet::first(size_t count) const {
  std::vector<RowId> rows(std::min<uint64_t>(count, size()));
  Cursor cursor(*this);
  for (RowId& row : rows) {
    row = cursor.row();
    cursor.advance();
  }
  return rows;
}

bool RowSet::mark(RowId from, size_t count, uint8_t* out) const {
  std::memset(out, 0, count);
  const RowId end = from + count;
  Cursor cursor(*this, from);
  const bool has_any = cursor.row() < end;
  for (; cursor.row() < end; cursor.advance()) out[cursor.row() - from] = 1;
  return has_any;
}

std::vector<size_t> RowSet::parts() const {
  std::vector<size_t> parts;
  RowId row = Cursor(*this).row();
  while (row != Cursor::kEnd) {
    parts.push_back(part_of(row));
    row = Cursor(*this, row_id(parts.back() + 1, 0)).row();
  }
  return parts;
}

RowSet::Cursor::Cursor(const RowSet& set, RowId from)
    : iterator_(roaring64_iterator_create(set.bitmap_.get()), roaring64_iterator_free) {
  if (roaring64_iterator_move_equalorlarger(iterator_.get(), from)) read_ahead();
}

void RowSet::Cursor::read_ahead() {
  at_ = 0;
  count_ = roaring64_iterator_read(iterator_.get(), ahead_.data(), ahead_.size());
}

}  // namespace sluice
