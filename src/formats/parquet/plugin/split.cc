// Splits a Parquet file so that its schema and its values stay exactly as they are.
#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/schema.h>
#include <parquet/file_reader.h>

#include <algorithm>

#include "base/memory.h"
#include "formats/arrow/plugin/arrow_io.h"
#include "formats/arrow/plugin/arrow_pool.h"
#include "formats/parquet/pages.h"
#include "formats/parquet/plugin/leaf_copier.h"
#include "formats/parquet/plugin/split_output.h"
#include "formats/parquet/verify.h"
#include "formats/plugin/entry_points.h"

namespace sluice {
namespace {

constexpr uint64_t kMostRowsInGroup = 1 << 20;
constexpr uint64_t kMostBytesInGroup = uint64_t{1} << 30;
/// A writer holds about a kilobyte for each chunk until the end. Past this many, small row groups are joined.
constexpr uint64_t kMostChunks = 30'000;
/// What a column's two writers hold before they have any rows.
constexpr uint64_t kBytesOfAWriter = 64 << 10;

/// Whether a dictionary served for all of the chunk. Where it did not, building one again would be wasted work.
bool kept_dictionary(const parquet::ColumnChunkMetaData& chunk) {
  return chunk.has_dictionary_page() &&
         std::ranges::none_of(chunk.encoding_stats(), [](const parquet::PageEncodingStats& pages) {
           return pages.page_type != parquet::PageType::DICTIONARY_PAGE && pages.encoding == parquet::Encoding::PLAIN;
         });
}

void mark_categoricals(const parquet::arrow::SchemaField& field, std::vector<bool>& by_leaf) {
  if (field.is_leaf()) by_leaf[field.column_index] = field.field->type()->id() == arrow::Type::DICTIONARY;
  for (const auto& child : field.children) mark_categoricals(child, by_leaf);
}

/// The footer is parsed anew, since the nodes are going to have another parent.
parquet::schema::NodePtr root_of(const File& file) {
  return parquet::ReadMetaData(arrow_input(file))->schema()->schema_root();
}

class Splitter {
 public:
  Splitter(const File& file, const Split& split, const std::string& context)
      : file_(file), split_(split), context_(context) {}

  void run() {
    const parquet::schema::NodePtr good_root = root_of(file_);
    const parquet::schema::NodePtr bad_root = root_of(file_);
    open_input();
    bad_.emplace(kBadRow, static_cast<const parquet::schema::GroupNode&>(*bad_root), *model_, split_);
    if (split_.good != nullptr) {
      good_.emplace(kGoodRow, static_cast<const parquet::schema::GroupNode&>(*good_root), *model_, split_);
      copy_groups();
      good_->close();
    }
    bad_->close();
  }

 private:
  void open_input() {
    parquet::ReaderProperties reading(&reading_pool_);
    reading.enable_buffered_stream();
    reading.set_buffer_size(std::clamp<int64_t>(leaf_share() / 8, 4 << 10, 256 << 10));
    reading.set_page_checksum_verification(true);
    input_ = parquet::ParquetFileReader::Open(arrow_input(file_, &reading_pool_), reading);
    const parquet::FileMetaData& metadata = *input_->metadata();
    if (std::cmp_not_equal(metadata.num_columns(), leaves_))
      throw parquet::ParquetException("its two schemas disagree");
    model_.emplace(metadata);
    if (const auto& labels = metadata.key_value_metadata()) read_labels(labels);
    model_->properties = properties_like(metadata);
  }

  void read_labels(const std::shared_ptr<const arrow::KeyValueMetadata>& labels) {
    const parquet::SchemaDescriptor* stored = model_->metadata.schema();
    const bool carries_schema = labels->Contains(kArrowSchemaLabel);
    if (!carries_schema && !labels->Contains("pandas")) return;
    const parquet::ArrowReaderProperties usual;
    std::shared_ptr<arrow::Schema> schema;
    check(parquet::arrow::FromParquetSchema(stored, usual, labels, &schema));
    if (carries_schema) model_->schema = schema;
    model_->index = RangeIndex::of(*schema);
    if (model_->index && model_->index->rows != footer_.rows()) model_->index.reset();
    if (model_->index && split_.on_index) split_.on_index(model_->index->column);
    parquet::arrow::SchemaManifest manifest;
    check(parquet::arrow::SchemaManifest::Make(stored, labels, usual, &manifest));
    for (const auto& field : manifest.schema_fields) mark_categoricals(field, categorical_);
  }

  std::shared_ptr<parquet::WriterProperties> properties_like(const parquet::FileMetaData& metadata) {
    parquet::WriterProperties::Builder builder;
    builder.memory_pool(&writing_pool_)
        ->compression(parquet::Compression::SNAPPY)
        ->data_pagesize(std::clamp<int64_t>(leaf_share() / 16, 8 << 10, parquet::kDefaultDataPageSize))
        ->disable_write_page_index()
        ->set_size_statistics_level(parquet::SizeStatisticsLevel::None);
    if (has_checksums(*bytes_, footer_)) builder.enable_page_checksum();
    for (int leaf = 0; leaf < metadata.num_columns() && metadata.num_row_groups() > 0; ++leaf) {
      const auto chunk = metadata.RowGroup(0)->ColumnChunk(leaf);
      builder.compression(chunk->path_in_schema(), chunk->compression());
      const bool wants_dictionary = categorical_[leaf] || (kept_dictionary(*chunk) && !seldom_repeats(leaf));
      if (!wants_dictionary) builder.disable_dictionary(chunk->path_in_schema());
    }
    return builder.build();
  }

  /// Whether the first chunk's dictionary has an entry for most of its values. A new one would only take memory.
  [[nodiscard]] bool seldom_repeats(size_t leaf) const {
    constexpr uint64_t kValuesToJudgeBy = 10'000;
    const ColumnChunk& chunk = footer_.groups[0][leaf];
    if (chunk.num_values < kValuesToJudgeBy) return false;
    uint64_t entries = 0;
    each_header(*bytes_, footer_, chunk, [&](const PageHeader& page) {
      if (page.is_dictionary()) entries = page.num_values;
      return false;
    });
    return entries > chunk.num_values / 4 * 3;
  }

  /// The memory that there is for reading one leaf.
  [[nodiscard]] int64_t leaf_share() const {
    return static_cast<int64_t>(reader_budget(split_.resources) / std::max<size_t>(leaves_, 1));
  }

  void copy_groups() {
    const bool keeps_groups = footer_.groups.size() * leaves_ <= kMostChunks;
    for (size_t group = 0; group < footer_.groups.size(); ++group) {
      if (footer_.rows_in(group) > 0 && split_.bad_rows.takes_any(footer_.starts[group], footer_.rows_in(group)))
        copy_group(group);
      if (keeps_groups) close_groups();
    }
  }

  void start_reading(size_t group, parquet::RowGroupReader& rows) {
    for (size_t leaf = 0; leaf < leaves_; ++leaf) {
      require_known_levels(*bytes_, footer_, group, leaf);
      const int column = static_cast<int>(leaf);
      copiers_[leaf] = leaf_copier(rows.Column(column), std::clamp<int64_t>(leaf_share() / 128, 64, 4096));
      const bool has_categories = categorical_[leaf] && footer_.leaves[leaf].physical == PhysicalType::ByteArray;
      if (has_categories) categories_[leaf] = read_categories(*rows.GetColumnPageReader(column), reading_pool_);
    }
  }

  /// Roughly what the writers would hold of a whole row group.
  [[nodiscard]] uint64_t bytes_to_write(size_t group) const {
    // A writer holds an index or a level for each value, however small the page was.
    constexpr uint64_t kBytesPerValue = 4;
    uint64_t bytes = 0;
    for (const ColumnChunk& chunk : footer_.groups[group])
      bytes += chunk.total_uncompressed_size + chunk.num_values * kBytesPerValue;
    return bytes;
  }

  void copy_group(size_t group) {
    const uint64_t end = footer_.starts[group + 1];
    const auto rows = input_->RowGroup(static_cast<int>(group));
    start_reading(group, *rows);
    const uint64_t bytes = bytes_to_write(group);
    const uint64_t row_bytes = bytes / footer_.rows_in(group) + 1;
    const uint64_t step = std::clamp<uint64_t>(group_bytes_ / 4 / row_bytes, 1, kMostRowsInGroup);
    for (uint64_t row = footer_.starts[group]; row < end;) {
      const uint64_t count = std::min({step, end - row, kMostRowsInGroup - rows_in_groups_});
      // Many threads fill spilled pages faster than those can be shed. A group's first rows load its first pages.
      const bool may_start_spilling = row == footer_.starts[group] && bytes > reader_budget(split_.resources);
      const bool alone = may_start_spilling || reading_.is_spilling();
      copy_rows(row, count, count * row_bytes, alone ? 1 : split_.resources.threads);
      row += count;
      rows_in_groups_ += count;
      const bool full =
          writing_.allocated() > group_bytes_ + leaves_ * kBytesOfAWriter || rows_in_groups_ == kMostRowsInGroup;
      if (full) close_groups();
      heartbeat_.beat(row);
    }
  }

  void copy_rows(uint64_t first, size_t count, uint64_t bytes, unsigned most_threads) {
    std::vector<uint8_t> marks(count);
    split_.bad_rows.mark(first, count, marks.data());
    open_group_if_needed(*good_, marks);
    open_group_if_needed(*bad_, marks);
    constexpr uint64_t kBytesWorthAThread = 64 << 10;
    constexpr uint64_t kBytesKeptByAThread = 16 << 20;
    Resources resources = split_.resources;
    resources.threads = threads_within(bytes, kBytesWorthAThread, most_threads);
    resources.threads = threads_within(reader_budget(resources), kBytesKeptByAThread, resources.threads);
    for_each_index(resources, leaves_, [&](unsigned, size_t leaf) {
      arrow_guarded(context_, [&] { copiers_[leaf]->copy(marks, {good_->column(leaf), bad_->column(leaf)}); });
    });
    good_->write_own_columns(first, marks);
    bad_->write_own_columns(first, marks);
  }

  void open_group_if_needed(SplitOutput& output, std::span<const uint8_t> marks) {
    if (output.has_open_group() || !output.takes_any_of(marks)) return;
    output.open_group();
    for (size_t leaf = 0; leaf < leaves_; ++leaf) {
      if (categories_[leaf]) write_categories(categories_[leaf], *output.column(leaf));
    }
  }

  void close_groups() {
    good_->close_group();
    bad_->close_group();
    rows_in_groups_ = 0;
  }

  const File& file_;
  const Split& split_;
  const std::string& context_;
  const Footer footer_{file_};
  const std::unique_ptr<Bytes> bytes_ = file_.open();
  const size_t leaves_ = footer_.leaves.size();
  /// What the writers may hold before their row groups end.
  const uint64_t group_bytes_ = std::min(writer_budget(split_.resources) * 3 / 4, kMostBytesInGroup);
  Heartbeat heartbeat_{split_.resources, file_.name};

  SpillPool reading_{reader_budget(split_.resources) / 2};
  SpillPool writing_{2 * writer_budget(split_.resources)};
  ArrowPool reading_pool_{reading_, file_.size};
  ArrowPool writing_pool_{writing_, file_.size};

  std::unique_ptr<parquet::ParquetFileReader> input_;
  std::optional<SplitModel> model_;
  std::optional<SplitOutput> good_;
  std::optional<SplitOutput> bad_;
  uint64_t rows_in_groups_ = 0;
  // By leaf.
  std::vector<bool> categorical_ = std::vector<bool>(leaves_);
  std::vector<std::shared_ptr<arrow::Array>> categories_{leaves_};
  std::vector<std::unique_ptr<LeafCopier>> copiers_{leaves_};
};

}  // namespace

void split_parquet(const File& file, const Split& split) {
  const std::string context = "cannot copy the rows of " + file.name;
  arrow_guarded(context, [&] { Splitter(file, split, context).run(); });
  return_freed_memory(split.resources);
}

}  // namespace sluice
