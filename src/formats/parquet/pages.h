// The pages of a column chunk.
//
//   column chunk   perhaps a dictionary page, and then data pages
//   page           a PageHeader in Thrift, and then `compressed_page_size` bytes, which its `crc` covers
//
// page_cursor.cc describes what those bytes hold.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "base/buffer.h"
#include "base/spill_pool.h"
#include "formats/parquet/footer.h"
#include "formats/parquet/page_header.h"
#include "formats/parquet/rare_pages.h"

namespace sluice {

/// Walks a column chunk. The bytes that it gives are followed by kPageSlack more.
class PageReader {
 public:
  /// Throws if the chunk is encrypted.
  PageReader(Bytes& file, uint64_t file_size, const ColumnChunk& chunk, SpillBuffer& buffer);

  /// The next dictionary or data page.
  PageHeader next();
  /// A page as it is in the file, if its checksum is right. It lasts until this or next() is called again.
  std::string_view stored(const PageHeader& page);
  /// The `size` bytes that were compressed into `stored`, or perhaps only the first `wanted`. They are in `room`,
  /// unless there is no compression.
  std::string_view decompress(std::string_view stored, size_t size, SpillBuffer& room, size_t wanted = SIZE_MAX);
  /// Loads Arrow.
  RarePages& rare();

 private:
  PageHeader next_of_any_type();
  /// At least `least` bytes, if the file has them.
  std::string_view bytes_at(uint64_t offset, size_t least);
  /// False if the page is damaged, or does not have this size.
  bool decompress_into(std::string_view stored, size_t size, SpillBuffer& room, size_t wanted);

  Bytes& file_;
  uint64_t file_size_;
  uint64_t chunk_size_;
  uint64_t next_offset_;
  CompressionCodec codec_;
  SpillBuffer& buffer_;
  uint64_t buffered_from_ = 0;
  size_t buffered_ = 0;
  std::unique_ptr<RarePages> rare_;
};

/// Calls `visit` with the header of each of a chunk's pages, for as long as it returns true.
void each_header(Bytes& file, const Footer& footer, const ColumnChunk& chunk,
                 const std::function<bool(const PageHeader&)>& visit);

/// Throws if the page has a checksum and does not match it. It reads a `block` at a time.
void require_checksum(Bytes& file, const PageHeader& page, Buffer<char>& block);

/// Throws Error unless the levels that the leaf has are in RLE. Writers disagree on the order of BIT_PACKED's bits.
void require_known_levels(const Footer& footer, const Leaf& leaf, const PageHeader& page);

}  // namespace sluice
