// Records that have the right number of fields, but are probably not one row of data.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/csv/scanner.h"
#include "formats/text/lines.h"

namespace sluice {

/// A set of fields, known only by one of their bytes and their size, which is quick enough to ask of every record.
class FieldShapes {
 public:
  void add(char byte, size_t size) { sizes_[static_cast<unsigned char>(byte)] |= uint64_t{1} << (size % 64); }
  void add_every_size(char byte) { sizes_[static_cast<unsigned char>(byte)] = ~uint64_t{0}; }
  [[nodiscard]] bool may_hold(char byte, uint32_t size) const {
    return ((sizes_[static_cast<unsigned char>(byte)] >> (size % 64)) & 1) != 0;
  }

 private:
  std::array<uint64_t, 256> sizes_{};
};

/// Knows a file's header when it comes again: in any order, case, padding or quoting, with or without a byte order
/// mark, and with some of its columns renamed.
class HeaderMatcher {
 public:
  /// Matches nothing.
  HeaderMatcher() = default;
  HeaderMatcher(const std::vector<std::string>& cells, const std::vector<std::string>& first_record,
                const CsvDialect& dialect);

  /// Whether a record's first field, as it stands in the file, could be one of the names.
  [[nodiscard]] bool may_start_with(const char* field, uint32_t size) const {
    std::string_view bare(field, size);
    if (bare.starts_with(kUtf8ByteOrderMark)) bare.remove_prefix(kUtf8ByteOrderMark.size());
    bare = unpadded(bare);
    if (bare.size() > 1 && bare[0] == dialect_.quote) bare = unpadded(bare.substr(1, bare.size() - 2));
    if (bare.empty()) return starts_.may_hold(dialect_.delimiter, 0);
    return endings_.may_hold(bare.back(), bare.size()) && starts_.may_hold(bare.front(), bare.size());
  }
  /// By their last byte, which in a key is mostly a digit and in a name seldom is. They include the fields for which
  /// that is true, but for those that end in white space or start with much more of it than the header has.
  [[nodiscard]] const FieldShapes& endings() const { return endings_; }

  /// `ends` are a record's entries in a CsvIndex of `text`, from the one before its first field.
  [[nodiscard]] bool matches(const char* text, const uint32_t* ends) const;

 private:
  static std::string_view unpadded(std::string_view field) {
    while (!field.empty() && static_cast<unsigned char>(field.back()) <= ' ') field.remove_suffix(1);
    while (!field.empty() && static_cast<unsigned char>(field.front()) <= ' ') field.remove_prefix(1);
    return field;
  }

  [[nodiscard]] bool is_another_header(const std::vector<std::string>& cells) const;
  void expect(std::string_view field, size_t own_padding);
  [[nodiscard]] std::string normalised(std::string_view cell) const;

  CsvDialect dialect_;
  bool one_column_ = false;
  /// Normalised and sorted.
  std::vector<std::string> names_;
  /// The position and normalised name of each column that has a digit in the first record.
  std::vector<std::pair<size_t, std::string>> names_over_digits_;
  FieldShapes starts_;
  FieldShapes endings_;
};

/// Whether a record has a line after its first that would be a whole record if a quote were only a character.
bool hides_records(std::string_view record, char delimiter, size_t width, bool trailing_separator);

}  // namespace sluice
