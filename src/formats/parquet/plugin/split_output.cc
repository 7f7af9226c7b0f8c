#include "formats/parquet/plugin/split_output.h"

#include <arrow/buffer.h>
#include <arrow/ipc/writer.h>
#include <arrow/type.h>
#include <arrow/util/base64.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/column_writer.h>

#include <algorithm>

#include "base/assert.h"
#include "formats/arrow/plugin/arrow_io.h"

namespace sluice {
namespace {

namespace schema = parquet::schema;

/// Whether a label stays true of rows that have gained columns. One that lists the columns would hide those.
bool suits_bad_rows(const std::string& key) {
  const bool sparks = key.starts_with("org.apache.spark.") && !key.ends_with(".row.metadata");
  return sparks || key == "pandas" || key == "PANDAS_ATTRS";
}

schema::NodePtr text_node(const std::string& name) {
  return schema::PrimitiveNode::Make(name, parquet::Repetition::REQUIRED, parquet::LogicalType::String(),
                                     parquet::Type::BYTE_ARRAY);
}

schema::NodePtr number_node(const std::string& name, parquet::Repetition::type repetition) {
  return schema::PrimitiveNode::Make(name, repetition, parquet::LogicalType::None(), parquet::Type::INT64);
}

void write_text(parquet::ColumnWriter& writer, std::string_view text) {
  const parquet::ByteArray value(text);
  static_cast<parquet::ByteArrayWriter&>(writer).WriteBatch(1, nullptr, nullptr, &value);
}

void write_number(parquet::ColumnWriter& writer, int64_t number) {
  const int16_t defined = writer.descr()->max_definition_level();
  static_cast<parquet::Int64Writer&>(writer).WriteBatch(1, &defined, nullptr, &number);
}

}  // namespace

SplitOutput::SplitOutput(uint8_t mark, const schema::GroupNode& root, const SplitModel& model, const Split& split)
    : mark_(mark),
      model_(model),
      split_(split),
      stream_(arrow_output(mark == kGoodRow ? *split.good : split.bad)),
      writer_(parquet::ParquetFileWriter::Open(stream_, extend(root), model.properties, labels())) {}

std::shared_ptr<schema::GroupNode> SplitOutput::extend(const schema::GroupNode& root) const {
  schema::NodeVector fields;
  for (int i = 0; i < root.field_count(); ++i) fields.push_back(root.field(i));
  if (model_.index) fields.push_back(number_node(model_.index->column, parquet::Repetition::OPTIONAL));
  if (mark_ == kBadRow) {
    const auto& [file, row, checks] = split_.bad_rows.added();
    fields.insert(fields.end(), {text_node(file), number_node(row, parquet::Repetition::REQUIRED), text_node(checks)});
  }
  return std::static_pointer_cast<schema::GroupNode>(schema::GroupNode::Make(root.name(), root.repetition(), fields));
}

std::shared_ptr<const arrow::KeyValueMetadata> SplitOutput::labels() const {
  auto given = model_.metadata.key_value_metadata();
  if (!given || (mark_ == kGoodRow && !model_.index)) return given;
  if (model_.index) given = model_.index->relabel(*given);
  const auto labels = std::make_shared<arrow::KeyValueMetadata>();
  for (int64_t i = 0; i < given->size(); ++i) {
    if (mark_ == kGoodRow || suits_bad_rows(given->key(i))) labels->Append(given->key(i), given->value(i));
  }
  if (!model_.schema) return labels;
  auto schema = model_.index ? model_.index->added_to(*model_.schema) : model_.schema;
  if (mark_ == kBadRow) schema = with_added_columns(*schema, split_.bad_rows.added());
  const auto bytes = unwrap(arrow::ipc::SerializeSchema(*schema));
  check(labels->Set(kArrowSchemaLabel, arrow::util::base64_encode(std::string_view(*bytes))));
  return labels;
}

bool SplitOutput::takes_any_of(std::span<const uint8_t> marks) const {
  return std::ranges::find(marks, mark_) != marks.end();
}

void SplitOutput::open_group() {
  SLUICE_ASSERT(!has_open_group());
  group_ = writer_->AppendBufferedRowGroup();
}

parquet::ColumnWriter* SplitOutput::column(size_t leaf) const {
  return group_ != nullptr ? group_->column(static_cast<int>(leaf)) : nullptr;
}

void SplitOutput::write_own_columns(uint64_t first_row, std::span<const uint8_t> marks) const {
  if (mark_ == kGoodRow && !model_.index) return;
  const size_t leaves = model_.metadata.num_columns();
  const size_t added = leaves + (model_.index ? 1 : 0);
  for (size_t i = 0; i < marks.size(); ++i) {
    if (marks[i] != mark_) continue;
    const uint64_t row = first_row + i;
    if (model_.index) write_number(*column(leaves), model_.index->label_of(row));
    if (mark_ == kGoodRow) continue;
    write_text(*column(added), split_.bad_rows.file_name());
    write_number(*column(added + 1), BadRows::row_number(row));
    write_text(*column(added + 2), split_.bad_rows.failed_checks(row));
  }
}

void SplitOutput::close_group() {
  if (group_ != nullptr) group_->Close();
  group_ = nullptr;
}

void SplitOutput::close() {
  writer_->Close();
  check(stream_->Close());
}

}  // namespace sluice
