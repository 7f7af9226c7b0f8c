#include "formats/csv/misreadings.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "formats/text/lines.h"

namespace sluice {

HeaderMatcher::HeaderMatcher(const std::vector<std::string>& cells, const std::vector<std::string>& first_record,
                             const CsvDialect& dialect)
    : dialect_(dialect), one_column_(cells.size() == 1) {
  if (std::ranges::all_of(cells, [](const std::string& cell) { return trim(cell).empty(); })) return;
  for (const std::string& cell : cells) {
    names_.push_back(normalised(cell));
    expect(trim(cell), cell.size() - trim(cell).size());
  }
  for (size_t i = 0; i < std::min(names_.size(), first_record.size()); ++i) {
    if (std::ranges::any_of(first_record[i], is_digit)) names_over_digits_.emplace_back(i, names_[i]);
  }
  std::ranges::sort(names_);
  endings_.add_every_size(dialect.quote);
}

void HeaderMatcher::expect(std::string_view field, size_t own_padding) {
  if (field.empty()) return starts_.add(dialect_.delimiter, 0);
  const auto add = [](FieldShapes& shapes, unsigned char byte, size_t size) {
    shapes.add(static_cast<char>(std::tolower(byte)), size);
    shapes.add(static_cast<char>(std::toupper(byte)), size);
  };
  // A quote inside is written twice, if the field is quoted.
  const size_t doubled = field.size() + std::ranges::count(field, dialect_.quote);
  for (const size_t size : {field.size(), doubled}) {
    add(starts_, field.front(), size);
    // Space or a byte order mark may come before it.
    for (size_t before = 0; before <= own_padding + kUtf8ByteOrderMark.size(); ++before)
      add(endings_, field.back(), size + before);
  }
}

/// One value is more often a name by chance than a whole record is, so then the case must agree too.
std::string HeaderMatcher::normalised(std::string_view cell) const {
  return one_column_ ? std::string(trim(cell)) : lower(trim(cell));
}

/// A key that holds its column's name, among nothing but words, where the first record had digits.
bool HeaderMatcher::is_another_header(const std::vector<std::string>& cells) const {
  const auto is_word = [](const std::string& cell) { return !cell.empty() && !is_digit(cell[0]) && cell[0] != '-'; };
  const auto holds_name = [&](const auto& place) { return cells[place.first] == place.second; };
  return std::ranges::all_of(cells, is_word) && std::ranges::any_of(names_over_digits_, holds_name);
}

bool HeaderMatcher::matches(const char* text, const uint32_t* ends) const {
  std::vector<std::string> cells;
  Arena arena;
  for (size_t i = 0; i < names_.size(); ++i) {
    std::string_view field(text + static_cast<uint32_t>(ends[i] + 1), text + ends[i + 1]);
    if (field.starts_with(kUtf8ByteOrderMark)) field.remove_prefix(kUtf8ByteOrderMark.size());
    field = trim(without_line_end(field));
    cells.push_back(normalised(field.starts_with(dialect_.quote) ? unquote(field, dialect_.quote, arena) : field));
    if (i == 0 && !std::ranges::binary_search(names_, cells[0])) return false;
  }
  if (is_another_header(cells)) return true;
  std::ranges::sort(cells);
  return !cells.empty() && cells == names_;
}

bool hides_records(std::string_view record, char delimiter, size_t width, bool trailing_separator) {
  const size_t own_separators = trailing_separator ? width : width - 1;
  const bool quotes_a_separator = static_cast<size_t>(std::ranges::count(record, delimiter)) > own_separators;
  size_t lines = 0;
  size_t whole_lines = 0;
  while (!record.empty()) {
    const size_t size = std::min(after_line_end(record), record.size());
    const std::string_view line = without_line_end(record.substr(0, size));
    record.remove_prefix(size);
    if (line.empty()) continue;
    ++lines;
    const size_t fields = 1 + std::ranges::count(line, delimiter);
    if (fields < width) continue;
    ++whole_lines;
    if (whole_lines > 1 || (lines > 1 && quotes_a_separator)) return true;
  }
  return false;
}

}  // namespace sluice
