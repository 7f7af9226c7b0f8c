#include "formats/parquet/pages.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

#include "base/fail.h"
#include "base/text.h"
#include "formats/formats.h"
#include "formats/parquet/snappy.h"
#include "formats/parquet/thrift.h"

namespace sluice {
namespace {

static_assert(kPageSlack >= kSnappySlack);

/// A header is longer only if its statistics hold long texts.
constexpr size_t kUsualHeader = 256;
constexpr size_t kLongestHeader = size_t{16} << 20;
/// A page that claims more must have the footer's word for it, or damage would pass for a lack of memory.
constexpr size_t kLargestTrustedPage = size_t{16} << 20;

constexpr std::string_view kGzipMagic = "\x1f\x8b";

uint32_t crc_after(uint32_t so_far, std::string_view bytes) {
  return crc32_gzip_refl(so_far, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

[[noreturn]] void fail_checksum() { fail_damaged("a page's checksum is wrong"); }

bool unzstd(std::string_view stored, size_t size, char* out) {
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  return ZSTD_decompressDCtx(context.get(), out, size, stored.data(), stored.size()) == size;
}

/// A page may hold several gzip members.
bool gunzip(std::string_view stored, size_t size, char* out) {
  const auto state = std::make_unique_for_overwrite<inflate_state>();
  while (!stored.empty()) {
    isal_inflate_init(state.get());
    state->crc_flag = ISAL_GZIP;
    state->next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(stored.data()));
    state->avail_in = stored.size();
    state->next_out = reinterpret_cast<uint8_t*>(out);
    state->avail_out = size;
    if (isal_inflate(state.get()) != ISAL_DECOMP_OK || state->block_state != ISAL_BLOCK_FINISH) return false;
    stored.remove_prefix(stored.size() - state->avail_in);
    out += size - state->avail_out;
    size = state->avail_out;
  }
  return size == 0;
}

}  // namespace

PageReader::PageReader(Bytes& file, uint64_t file_size, const ColumnChunk& chunk, SpillBuffer& buffer)
    : file_(file),
      file_size_(file_size),
      chunk_size_(chunk.total_uncompressed_size),
      next_offset_(chunk.first_page_offset),
      codec_(chunk.codec),
      buffer_(buffer) {
  if (chunk.encrypted) fail_damaged("a column is encrypted");
}

std::string_view PageReader::bytes_at(uint64_t offset, size_t least) {
  if (offset > file_size_) fail_damaged("a page's offset is out of range");
  least = std::min(least, file_size_ - offset);
  const bool is_buffered = offset >= buffered_from_ && offset + least <= buffered_from_ + buffered_;
  if (!is_buffered) {
    // The next header comes with it.
    const size_t size = least + kUsualHeader;
    buffered_from_ = offset;
    buffered_ = file_.read_at(offset, buffer_.room(size + kPageSlack), size);
  }
  return std::string_view(buffer_.data(), buffered_).substr(offset - buffered_from_);
}

PageHeader PageReader::next() {
  PageHeader page = next_of_any_type();
  while (!page.holds_values()) page = next_of_any_type();
  if (page.uncompressed_page_size > std::max(kLargestTrustedPage, chunk_size_))
    fail_damaged("a page is larger than its column");
  return page;
}

PageHeader PageReader::next_of_any_type() {
  // Nothing says how long a header is.
  for (size_t guess = kUsualHeader;; guess *= 16) {
    const std::string_view bytes = bytes_at(next_offset_, guess);
    try {
      ThriftReader in(bytes);
      PageHeader page = read_page_header(in);
      page.offset = next_offset_ + bytes.size() - in.rest().size();
      next_offset_ = page.offset + page.compressed_page_size;
      if (next_offset_ > file_size_) fail_damaged("a page runs past the end of the file");
      return page;
    } catch (const CutShort&) {
      const bool file_has_ended = bytes.size() < guess;
      if (file_has_ended || guess >= kLongestHeader) throw;
    }
  }
}

std::string_view PageReader::stored(const PageHeader& page) {
  const std::string_view bytes = bytes_at(page.offset, page.compressed_page_size).substr(0, page.compressed_page_size);
  if (page.crc && *page.crc != crc_after(0, bytes)) fail_checksum();
  return bytes;
}

RarePages& PageReader::rare() {
  if (!rare_) rare_ = formats().rare_parquet_pages();
  return *rare_;
}

bool PageReader::decompress_into(std::string_view stored, size_t size, SpillBuffer& room, size_t wanted) {
  if (codec_ == CompressionCodec::Snappy && snappy_size(stored) != size) return false;
  char* out = room.room(size + kPageSlack);
  if (codec_ == CompressionCodec::Snappy) return snappy_decompress(stored, wanted, out);
  if (codec_ == CompressionCodec::Zstd) return unzstd(stored, size, out);
  if (codec_ == CompressionCodec::Gzip && stored.starts_with(kGzipMagic)) return gunzip(stored, size, out);
  return rare().decompress(codec_, stored, size, out);
}

std::string_view PageReader::decompress(std::string_view stored, size_t size, SpillBuffer& room, size_t wanted) {
  if (codec_ == CompressionCodec::Uncompressed || stored.empty()) return stored;
  if (!decompress_into(stored, size, room, wanted)) fail_damaged("a page cannot be decompressed");
  const bool stops_early = codec_ == CompressionCodec::Snappy;
  return {room.data(), stops_early ? std::min(size, wanted) : size};
}

void each_header(Bytes& file, const Footer& footer, const ColumnChunk& chunk,
                 const std::function<bool(const PageHeader&)>& visit) {
  SpillPool pool(UINT64_MAX);
  SpillBuffer header(pool);
  PageReader pages(file, footer.file_size, chunk, header);
  for (uint64_t values = 0; values < chunk.num_values;) {
    const PageHeader page = pages.next();
    if (!visit(page)) return;
    if (!page.is_dictionary()) values += page.num_values;
  }
}

void require_checksum(Bytes& file, const PageHeader& page, Buffer<char>& block) {
  if (!page.crc) return;
  constexpr size_t kBlock = size_t{256} << 10;
  uint32_t crc = 0;
  for (size_t done = 0; done < page.compressed_page_size; done += kBlock) {
    const size_t size =
        file.read_at(page.offset + done, block.room(kBlock), std::min(kBlock, page.compressed_page_size - done));
    crc = crc_after(crc, {block.data(), size});
  }
  if (crc != *page.crc) fail_checksum();
}

void require_known_levels(const Footer& footer, const Leaf& leaf, const PageHeader& page) {
  const auto require_rle = [&](Encoding encoding) {
    if (encoding == Encoding::BitPacked) {
      fail(
          "{} marks the nulls of {} in the deprecated BIT_PACKED encoding, which writers disagree on; write the file "
          "again with a current library",
          footer.file_name, quote(leaf.name));
    }
    if (encoding != Encoding::Rle) fail_damaged("a page's levels have an unknown encoding");
  };
  if (leaf.max_definition_level > 0) require_rle(page.definition_level_encoding);
  if (leaf.repeated) require_rle(page.repetition_level_encoding);
}

}  // namespace sluice
