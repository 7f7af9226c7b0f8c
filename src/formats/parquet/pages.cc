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

/// The format lets a reader skip a page of any other kind.
bool holds_values(PageKind kind) {
  return kind == PageKind::Data || kind == PageKind::DataV2 || kind == PageKind::Dictionary;
}

Page read_header(Thrift& in) {
  Page page;
  std::optional<PageKind> described;
  const auto details = [&](PageKind kind, std::initializer_list<int> required) {
    described = kind;
    const bool v2 = kind == PageKind::DataV2;
    in.fields(required, [&](int id) {
      if (id == 1) page.values = in.count();
      if (id == (v2 ? 4 : 2)) page.encoding = static_cast<Encoding>(in.count());
      if (id == 3 && kind == PageKind::Data) page.definition_encoding = static_cast<Encoding>(in.count());
      if (id == 4 && kind == PageKind::Data) page.repetition_encoding = static_cast<Encoding>(in.count());
      if (id == 5 && v2) page.definition_bytes = in.count();
      if (id == 6 && v2) page.repetition_bytes = in.count();
      if (id == 7 && v2) page.compressed = in.boolean();
    });
  };
  in.fields({1, 2, 3}, [&](int id) {
    if (id == 1) page.kind = static_cast<PageKind>(in.count());
    if (id == 2) page.size = in.count();
    if (id == 3) page.stored_size = in.count();
    if (id == 4) page.checksum = static_cast<uint32_t>(in.integer());
    if (id == 5 && page.kind == PageKind::Data) details(page.kind, {1, 2, 3});
    if (id == 7 && page.kind == PageKind::Dictionary) details(page.kind, {1, 2});
    if (id == 8 && page.kind == PageKind::DataV2) details(page.kind, {1, 4, 5, 6});
  });
  if (holds_values(page.kind) && described != page.kind) fail_damaged("a page's header lacks a field");
  return page;
}

uint32_t crc_after(uint32_t so_far, std::string_view bytes) {
  return crc32_gzip_refl(so_far, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

[[noreturn]] void fail_checksum() { fail_damaged("a page's checksum is wrong"); }

bool unzstd(std::string_view stored, size_t size, char* out) {
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  return ZSTD_decompressDCtx(context.get(), out, size, stored.data(), stored.size()) == size;
}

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

std::string_view Pages::bytes_at(uint64_t position, size_t least) {
  if (position > file_size_) fail_damaged("a page's offset is out of range");
  least = std::min(least, file_size_ - position);
  if (position < buffered_from_ || position + least > buffered_from_ + buffered_) {
    // The next header comes with it.
    const size_t size = least + kUsualHeader;
    buffered_ = file_.read_at(buffered_from_ = position, buffer_.room(size + kPageSlack), size);
  }
  return std::string_view(buffer_.data(), buffered_).substr(position - buffered_from_);
}

Page Pages::next() {
  Page page = next_of_any_kind();
  while (!holds_values(page.kind)) page = next_of_any_kind();
  if (page.size > std::max(kLargestTrustedPage, chunk_size_)) fail_damaged("a page is larger than its column");
  return page;
}

Page Pages::next_of_any_kind() {
  for (size_t guess = kUsualHeader;; guess *= 16) {
    const std::string_view bytes = bytes_at(next_, guess);
    try {
      Thrift in(bytes);
      Page page = read_header(in);
      page.start = next_ + bytes.size() - in.rest().size();
      next_ = page.start + page.stored_size;
      if (next_ > file_size_) fail_damaged("a page runs past the end of the file");
      return page;
    } catch (const CutShort&) {
      if (bytes.size() < guess || guess >= kLongestHeader) throw;
    }
  }
}

std::string_view Pages::stored(const Page& page) {
  const std::string_view bytes = bytes_at(page.start, page.stored_size).substr(0, page.stored_size);
  if (page.checksum && *page.checksum != crc_after(0, bytes)) fail_checksum();
  return bytes;
}

RarePages& Pages::rare() {
  if (!rare_) rare_ = formats().rare_parquet_pages();
  return *rare_;
}

std::string_view Pages::unpack(std::string_view stored, size_t size, SpillBuffer& room, size_t wanted) {
  if (codec_ == Codec::None || stored.empty()) return stored;
  bool whole = false;
  if (codec_ == Codec::Snappy) {
    whole = snappy_size(stored) == size && snappy_decompress(stored, wanted, room.room(size + kPageSlack));
    size = std::min(size, wanted);
  } else if (codec_ == Codec::Zstd || (codec_ == Codec::Gzip && stored.starts_with("\x1f\x8b"))) {
    whole = (codec_ == Codec::Zstd ? unzstd : gunzip)(stored, size, room.room(size + kPageSlack));
  } else {
    whole = rare().decompress(codec_, stored, size, room.room(size + kPageSlack));
  }
  if (!whole) fail_damaged("a page cannot be decompressed");
  return {room.data(), size};
}

void each_header(Bytes& file, const Footer& footer, const Chunk& chunk, const std::function<bool(const Page&)>& visit) {
  if (chunk.encrypted) fail_damaged("a column is encrypted");
  SpillPool pool(UINT64_MAX);
  SpillBuffer header(pool);
  Pages pages(file, footer.file_size, chunk, header);
  for (uint64_t values = 0; values < chunk.values;) {
    const Page page = pages.next();
    if (!visit(page)) return;
    if (page.kind != PageKind::Dictionary) values += page.values;
  }
}

void require_checksum(Bytes& file, const Page& page, Buffer<char>& block) {
  if (!page.checksum) return;
  constexpr size_t kBlock = size_t{256} << 10;
  uint32_t crc = 0;
  for (size_t done = 0; done < page.stored_size; done += kBlock) {
    const size_t size = file.read_at(page.start + done, block.room(kBlock), std::min(kBlock, page.stored_size - done));
    crc = crc_after(crc, {block.data(), size});
  }
  if (crc != *page.checksum) fail_checksum();
}

void require_known_levels(const Footer& footer, const Leaf& leaf, const Page& page) {
  const auto require_runs = [&](Encoding encoding) {
    if (encoding == Encoding::BitPacked) {
      fail(
          "{} marks the nulls of {} in the deprecated BIT_PACKED encoding, which writers disagree on; write the file "
          "again with a current library",
          footer.file_name, quote(leaf.name));
    }
    if (encoding != Encoding::Runs) fail_damaged("a page's levels have an unknown encoding");
  };
  if (leaf.defined > 0) require_runs(page.definition_encoding);
  if (leaf.repeated) require_runs(page.repetition_encoding);
}

}  // namespace sluice
