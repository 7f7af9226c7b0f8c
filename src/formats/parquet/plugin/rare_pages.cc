#include "formats/parquet/rare_pages.h"

#include <arrow/util/compression.h>
#include <parquet/encoding.h>

#include "base/short_copy.h"
#include "formats/arrow/plugin/arrow_io.h"
#include "formats/arrow/plugin/arrow_pool.h"
#include "formats/parquet/bytes.h"
#include "formats/plugin/entry_points.h"

namespace sluice {
namespace {

arrow::Compression::type arrow_codec(Codec codec) {
  switch (codec) {
    case Codec::Gzip:
      return arrow::Compression::GZIP;
    case Codec::Brotli:
      return arrow::Compression::BROTLI;
    case Codec::HadoopLz4:
      return arrow::Compression::LZ4_HADOOP;
    case Codec::Lz4:
      return arrow::Compression::LZ4;
    default:
      fail_damaged("a column has an unknown compression");
  }
}

class ArrowPages : public RarePages {
 public:
  bool decompress(Codec codec, std::string_view stored, size_t size, char* out) override {
    if (!codec_) codec_ = unwrap(arrow::util::Codec::Create(arrow_codec(codec)));
    const auto wanted = static_cast<int64_t>(size);
    return unwrap(codec_->Decompress(std::ssize(stored), reinterpret_cast<const uint8_t*>(stored.data()), wanted,
                                     reinterpret_cast<uint8_t*>(out))) == wanted;
  }

  bool start(const Leaf& leaf, int encoding, std::string_view bytes, size_t most) override {
    physical_ = leaf.physical;
    if (physical_ == Physical::Boolean || physical_ == Physical::Int96 || physical_ == Physical::Fixed) return false;
    if (encoding >= parquet::Encoding::UNDEFINED) fail_damaged("a page has an unknown encoding");
    if (!decoder_ || decoder_->encoding() != encoding) {
      decoder_ = parquet::MakeDecoder(static_cast<parquet::Type::type>(physical_),
                                      static_cast<parquet::Encoding::type>(encoding), nullptr, &pool_);
    }
    with_statuses([&] {
      decoder_->SetData(static_cast<int>(most), reinterpret_cast<const uint8_t*>(bytes.data()),
                        static_cast<int>(bytes.size()));
    });
    return true;
  }

  std::string_view plain(size_t count) override {
    if (physical_ == Physical::Int32) return decode<parquet::Int32Type>(count);
    if (physical_ == Physical::Int64) return decode<parquet::Int64Type>(count);
    if (physical_ == Physical::Float) return decode<parquet::FloatType>(count);
    if (physical_ == Physical::Double) return decode<parquet::DoubleType>(count);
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

 private:
  template <typename DType>
  std::string_view decode(size_t count) {
    const size_t size = count * sizeof(typename DType::c_type);
    auto* items = reinterpret_cast<typename DType::c_type*>(items_.room(size));
    const auto wanted = static_cast<int>(count);
    auto& decoder = dynamic_cast<parquet::TypedDecoder<DType>&>(*decoder_);
    if (with_statuses([&] { return decoder.Decode(items, wanted); }) != wanted) throw CutShort();
    return {items_.data(), size};
  }

  SpillPool memory_{UINT64_MAX};
  /// A decoder is given one page, so whatever is very large is suspect.
  ArrowPool pool_{memory_, 0};
  std::unique_ptr<arrow::util::Codec> codec_;
  Physical physical_ = Physical::Boolean;
  std::unique_ptr<parquet::Decoder> decoder_;
  Buffer<char> items_;
  Buffer<char> texts_;
};

}  // namespace

std::unique_ptr<RarePages> rare_parquet_pages() { return std::make_unique<ArrowPages>(); }

}  // namespace sluice
