#include "formats/csv/rows.h"

#include <algorithm>

#include "base/text.h"

namespace sluice {

CsvRows::CsvRows(const CsvLayout& layout, const CsvIndex& index)
    : layout_(layout), index_(index), width_(layout.names.size()), odd_starts_(layout.header.endings()) {
  odd_starts_.add_every_size(layout.dialect.delimiter);
  for (char space = 0; space <= ' '; ++space) odd_starts_.add_every_size(space);
}

void CsvRows::find(const char* text) {
  text_ = text;
  any_malformed_ = false;
  oddities_ = {};
  even_ = find_even_rows();
  if (!even_) find_any_rows();
  mark_misreadings();
}

inline bool CsvRows::is_blank(size_t first, size_t end) const {
  return std::all_of(text_ + index_.start_of(first), text_ + index_.end_of(end - 1),
                     [this](char c) { return c == layout_.dialect.delimiter || is_space(c) || c == '\r'; });
}

inline bool CsvRows::has_its_fields(size_t first, size_t end) const {
  const size_t fields = end - first;
  return fields == width_ || (layout_.trailing_separator && fields == width_ + 1 && is_blank(end - 1, end));
}

bool CsvRows::find_even_rows() {
  // The loop reads only local copies, which its stores cannot change.
  const size_t rows = index_.records;
  const size_t width = width_;
  if (index_.fields != rows * width) return false;
  uint32_t* __restrict first_fields = first_fields_.room(rows);
  const uint32_t* ends = index_.ends.data();
  const char delimiter = layout_.dialect.delimiter;
  const HeaderMatcher& header = layout_.header;
  const char* text = text_;
  rows_ = rows;
  may_hold_header_ = false;
  bool uneven = false;
  for (size_t row = 0, first = 0; row < rows; ++row, first += width) {
    first_fields[row] = static_cast<uint32_t>(first);
    const bool record_goes_on = text[ends[first + width]] == delimiter;
    uneven |= record_goes_on;
    const uint32_t start = ends[first] + 1;
    const uint32_t size = ends[first + 1] - start;
    // For an empty field, this is the byte that ends it.
    const char last = text[size > 0 ? ends[first + 1] - 1 : start];
    if (!odd_starts_.may_hold(last, size)) [[likely]]
      continue;
    if (header.may_start_with(text + start, size)) may_hold_header_ = true;
    const bool starts_blank = text[start] == delimiter || static_cast<unsigned char>(text[start]) <= ' ';
    if (starts_blank && is_blank(first, first + width)) uneven = true;
  }
  return !uneven;
}

void CsvRows::find_any_rows() {
  first_fields_.room(index_.records);
  malformed_.room(index_.records);
  rows_ = 0;
  may_hold_header_ = true;
  for (size_t first = 0, end = 0; first < index_.fields; first = end) {
    end = record_end(first);
    const bool fits = has_its_fields(first, end);
    if (is_blank(first, end)) {
      // In a file of one column, a blank line is a missing value.
      const bool is_stray_blank_line = end - first == 1 && width_ > 1;
      if (layout_.skip_empty_rows || is_stray_blank_line) continue;
      if (fits) ++oddities_.empty_rows;
    }
    first_fields_[rows_] = static_cast<uint32_t>(first);
    malformed_[rows_] = fits ? 0 : 1;
    if (!fits) any_malformed_ = true;
    ++rows_;
  }
}

inline bool CsvRows::repeats_header(size_t row) const {
  const size_t first = first_fields_[row];
  const uint32_t start = index_.start_of(first);
  return layout_.header.may_start_with(text_ + start, index_.end_of(first) - start) &&
         layout_.header.matches(text_, &index_.ends[first]);
}

void CsvRows::mark_misreadings() {
  const bool has_quoted_line_ends = index_.lines > index_.records;
  const bool may_hide_records = layout_.quoting_in_doubt && has_quoted_line_ends;
  if (!may_hold_header_ && !may_hide_records) return;
  for (size_t row = 0; row < rows_; ++row) {
    if (may_hide_records && has_doubtful_quote(layout_, text_of(row))) {
      ++oddities_.doubtful_quotes;
      mark_malformed(row);
    } else if (!is_malformed(row) && repeats_header(row)) {
      ++oddities_.repeated_headers;
      mark_malformed(row);
    }
  }
}

void CsvRows::mark_malformed(size_t row) {
  if (!any_malformed_) std::fill_n(malformed_.room(rows_), rows_, 0);
  any_malformed_ = true;
  malformed_[row] = 1;
}

}  // namespace sluice
