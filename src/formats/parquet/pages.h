#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "base/spill_pool.h"
#include "formats/parquet/footer.h"
#include "formats/parquet/rare_pages.h"

namespace sluice {

/// These enumerations have the format's own numbers.
enum class PageKind { Data, Index, Dictionary, DataV2 };
enum class Encoding { Plain, PlainDictionary = 2, Runs, BitPacked, RunsDictionary = 8 };

/// Whether the values are indices into a dictionary.
inline bool is_coded(Encoding encoding) {
  return encoding == Encoding::RunsDictionary || encoding == Encoding::PlainDictionary;
}

/// A page's header.
struct Page {
  PageKind kind = PageKind::Index;
  /// Where the bytes after the header are, and how many.
  uint64_t start = 0;
  size_t stored_size = 0;
  /// Before compression.
  size_t size = 0;
  std::optional<uint32_t> checksum;
  /// Nulls included.
  size_t values = 0;
  Encoding encoding = Encoding::Plain;
  Encoding definition_encoding = Encoding::Runs;
  Encoding repetition_encoding = Encoding::Runs;
  /// In a DataV2 page these two come first, and are not compressed.
  size_t repetition_bytes = 0;
  size_t definition_bytes = 0;
  bool compressed = true;
};

/// Walks a column chunk. The bytes that it gives are followed by kPageSlack more.
class Pages {
 public:
  Pages(Bytes& file, uint64_t file_size, const Chunk& chunk, SpillBuffer& buffer)
      : file_(file),
        file_size_(file_size),
        chunk_size_(chunk.size),
        next_(chunk.start),
        codec_(chunk.codec),
        buffer_(buffer) {}

  /// The next dictionary or data page.
  Page next();
  /// A page as it is in the file, if its checksum is right. It lasts until this or next() is called again.
  std::string_view stored(const Page& page);
  /// The `size` bytes that were compressed into `stored`, or perhaps only the first `wanted`. They are in `room`,
  /// unless there is no compression.
  std::string_view unpack(std::string_view stored, size_t size, SpillBuffer& room, size_t wanted = SIZE_MAX);
  /// Loads Arrow.
  RarePages& rare();

 private:
  Page next_of_any_kind();
  /// At least `least` bytes, if the file has them.
  std::string_view bytes_at(uint64_t position, size_t least);

  Bytes& file_;
  uint64_t file_size_;
  uint64_t chunk_size_;
  uint64_t next_;
  Codec codec_;
  SpillBuffer& buffer_;
  uint64_t buffered_from_ = 0;
  size_t buffered_ = 0;
  std::unique_ptr<RarePages> rare_;
};

/// Calls `visit` with the header of each of a chunk's pages, for as long as it returns true.
void each_header(Bytes& file, const Footer& footer, const Chunk& chunk, const std::function<bool(const Page&)>& visit);

/// Throws if the page has a checksum and does not match it. It reads a `block` at a time.
void require_checksum(Bytes& file, const Page& page, Buffer<char>& block);

/// Throws Error unless the levels that the leaf has are in runs. Writers disagree on the order of BIT_PACKED's bits.
void require_known_levels(const Footer& footer, const Leaf& leaf, const Page& page);

}  // namespace sluice
