// Splits a Parquet file level by level and value by value, so that its schema and its values stay exactly as they are.
#include <arrow/ipc/writer.h>
#include <arrow/util/base64.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/schema.h>
#include <parquet/column_reader.h>
#include <parquet/column_writer.h>
#include <parquet/file_reader.h>
#include <parquet/file_writer.h>

#include <algorithm>

#include "base/buffer.h"
#include "formats/arrow_io.h"
#include "formats/entry_points.h"
#include "publish/split.h"

namespace sluice {
namespace {

namespace schema = parquet::schema;

/// The most rows held in memory at once, and so the most in a row group that is written.
constexpr int64_t kStretchRows = 1 << 20;

/// The good rows' writer and the bad rows'. One that gets no rows is null.
using Writers = std::array<parquet::ColumnWriter*, 2>;

class LeafCopier {
 public:
  virtual ~LeafCopier() = default;
  /// Copies the next rows, each to the writer that `bad` picks.
  virtual void copy(std::span<const uint8_t> bad, const Writers& writers) = 0;
};

template <typename DType>
class TypedCopier : public LeafCopier {
 public:
  explicit TypedCopier(std::shared_ptr<parquet::ColumnReader> reader)
      : reader_(std::static_pointer_cast<parquet::TypedColumnReader<DType>>(std::move(reader))),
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
  static constexpr int64_t kLevels = 4096;

  [[nodiscard]] bool starts_row(int64_t level) const { return !repeated_ || repetitions_[level] == 0; }

  bool refill() {
    int64_t values = 0;
    at_ = value_at_ = 0;
    size_ = reader_->ReadBatch(kLevels, definitions_.room(kLevels), repetitions_.room(kLevels), values_.room(kLevels),
                               &values);
    return size_ > 0;
  }

  std::shared_ptr<parquet::TypedColumnReader<DType>> reader_;
  int16_t defined_;
  bool repeated_;
  Buffer<int16_t> definitions_;
  Buffer<int16_t> repetitions_;
  Buffer<typename DType::c_type> values_;
  int64_t size_ = 0;
  int64_t at_ = 0;
  int64_t value_at_ = 0;
};

template <typename... DTypes>
std::unique_ptr<LeafCopier> copier_among(const std::shared_ptr<parquet::ColumnReader>& reader) {
  std::unique_ptr<LeafCopier> copier;
  ((reader->type() == DTypes::type_num && (copier = std::make_unique<TypedCopier<DTypes>>(reader))) || ...);
  return copier;
}

/// Whether a dictionary served for all of the chunk. Where it did not, building one again would be wasted work.
bool kept_dictionary(const parquet::ColumnChunkMetaData& chunk) {
  return chunk.has_dictionary_page() &&
         std::ranges::none_of(chunk.encoding_stats(), [](const parquet::PageEncodingStats& pages) {
           return pages.page_type != parquet::PageType::DICTIONARY_PAGE && pages.encoding == parquet::Encoding::PLAIN;
         });
}

std::shared_ptr<parquet::WriterProperties> properties_like(const parquet::FileMetaData& metadata) {
  parquet::WriterProperties::Builder builder;
  builder.compression(parquet::Compression::SNAPPY)
      ->disable_write_page_index()
      ->set_size_statistics_level(parquet::SizeStatisticsLevel::None);
  for (int leaf = 0; leaf < metadata.num_columns() && metadata.num_row_groups() > 0; ++leaf) {
    const auto chunk = metadata.RowGroup(0)->ColumnChunk(leaf);
    builder.compression(chunk->path_in_schema(), chunk->compression());
    if (!kept_dictionary(*chunk)) builder.disable_dictionary(chunk->path_in_schema());
  }
  return builder.build();
}

std::shared_ptr<schema::GroupNode> root_of(const parquet::FileMetaData& metadata, std::span<const std::string> added) {
  const schema::GroupNode& root = *metadata.schema()->group_node();
  schema::NodeVector fields;
  for (int i = 0; i < root.field_count(); ++i) fields.push_back(root.field(i));
  for (size_t i = 0; i < added.size(); ++i) {
    const bool is_row = i == 1;
    fields.push_back(schema::PrimitiveNode::Make(added[i], parquet::Repetition::REQUIRED,
                                                 is_row ? parquet::LogicalType::None() : parquet::LogicalType::String(),
                                                 is_row ? parquet::Type::INT64 : parquet::Type::BYTE_ARRAY));
  }
  return std::static_pointer_cast<schema::GroupNode>(schema::GroupNode::Make(root.name(), root.repetition(), fields));
}

/// Some types, such as durations and time zones, live only in the Arrow schema that the file carries.
std::shared_ptr<const arrow::KeyValueMetadata> labels_for_bad_rows(const parquet::FileMetaData& metadata,
                                                                   const Split& split) {
  const std::string key = "ARROW:schema";
  const auto& labels = metadata.key_value_metadata();
  if (!labels || !labels->Contains(key)) return nullptr;
  std::shared_ptr<arrow::Schema> stored;
  check(parquet::arrow::FromParquetSchema(metadata.schema(), parquet::ArrowReaderProperties(), labels, &stored));
  const auto bytes = unwrap(arrow::ipc::SerializeSchema(*with_added_columns(*stored, split)));
  return arrow::key_value_metadata({key}, {arrow::util::base64_encode(std::string_view(*bytes))});
}

void write_added_columns(parquet::RowGroupWriter& group, uint64_t first_row, std::span<const uint8_t> bad,
                         const Split& split) {
  const int first = group.num_columns() - static_cast<int>(kAddedColumns.size());
  const auto write_text = [&](int column, std::string_view text) {
    const parquet::ByteArray value(text);
    static_cast<parquet::ByteArrayWriter*>(group.column(column))->WriteBatch(1, nullptr, nullptr, &value);
  };
  for (size_t i = 0; i < bad.size(); ++i) {
    if (bad[i] == 0) continue;
    const auto row = static_cast<int64_t>(first_row + i + 1);
    write_text(first, split.file_name);
    static_cast<parquet::Int64Writer*>(group.column(first + 1))->WriteBatch(1, nullptr, nullptr, &row);
    write_text(first + 2, split.failed_checks(first_row + i));
  }
}

}  // namespace

void split_parquet(const File& file, const Split& split) {
  const std::string context = "cannot copy the rows of " + file.name;
  guarded(context, [&] {
    parquet::ReaderProperties reading;
    reading.enable_buffered_stream();
    reading.set_buffer_size(1 << 18);
    reading.set_page_checksum_verification(true);
    const auto input = parquet::ParquetFileReader::Open(arrow_input(file), reading);
    const auto metadata = input->metadata();
    const int leaves = metadata->num_columns();
    std::array<std::shared_ptr<arrow::io::OutputStream>, 2> streams;
    std::array<std::unique_ptr<parquet::ParquetFileWriter>, 2> outputs;
    for (const int side : {0, 1}) {
      if (side == 0 && split.good == nullptr) continue;
      streams[side] = arrow_output(side == 0 ? *split.good : *split.bad);
      // A schema's nodes belong to one parent, so each writer takes them from its own copy of the footer.
      const auto root = root_of(*parquet::ReadMetaData(arrow_input(file)),
                                std::span(split.added).first(side == 1 ? split.added.size() : 0));
      outputs[side] = parquet::ParquetFileWriter::Open(
          streams[side], root, properties_like(*metadata),
          side == 0 ? metadata->key_value_metadata() : labels_for_bad_rows(*metadata, split));
    }

    Heartbeat heartbeat(split.resources, file.name);
    uint64_t row = 0;
    for (int group = 0; group < metadata->num_row_groups() && split.good != nullptr; ++group) {
      const auto rows = input->RowGroup(group);
      std::vector<std::unique_ptr<LeafCopier>> copiers(leaves);
      for (int leaf = 0; leaf < leaves; ++leaf) {
        copiers[leaf] =
            copier_among<parquet::BooleanType, parquet::Int32Type, parquet::Int64Type, parquet::Int96Type,
                         parquet::FloatType, parquet::DoubleType, parquet::ByteArrayType, parquet::FLBAType>(
                rows->Column(leaf));
      }
      for (int64_t left = rows->metadata()->num_rows(); left > 0; left -= kStretchRows) {
        std::vector<uint8_t> bad(std::min(left, kStretchRows));
        split.mark_bad(row, bad.size(), bad.data());
        std::array<parquet::RowGroupWriter*, 2> groups{};
        for (const int side : {0, 1}) {
          if (outputs[side] && std::ranges::find(bad, side) != bad.end())
            groups[side] = outputs[side]->AppendBufferedRowGroup();
        }
        for_each_index(split.resources, leaves, [&](unsigned, size_t leaf) {
          const auto writer = [&](int side) {
            return groups[side] != nullptr ? groups[side]->column(static_cast<int>(leaf)) : nullptr;
          };
          guarded(context, [&] { copiers[leaf]->copy(bad, {writer(0), writer(1)}); });
        });
        if (groups[1] != nullptr) write_added_columns(*groups[1], row, bad, split);
        heartbeat.beat(row += bad.size());
      }
    }
    for (const int side : {0, 1}) {
      if (!outputs[side]) continue;
      outputs[side]->Close();
      check(streams[side]->Close());
    }
  });
}

}  // namespace sluice
