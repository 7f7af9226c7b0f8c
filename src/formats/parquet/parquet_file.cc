#include "formats/parquet/parquet_file.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "formats/formats.h"
#include "formats/parquet/damage.h"
#include "formats/parquet/verify.h"

namespace sluice {
namespace {

/// Whether a page cursor gives the values that the general reader would, for a column to which that gives this type.
bool page_cursor_reads(const Leaf& leaf, const Type& type) {
  const Type stored = type.kind == Kind::Duration ? Type{Kind::Integer} : type;
  return !leaf.repeated && leaf.type == stored;
}

}  // namespace

ParquetFile::ParquetFile(std::shared_ptr<const File> file)
    : file_(std::move(file)),
      context_(damage_context(*file_)),
      footer_(guarded(context_, [&] { return Footer(*file_); })) {
  if (footer_.leaves_are_columns) {
    take_columns_from_leaves();
  } else {
    guarded(context_, [&] { take_columns_from_general_reader(); });
  }
}

void ParquetFile::take_columns_from_leaves() {
  for (const Leaf& leaf : footer_.leaves) {
    own_leaves_.emplace_back(columns_.size());
    columns_.push_back({.name = leaf.name, .type = *leaf.type, .seen = Kind::Any});
  }
}

void ParquetFile::take_columns_from_general_reader() {
  const GeneralReader& general = general_reader();
  columns_ = general.columns;
  for (size_t column = 0; column < columns_.size(); ++column) {
    const std::optional<size_t> leaf = general.leaves[column];
    const bool is_own = leaf && page_cursor_reads(footer_.leaves.at(*leaf), columns_[column].type);
    own_leaves_.push_back(is_own ? leaf : std::nullopt);
  }
}

const GeneralReader& ParquetFile::general_reader() const {
  const std::scoped_lock lock(mutex_);
  if (general_reader_) return *general_reader_;
  auto reader = formats().general_parquet_reader(*file_);
  const bool types_agree =
      !footer_.leaves_are_columns || std::ranges::equal(reader->columns, columns_, {}, &Column::type, &Column::type);
  if (reader->leaf_count != footer_.leaves.size() || !types_agree) fail_damaged("its two schemas disagree");
  general_reader_ = std::move(reader);
  return *general_reader_;
}

}  // namespace sluice
