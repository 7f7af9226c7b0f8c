#include "formats/split.h"

#include "base/assert.h"
#include "formats/formats.h"
#include "formats/parquet/verify.h"

namespace sluice {

AddedNames AddedNames::beside(const std::vector<std::string>& own) {
  return {added_column_name(kFileColumn, own), added_column_name(kRowColumn, own),
          added_column_name(kFailedChecksColumn, own)};
}

void BadRows::mark(uint64_t first, size_t count, uint8_t* marks) const {
  set_aside_.rows().mark(row_id(part_, first), count, marks);
  if (excerpt_ == nullptr) return;
  std::vector<uint8_t> in_excerpt(count);
  excerpt_->rows.mark(first, count, in_excerpt.data());
  for (size_t row = 0; row < count; ++row) {
    if (in_excerpt[row] == 0) marks[row] = kOtherRow;
  }
}

bool BadRows::takes_any(uint64_t first, uint64_t count) const {
  return excerpt_ == nullptr || RowSet::Cursor(excerpt_->rows, first).row() < first + count;
}

void split_columnar(const Table::Part& part, const Split& split) {
  if (part.format == FileFormat::Parquet) {
    formats().split_parquet(*part.file, split);
  } else {
    SLUICE_ASSERT(part.format == FileFormat::Arrow);
    formats().split_arrow(*part.file, split);
  }
}

std::string index_stored_by_split(const Table::Part& part, const Resources& resources) {
  if (!is_columnar(part.format)) return "";
  const FailedRows none;
  const BadRows no_bad_rows(none, 0, "", {});
  Nowhere nowhere;
  std::string column;
  const auto note_column = [&](const std::string& name) { column = name; };
  split_columnar(part, {.bad = nowhere, .bad_rows = no_bad_rows, .resources = resources, .on_index = note_column});
  return column;
}

void require_sound_as_stored(const Table::Part& part, const Resources& resources) {
  if (part.format == FileFormat::Parquet) require_sound_pages(*part.file, resources);
}

}  // namespace sluice
