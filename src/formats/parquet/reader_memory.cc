#include "formats/parquet/reader_memory.h"

#include <algorithm>

#include "base/fail.h"
#include "base/memory.h"
#include "formats/parquet/pages.h"

namespace sluice {
namespace {

/// An entry's item, and what predicates and keys remember of it.
constexpr uint64_t kBytesPerEntry = 64;

/// Null if the file has no row groups.
const ColumnChunk* largest_chunk(const Footer& footer, size_t leaf) {
  const ColumnChunk* largest = nullptr;
  for (const std::vector<ColumnChunk>& chunks : footer.groups) {
    if (largest == nullptr || chunks[leaf].total_uncompressed_size > largest->total_uncompressed_size)
      largest = &chunks[leaf];
  }
  return largest;
}

/// From the footer alone, as if each of the leaf's chunks were one page.
uint64_t most_page_memory(const Footer& footer, size_t leaf) {
  const ColumnChunk* chunk = largest_chunk(footer, leaf);
  if (chunk == nullptr) return 0;
  const uint64_t most_entries =
      chunk->has_dictionary ? std::min(chunk->num_values, chunk->total_uncompressed_size / 4) : 0;
  return 2 * chunk->total_uncompressed_size + most_entries * kBytesPerEntry;
}

/// From the first pages of its largest chunk.
uint64_t likely_page_memory(Bytes& bytes, const Footer& footer, size_t leaf) {
  const ColumnChunk* chunk = largest_chunk(footer, leaf);
  if (chunk == nullptr) return 0;
  // The first page may be far smaller than the next, if it holds nulls or a dictionary's indices.
  constexpr int kPagesSeen = 8;
  int seen = 0;
  uint64_t dictionary = 0;
  uint64_t stored = 0;
  uint64_t decompressed = 0;
  each_header(bytes, footer, *chunk, [&](const PageHeader& page) {
    stored = std::max(stored, page.compressed_page_size);
    if (page.is_dictionary()) {
      dictionary = 2 * page.uncompressed_page_size + page.num_values * kBytesPerEntry;
    } else if (chunk->codec != CompressionCodec::Uncompressed) {
      decompressed = std::max(decompressed, page.uncompressed_page_size);
    }
    ++seen;
    return seen < kPagesSeen;
  });
  return dictionary + (stored + decompressed) * 5 / 4;
}

template <typename OfLeaf>
uint64_t memory_of_columns(const ParquetFile& file, const std::vector<size_t>& columns, OfLeaf of_leaf) {
  uint64_t bytes = 0;
  for (const size_t column : columns) {
    if (const std::optional<size_t> leaf = file.own_leaf(column)) {
      bytes += of_leaf(*leaf);
      continue;
    }
    const GeneralReader& general = file.general_reader();
    bytes += general.batch_memory(column);
    for (const int leaf : general.leaves_read(column)) bytes += of_leaf(leaf);
  }
  return bytes;
}

}  // namespace

uint64_t reader_memory(const ParquetFile& file, const ScanRequest& request) {
  const Footer& footer = file.footer();
  const uint64_t most =
      memory_of_columns(file, request.columns, [&](size_t leaf) { return most_page_memory(footer, leaf); });
  // With memory to spare, no page need be looked at.
  if (most <= reader_share(request.resources) / 2) return most;
  const auto bytes = file.file().open();
  const uint64_t likely = memory_of_columns(file, request.columns, [&](size_t leaf) {
    return guarded(file.error_context(), [&] { return likely_page_memory(*bytes, footer, leaf); });
  });
  return std::min(most, likely);
}

}  // namespace sluice
