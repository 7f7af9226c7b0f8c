#include "formats/parquet/plugin/leaf_copier.h"

#include <arrow/array/array_dict.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/util.h>
#include <parquet/column_page.h>

#include <algorithm>

#include "base/buffer.h"
#include "formats/arrow/plugin/arrow_io.h"
#include "formats/parquet/bytes.h"
#include "formats/split.h"

namespace sluice {
namespace {

template <typename DType>
class TypedCopier : public LeafCopier {
 public:
  TypedCopier(const std::shared_ptr<parquet::ColumnReader>& reader, int64_t levels)
      : reader_(std::static_pointer_cast<parquet::TypedColumnReader<DType>>(reader)),
        levels_(levels),
        max_definition_(reader_->descr()->max_definition_level()),
        repeated_(reader_->descr()->max_repetition_level() > 0) {}

  void copy(std::span<const uint8_t> marks, const Writers& writers) override {
    size_t started = 0;
    while (true) {
      if (at_ == size_) refill();
      if (size_ == 0) break;
      // A row's levels may go on from the last refill.
      const size_t row = starts_row(at_) ? started : started - 1;
      if (row >= marks.size()) break;
      const uint8_t mark = marks[row];
      const std::span<const uint8_t> ahead = marks.subspan(started);
      const Run run = repeated_ ? run_of_lists(ahead, mark) : run_of_rows(ahead, mark);
      if (mark != kOtherRow) write(run.levels, mark == kGoodRow ? writers.good : writers.bad);
      pass(run.levels);
      started += run.rows_started;
    }
    if (started != marks.size()) throw parquet::ParquetException("a column has fewer rows than its row group");
  }

 private:
  /// The next levels, as far as they have been read and are of rows with one mark.
  struct Run {
    int64_t levels = 0;
    size_t rows_started = 0;
  };

  [[nodiscard]] bool starts_row(int64_t level) const { return !repeated_ || repetitions_[level] == 0; }

  /// `ahead` has the marks of the rows that have not started.
  [[nodiscard]] Run run_of_rows(std::span<const uint8_t> ahead, uint8_t mark) const {
    const auto in_reach = ahead.first(std::min<size_t>(size_ - at_, ahead.size()));
    const int64_t rows =
        std::ranges::find_if(in_reach, [mark](uint8_t next) { return next != mark; }) - in_reach.begin();
    return {rows, static_cast<size_t>(rows)};
  }

  [[nodiscard]] Run run_of_lists(std::span<const uint8_t> ahead, uint8_t mark) const {
    Run run;
    for (; at_ + run.levels < size_; ++run.levels) {
      if (!starts_row(at_ + run.levels)) continue;
      if (run.rows_started == ahead.size() || ahead[run.rows_started] != mark) break;
      ++run.rows_started;
    }
    return run;
  }

  void write(int64_t levels, parquet::ColumnWriter* writer) {
    const int16_t* definitions = definitions_.data() + at_;
    static_cast<parquet::TypedColumnWriter<DType>*>(writer)->WriteBatch(levels, definitions, repetitions_.data() + at_,
                                                                        values_.data() + value_at_);
  }

  void pass(int64_t levels) {
    const int16_t* definitions = definitions_.data() + at_;
    const bool is_required = max_definition_ == 0;
    value_at_ += is_required ? levels : std::count(definitions, definitions + levels, max_definition_);
    at_ += levels;
  }

  void refill() {
    int64_t values = 0;
    at_ = 0;
    value_at_ = 0;
    size_ = reader_->ReadBatch(levels_, definitions_.room(levels_), repetitions_.room(levels_), values_.room(levels_),
                               &values);
  }

  std::shared_ptr<parquet::TypedColumnReader<DType>> reader_;
  int64_t levels_;
  int16_t max_definition_;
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
