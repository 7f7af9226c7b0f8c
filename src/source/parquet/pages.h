#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "source/parquet/footer.h"
#include "source/parquet/rare_pages.h"

namespace sluice {

/// These enumerations have the format's own numbers.
enum class PageKind { Data, Index, Dictionary, DataV2 };
enum class Encoding { Plain, PlainDictionary = 2, Runs, RunsDictionary = 8 };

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
  Encoding level_encoding = Encoding::Runs;
  /// In a DataV2 page these two come first, and are not compressed.
  size_t repetition_bytes = 0;
  size_t definition_bytes = 0;
  bool compressed = true;
};

/// Walks a column chunk. The bytes that it gives are followed by kPageSlack more.
class Pages {
 public:
  Pages(Bytes& file, uint64_t file_size, const Chunk& chunk, Buffer<char>& buffer)
      : file_(file), file_size_(file_size), next_(chunk.start), codec_(chunk.codec), buffer_(buffer) {}

  Page next();
  /// A page as it is in the file, if its checksum is right. It lasts until this or next() is called again.
  std::string_view stored(const Page& page);
  /// The `size` bytes that were compressed into `stored`, or perhaps only the first `wanted`. They are in `room`,
  /// unless there is no compression.
  std::string_view unpack(std::string_view stored, size_t size, Buffer<char>& room, size_t wanted = SIZE_MAX);
  /// Loads Arrow.
  RarePages& rare();

 private:
  /// At least `least` bytes, if the file has them.
  std::string_view bytes_at(uint64_t position, size_t least);

  Bytes& file_;
  uint64_t file_size_;
  uint64_t next_;
  Codec codec_;
  Buffer<char>& buffer_;
  uint64_t buffered_from_ = 0;
  size_t buffered_ = 0;
  std::unique_ptr<RarePages> rare_;
};

}  // namespace sluice
