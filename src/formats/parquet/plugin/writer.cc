// Writes a new Parquet file from Values.
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_decimal.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/array/builder_time.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/util/decimal.h>
#include <parquet/arrow/writer.h>

#include <algorithm>

#include "base/assert.h"
#include "base/text.h"
#include "formats/arrow/plugin/arrow_io.h"
#include "formats/plugin/entry_points.h"
#include "formats/row_writer.h"

namespace sluice {
namespace {

constexpr char kContext[] = "cannot write Parquet";

arrow::TimeUnit::type time_unit(int fraction_digits) {
  if (fraction_digits < 3) return arrow::TimeUnit::SECOND;
  if (fraction_digits < 6) return arrow::TimeUnit::MILLI;
  if (fraction_digits < 9) return arrow::TimeUnit::MICRO;
  return arrow::TimeUnit::NANO;
}

/// What has no type of its own here is written as text.
std::shared_ptr<arrow::DataType> arrow_type(const Type& type) {
  switch (type.kind) {
    case Kind::Boolean:
      return arrow::boolean();
    case Kind::Integer:
      return type.huge ? arrow::uint64() : arrow::int64();
    case Kind::Decimal:
      return type.scale >= 0 && type.scale <= 18 ? arrow::decimal128(kMaxDigits, type.scale) : arrow::utf8();
    case Kind::Float:
      return type.single ? arrow::float32() : arrow::float64();
    case Kind::Date:
      return arrow::date32();
    case Kind::Timestamp:
      return arrow::timestamp(time_unit(type.scale), type.local ? "" : "UTC");
    case Kind::Binary:
      return arrow::binary();
    case Kind::Missing:
    case Kind::Unreadable:
    case Kind::Time:
    case Kind::Duration:
    case Kind::Text:
    case Kind::Cell:
    case Kind::Nested:
    case Kind::Any:
      return arrow::utf8();
  }
  unreachable();
}

arrow::Status append(arrow::ArrayBuilder& builder, arrow::Type::type built, const Type& type, const Value& value) {
  if (!value.present()) return builder.AppendNull();
  switch (built) {
    case arrow::Type::BOOL:
      return static_cast<arrow::BooleanBuilder&>(builder).Append(value.exact != 0);
    case arrow::Type::INT64:
      return static_cast<arrow::Int64Builder&>(builder).Append(static_cast<int64_t>(value.exact));
    case arrow::Type::UINT64:
      return static_cast<arrow::UInt64Builder&>(builder).Append(static_cast<uint64_t>(value.exact));
    case arrow::Type::DECIMAL128: {
      const arrow::Decimal128 digits(static_cast<int64_t>(value.exact >> 64), static_cast<uint64_t>(value.exact));
      ARROW_ASSIGN_OR_RAISE(const auto scaled, digits.Rescale(value.scale, type.scale));
      return static_cast<arrow::Decimal128Builder&>(builder).Append(scaled);
    }
    case arrow::Type::FLOAT:
      return static_cast<arrow::FloatBuilder&>(builder).Append(static_cast<float>(value.real));
    case arrow::Type::DOUBLE:
      return static_cast<arrow::DoubleBuilder&>(builder).Append(value.real);
    case arrow::Type::DATE32:
      return static_cast<arrow::Date32Builder&>(builder).Append(static_cast<int32_t>(value.exact / kNanosPerDay));
    case arrow::Type::TIMESTAMP:
      return static_cast<arrow::TimestampBuilder&>(builder).Append(
          static_cast<int64_t>(value.exact / nanos_per_tick(type)));
    default:
      if (type.kind == Kind::Binary || is_sound_text(value))
        return static_cast<arrow::BinaryBuilder&>(builder).Append(value.text());
      return static_cast<arrow::BinaryBuilder&>(builder).Append(to_cell(value).text);
  }
}

/// Rows are encoded as Arrow's IPC messages.
class ParquetWriter : public RowWriter {
 public:
  ParquetWriter(OutputStream& out, const std::vector<Column>& columns) : columns_(columns), stream_(arrow_output(out)) {
    arrow::FieldVector fields;
    for (const Column& column : columns_) fields.push_back(arrow::field(column.name, arrow_type(column.type)));
    schema_ = arrow::schema(fields);
    // Building a dictionary takes many times its size, in every column at once.
    const int64_t dictionary_bytes = std::clamp<int64_t>((2 << 20) / std::ssize(columns_), 256, 1 << 15);
    // A report is read whole, so it goes without the statistics that would let a reader skip.
    const auto properties = parquet::WriterProperties::Builder()
                                .compression(parquet::Compression::SNAPPY)
                                ->memory_pool(arrow::system_memory_pool())
                                ->max_row_group_length(1 << 18)
                                ->dictionary_pagesize_limit(dictionary_bytes)
                                ->disable_statistics()
                                ->disable_write_page_index()
                                ->set_size_statistics_level(parquet::SizeStatisticsLevel::None)
                                ->build();
    writer_ = unwrap(parquet::arrow::FileWriter::Open(*schema_, arrow::system_memory_pool(), stream_, properties));
  }

  [[nodiscard]] std::string encode(std::span<const Vector> columns, std::span<const uint32_t> rows) const override {
    return arrow_guarded(kContext, [&] {
      arrow::ArrayVector arrays;
      for (size_t i = 0; i < columns.size(); ++i) {
        const auto& type = schema_->field(static_cast<int>(i))->type();
        const auto builder = unwrap(arrow::MakeBuilder(type, arrow::system_memory_pool()));
        check(builder->Reserve(std::ssize(rows)));
        for (const uint32_t row : rows) {
          const arrow::Status status = append(*builder, type->id(), columns_[i].type, columns[i].at(row));
          if (!status.ok()) check(status);
        }
        arrays.push_back(unwrap(builder->Finish()));
      }
      const auto batch = arrow::RecordBatch::Make(schema_, std::ssize(rows), arrays);
      auto options = arrow::ipc::IpcWriteOptions::Defaults();
      options.memory_pool = arrow::system_memory_pool();
      return unwrap(arrow::ipc::SerializeRecordBatch(*batch, options))->ToString();
    });
  }

  void write(std::string_view encoded) override {
    arrow_guarded(kContext, [&] {
      // A row group stays in memory until it ends, and each one costs the footer a kilobyte for every column.
      if (in_group_ > std::clamp<size_t>(columns_.size() << 15, 16 << 20, 48 << 20)) {
        check(writer_->NewBufferedRowGroup());
        in_group_ = 0;
      }
      in_group_ += encoded.size();
      arrow::io::BufferReader message(std::make_shared<arrow::Buffer>(encoded));
      check(writer_->WriteRecordBatch(*unwrap(arrow::ipc::ReadRecordBatch(schema_, nullptr, {}, &message))));
    });
  }

  void finish() override {
    arrow_guarded(kContext, [&] {
      check(writer_->Close());
      check(stream_->Close());
    });
  }

 private:
  const std::vector<Column>& columns_;
  std::shared_ptr<arrow::io::OutputStream> stream_;
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  size_t in_group_ = 0;
};

}  // namespace

std::unique_ptr<RowWriter> parquet_writer(OutputStream& out, const std::vector<Column>& columns) {
  return arrow_guarded(kContext, [&] { return std::make_unique<ParquetWriter>(out, columns); });
}

}  // namespace sluice
