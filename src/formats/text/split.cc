#include "formats/text/split.h"

#include <algorithm>
#include <utility>

#include "base/assert.h"
#include "base/text.h"
#include "store/encoding.h"

namespace sluice {
namespace {

const TextSource& text_source_of(const Table::Part& part) {
  SLUICE_ASSERT(is_plain_text(part.format));
  return static_cast<const TextSource&>(part.whole());
}

bool may_name_an_added_column(std::string_view json) {
  constexpr std::string_view kEscapedUnderscore = "\\u005f";
  const std::string lowered = lower(json);
  return std::ranges::any_of(std::array{kFileColumn, kRowColumn, kFailedChecksColumn, kEscapedUnderscore},
                             [&](std::string_view sign) { return lowered.find(sign) != std::string::npos; });
}

}  // namespace

bool is_blank_without_rows(const Table::Part& part, const ReadOptions& options) {
  if (!is_plain_text(part.format)) return false;
  if (part.format != FileFormat::Json) return !options.has_header;
  const bool is_array = !text_source_of(part).framing({}).end.empty();
  return !is_array;
}

TextSplitter::TextSplitter(const Table::Part& part, const std::string& encoding, const BadRows& bad_rows,
                           TextOutput good, TextOutput bad, const Resources& resources)
    : part_(part),
      source_(text_source_of(part)),
      encoding_(encoding),
      bad_rows_(bad_rows),
      resources_(resources),
      added_{bad_rows.added().file, bad_rows.added().row, bad_rows.added().failed_checks},
      good_output_(std::move(good)),
      bad_output_(std::move(bad)) {
  if (good_output_.is_wanted_without_rows) good_ = open(good_output_, {});
  if (bad_output_.is_wanted_without_rows) bad_ = open(bad_output_, added_);
}

RecordSink TextSplitter::open(const TextOutput& output, std::span<const std::string_view> added) const {
  SLUICE_ASSERT(output.open != nullptr);
  TextSource::Framing framing = source_.framing(added);
  const ExactEncoding exact = ExactEncoding::of(*part_.file, encoding_, resources_);
  framing.start.insert(0, exact.mark);
  return {text_sink(output.open(), output.compression, exact.name), std::move(framing)};
}

void TextSplitter::add(const Batch& batch) {
  uint8_t* marks = marks_.room(batch.size);
  bad_rows_.mark(batch.first_row, batch.size, marks);
  for (size_t i = 0; i < batch.size; ++i) {
    if (marks[i] == kBadRow) {
      add_bad_row(batch, i);
      continue;
    }
    if (!good_) good_ = open(good_output_, {});
    good_->add(batch.raw[i]);
  }
  if (good_) good_->flush();
}

void TextSplitter::add_bad_row(const Batch& batch, size_t position) {
  const uint64_t row = batch.first_row + position;
  const std::string_view record = batch.raw[position];
  if (part_.format == FileFormat::Json && may_name_an_added_column(record)) may_clash_.push_back(row);
  const std::string checks = bad_rows_.failed_checks(row);
  const std::array values = {Value::of(Kind::Text, bad_rows_.file_name()), Value::integer(BadRows::row_number(row)),
                             Value::of(Kind::Text, checks)};
  const bool is_malformed = batch.malformed != nullptr && batch.malformed[position] != 0;
  extended_.clear();
  source_.extend(extended_, record, is_malformed, added_, values);
  if (!bad_) bad_ = open(bad_output_, added_);
  bad_->add(extended_);
  bad_->flush();
}

void TextSplitter::finish() {
  if (good_) good_->finish();
  if (bad_) bad_->finish();
}

}  // namespace sluice
