#include "formats/parquet/rare_pages.h"

#include <arrow/util/compression.h>
#include <parquet/encoding.h>

#include "base/assert.h"
#include "base/short_copy.h"
#include "formats/arrow/plugin/arrow_io.h"
#include "formats/arrow/plugin/arrow_pool.h"
#include "formats/parquet/bytes.h"
#include "formats/plugin/entry_points.h"

namespace sluice {
namespace {

arrow::Compression::type arrow_codec(CompressionCodec codec) {
  switch (codec) {
    case CompressionCodec::Gzip:
      return arrow::Compression::GZIP;
    case CompressionCodec::Brotli:
      return arrow::Compression::BROTLI;
    case CompressionCodec::Lz4:
      return arrow::Compression::LZ4_HADOOP;
    case CompressionCodec::Lz4Raw:
      return arrow::Compression::LZ4;
    case CompressionCodec::Uncompressed:
    case CompressionCodec::Snappy:
    case CompressionCodec::Zstd:
      unreachable();
    case CompressionCodec::Lzo:
      break;
  }
  fail_damaged("a column has an unknown compression");
}

class ArrowPages : public RarePages {
 public:
  bool decompress(CompressionCodec codec, std::string_view stored, size_t size, char* out) override {
    if (!codec_) codec_ = unwrap(arrow::util::Codec::Create(arrow_codec(codec)));
    const auto wanted = static_cast<int64_t>(size);
    return unwrap(codec_->Decompress(std::ssize(stored), reinterpret_cast<const uint8_t*>(stored.data()), wanted,
                                     reinterpret_cast<uint8_t*>(out))) == wanted;
  }

  bool start(const Leaf& leaf, Encoding encoding, std::string_view bytes, size_t most) override {
    physical_ = leaf.physical;
    if (physical_ == PhysicalType::Boolean || physical_ == PhysicalType::Int96 ||
        physical_ == PhysicalType::FixedLenByteArray)
      return false;
    // Arrow numbers types and encodings as the format does.
    const int number = static_cast<int>(encoding);
    if (number >= parquet::Encoding::UNDEFINED) fail_damaged("a page has an unknown encoding");
    if (!decoder_ || decoder_->encoding() != number) {
      decoder_ = parquet::MakeDecoder(static_cast<parquet::Type::type>(physical_),
                                      static_cast<parquet::Encoding::type>(number), nullptr, &pool_);
    }
    with_statuses([&] {
      decoder_->SetData(static_cast<int>(most), reinterpret_cast<const uint8_t*>(bytes.data()),
                        static_cast<int>(bytes.size()));
    });
    return true;
  }

  std::string_view plain(size_t count) override {
    switch (physical_) {
      case PhysicalType::Int32:
        return decode<parquet::Int32Type>(count);
      case PhysicalType::Int64:
        return decode<parquet::Int64Type>(count);
      case PhysicalType::Float:
        return decode<parquet::FloatType>(count);
      case PhysicalType::Double:
        return decode<parquet::DoubleType>(count);
      case PhysicalType::ByteArray:
        return plain_byte_arrays(count);
      case PhysicalType::Boolean:
      case PhysicalType::Int96:
      case PhysicalType::FixedLenByteArray:
        break;
    }
    unreachable();
  }

 private:
  std::string_view plain_byte_arrays(size_t count) {
    const std::span texts(reinterpret_cast<const parquet::ByteArray*>(decode<parquet::ByteArrayType>(count).data()),
                          count);
    size_t size = 0;
    for (const parquet::ByteArray& text : texts) size += sizeof text.len + text.len;
    char* out = texts_.room(size);
    for (const parquet::ByteArray& text : texts) {
      std::memcpy(out, &text.len, sizeof text.len);
      out = copy_short(out + sizeof text.len, {reinterpret_cast<const char*>(text.ptr), text.len});
    }
    return {texts_.data(), size};
  }

  template <typename DType>
  std::string_view decode(size_t count) {
    const size_t size = count * sizeof(typename DType::c_type);
    auto* items = reinterpret_cast<typename DType::c_type*>(items_.room(size));
    const auto wanted = static_cast<int>(count);
    auto& decoder = dynamic_cast<parquet::TypedDecoder<DType>&>(*decoder_);
    const int decoded = with_statuses([&] { return decoder.Decode(items, wanted); });
    if (decoded != wanted) throw CutShort();
    return {items_.data(), size};
  }

  SpillPool memory_{UINT64_MAX};
  /// A decoder is given one page, so whatever is very large is suspect.
  ArrowPool pool_{memory_, 0};
  std::unique_ptr<arrow::util::Codec> codec_;
  PhysicalType physical_ = PhysicalType::Boolean;
  std::unique_ptr<parquet::Decoder> decoder_;
  Buffer<char> items_;
  Buffer<char> texts_;
};

}  // namespace

std::unique_ptr<RarePages> rare_parquet_pages() { return std::make_unique<ArrowPages>(); }

}  // namespace sluice
