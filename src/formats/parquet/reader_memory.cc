#include "formats/parquet/reader_memory.h"

#include <algorithm>

#include "formats/parquet/pages.h"

namespace sluice {
namespace {

/// An entry's item, and what predicates and keys remember of it.
constexpr uint64_t kBytesPerEntry = 64;

/// Null if the file has no row groups.
const Chunk* largest_chunk(const Footer& footer, size_t leaf) {
  const Chunk* largest = nullptr;
  for (const std::vector<Chunk>& chunks : footer.groups) {
    if (largest == nullptr || chunks[leaf].size > largest->size) largest = &chunks[leaf];
  }
  return largest;
}

}  // namespace

uint64_t most_page_memory(const Footer& footer, size_t leaf) {
  const Chunk* chunk = largest_chunk(footer, leaf);
  if (chunk == nullptr) return 0;
  const uint64_t most_entries = chunk->has_dictionary ? std::min(chunk->values, chunk->size / 4) : 0;
  return 2 * chunk->size + most_entries * kBytesPerEntry;
}

uint64_t likely_page_memory(Bytes& bytes, const Footer& footer, size_t leaf) {
  const Chunk* chunk = largest_chunk(footer, leaf);
  if (chunk == nullptr) return 0;
  // The first page may be far smaller than the next, if it holds nulls or a dictionary's indices.
  constexpr int kPagesSeen = 8;
  int seen = 0;
  uint64_t dictionary = 0;
  uint64_t stored = 0;
  uint64_t unpacked = 0;
  each_header(bytes, footer, *chunk, [&](const Page& page) {
    stored = std::max(stored, page.stored_size);
    if (page.kind == PageKind::Dictionary) {
      dictionary = 2 * page.size + page.values * kBytesPerEntry;
    } else if (chunk->codec != Codec::None) {
      unpacked = std::max(unpacked, page.size);
    }
    ++seen;
    return seen < kPagesSeen;
  });
  return dictionary + (stored + unpacked) * 5 / 4;
}

}  // namespace sluice
