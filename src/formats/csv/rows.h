// Which records of a block of CSV are rows, and which of those are malformed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "formats/csv/header.h"
#include "formats/csv/misreadings.h"
#include "formats/csv/scanner.h"

namespace sluice {

/// What a scan's notes count.
struct CsvOddities {
  uint64_t empty_rows = 0;
  uint64_t repeated_headers = 0;
  uint64_t doubtful_quotes = 0;
};

class CsvRows {
 public:
  /// Both must outlive it.
  CsvRows(const CsvLayout& layout, const CsvIndex& index);

  /// Call it whenever the index has been made anew, of this text.
  void find(const char* text);

  [[nodiscard]] size_t size() const { return rows_; }
  /// For each row, the position of its first field in the index.
  [[nodiscard]] const uint32_t* first_fields() const { return first_fields_.data(); }
  /// 1 for each row that is malformed, or null if none is.
  [[nodiscard]] const uint8_t* malformed() const { return any_malformed_ ? malformed_.data() : nullptr; }
  [[nodiscard]] bool is_malformed(size_t row) const { return any_malformed_ && malformed_[row] != 0; }
  [[nodiscard]] const CsvOddities& oddities() const { return oddities_; }

  /// With its line end.
  [[nodiscard]] std::string_view text_of(size_t row) const {
    const size_t first = first_fields_[row];
    const size_t end = even_ ? first + width_ : record_end(first);
    return {text_ + index_.start_of(first), text_ + index_.start_of(end)};
  }

 private:
  /// The first field of the record after the one that starts with field `first`.
  [[nodiscard]] size_t record_end(size_t first) const {
    size_t last = first;
    while (text_[index_.end_of(last)] == layout_.dialect.delimiter) ++last;
    return last + 1;
  }

  /// Whether fields [first, end) hold nothing but separators and spaces.
  [[nodiscard]] bool is_blank(size_t first, size_t end) const;
  [[nodiscard]] bool has_its_fields(size_t first, size_t end) const;
  [[nodiscard]] bool repeats_header(size_t row) const;

  /// For the usual block, in which every record has all its fields and none is blank. False if this is not one.
  bool find_even_rows();
  void find_any_rows();
  void mark_misreadings();
  void mark_malformed(size_t row);

  const CsvLayout& layout_;
  const CsvIndex& index_;
  size_t width_;
  /// The first fields of records that could be blank, or the header again, by their last byte.
  FieldShapes odd_starts_;

  const char* text_ = nullptr;
  size_t rows_ = 0;
  Buffer<uint32_t> first_fields_;
  Buffer<uint8_t> malformed_;
  bool any_malformed_ = false;
  /// Whether find_even_rows() found them.
  bool even_ = false;
  bool may_hold_header_ = false;
  CsvOddities oddities_;
};

}  // namespace sluice
