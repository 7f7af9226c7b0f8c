#include "formats/parquet/plugin/leaf_copier.h"

#include <arrow/array/array_dict.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/util.h>
#include <parquet/column_page.h>

#include <algorithm>

#include "base/buffer.h"
#include "formats/arrow/plugin/arrow_io.h"
#include "formats/parquet/bytes.h"

namespace sluice {
namespace {

template <typename DType>
class TypedCopier : public LeafCopier {
 public:
  TypedCopier(const std::shared_ptr<parquet::ColumnReader>& reader, int64_t levels)
      : reader_(std::static_pointer_cast<parquet::TypedColumnReader<DType>>(reader)),
        levels_(levels),
        defined_(reader_->descr()->max_definition_level()),
        repeated_(reader_->descr()->max_repetition_level() > 0) {}

  void copy(std::span<const uint8_t> bad, const Writers& writers) override {
    size_t started = 0;
    while (at_ < size_ || refill()) {
      // One run of levels that go to the same side.
      const int64_t first = at_;
      const size_t row = starts_row(at_) ? started : started - 1;
      if (row >= bad.size()) break;
      const uint8_t side = bad[row];
      if (repeated_) {
        for (; at_ < size_ && (!starts_row(at_) || (started < bad.size() && bad[started] == side)); ++at_)
          started += starts_row(at_) ? 1 : 0;
      } else {
        const auto ahead = bad.subspan(started, std::min<size_t>(size_ - at_, bad.size() - started));
        const int64_t run = std::ranges::find(ahead, side ^ 1) - ahead.begin();
        at_ += run;
        started += run;
      }
      static_cast<parquet::TypedColumnWriter<DType>*>(writers[side])
          ->WriteBatch(at_ - first, definitions_.data() + first, repetitions_.data() + first,
                       values_.data() + value_at_);
      value_at_ +=
          defined_ == 0 ? at_ - first : std::count(definitions_.data() + first, definitions_.data() + at_, defined_);
    }
    if (started != bad.size()) throw parquet::ParquetException("a column has fewer rows than its row group");
  }

 private:
  [[nodiscard]] bool starts_row(int64_t level) const { return !repeated_ || repetitions_[level] == 0; }

  bool refill() {
    int64_t values = 0;
    at_ = value_at_ = 0;
    size_ = reader_->ReadBatch(levels_, definitions_.room(levels_), repetitions_.room(levels_), values_.room(levels_),
                               &values);
    return size_ > 0;
  }

  std::shared_ptr<parquet::TypedColumnReader<DType>> reader_;
  int64_t levels_;
  int16_t defined_;
  bool repeated_;
  Buffer<int16_t> definitions_;
  Buffer<int16_t> repetitions_;
  Buffer<typename DType::c_type> values_;
  int64_t size_ = 0;
  int64_t at_ = 0;
  int64_t value_at_ = 0;
};

}  // namespace

std::unique_ptr<LeafCopier> leaf_copier(const std::shared_ptr<parquet::ColumnReader>& reader, int64_t levels) {
  switch (reader->type()) {
    case parquet::Type::BOOLEAN:
      return std::make_unique<TypedCopier<parquet::BooleanType>>(reader, levels);
    case parquet::Type::INT32:
      return std::make_unique<TypedCopier<parquet::Int32Type>>(reader, levels);
    case parquet::Type::INT64:
      return std::make_unique<TypedCopier<parquet::Int64Type>>(reader, levels);
    case parquet::Type::INT96:
      return std::make_unique<TypedCopier<parquet::Int96Type>>(reader, levels);
    case parquet::Type::FLOAT:
      return std::make_unique<TypedCopier<parquet::FloatType>>(reader, levels);
    case parquet::Type::DOUBLE:
      return std::make_unique<TypedCopier<parquet::DoubleType>>(reader, levels);
    case parquet::Type::BYTE_ARRAY:
      return std::make_unique<TypedCopier<parquet::ByteArrayType>>(reader, levels);
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
      return std::make_unique<TypedCopier<parquet::FLBAType>>(reader, levels);
    default:
      fail_damaged("a column has an unknown type");
  }
}

std::shared_ptr<arrow::Array> read_categories(parquet::PageReader& pages, arrow::MemoryPool& pool) {
  const auto page = pages.NextPage();
  if (!page || page->type() != parquet::PageType::DICTIONARY_PAGE) return nullptr;
  std::string_view bytes(reinterpret_cast<const char*>(page->data()), page->size());
  arrow::BinaryBuilder texts(&pool);
  for (int32_t left = static_cast<const parquet::DictionaryPage&>(*page).num_values(); left > 0; --left)
    check(texts.Append(take_sized(bytes)));
  return unwrap(texts.Finish());
}

void write_categories(const std::shared_ptr<arrow::Array>& categories, parquet::ColumnWriter& writer) {
  // A writer takes a whole dictionary only from an array, which here has no rows.
  const auto no_rows =
      unwrap(arrow::DictionaryArray::FromArrays(unwrap(arrow::MakeEmptyArray(arrow::int32())), categories));
  parquet::ArrowWriteContext context(arrow::system_memory_pool(), parquet::default_arrow_writer_properties().get());
  const int16_t no_levels = 0;
  check(writer.WriteArrow(&no_levels, &no_levels, 0, *no_rows, &context, false));
}

}  // namespace sluice
