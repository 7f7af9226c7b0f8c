#include "formats/text/header_line.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "table/list_field.h"
#include "value/number.h"

namespace sluice {
namespace {

/// A spreadsheet pads a title with blank cells, so those at the end do not count.
struct Shape {
  explicit Shape(const HeaderCandidate& cells) {
    for (size_t i = 0; i < cells.size(); ++i) {
      if (trim(cells[i]).empty()) continue;
      if (filled == 0) first = fold(cells[i]);
      ++filled;
      width = i + 1;
    }
  }

  size_t width = 0;
  size_t filled = 0;
  /// The first cell that is not blank.
  std::string first;
};

/// One line that is a sentence with a comma in it, or that is spread over the page, as in `Sales,,Page 1`.
bool is_lone_caption(std::span<const HeaderCandidate> lines) {
  const auto has_text = [](const HeaderCandidate& cells) { return Shape(cells).filled > 0; };
  if (std::ranges::count_if(lines, has_text) != 1) return false;
  const Shape line(*std::ranges::find_if(lines, has_text));
  const bool is_sentence = std::ranges::count(line.first, ' ') >= 2;
  const bool is_spread = line.filled == 2 && line.width > 2;
  return !parse_number(line.first).present() && (is_sentence || is_spread);
}

/// How many of the folded names are among the cells.
size_t count_held(const std::set<std::string>& names, const HeaderCandidate& cells) {
  std::set<std::string> held;
  for (const std::string& cell : cells) {
    std::string name = fold(outermost_list_of(cell));
    if (names.contains(name)) held.insert(std::move(name));
  }
  return held.size();
}

}  // namespace

void name_unnamed_columns(std::vector<std::string>& names) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (trim(names[i]).empty()) names[i] = format("column{}", i + 1);
  }
}

std::string titles_note(const std::string& file, uint64_t lines) {
  return format("{}: skipped {} above the header as titles; `skip_rows` sets this", file, counted(lines, "line"));
}

std::string empty_rows_note(const std::string& file, uint64_t rows, size_t columns) {
  return format("{}: read {} as missing values; `skip_empty_rows: true` leaves such rows out", file,
                counted(rows, columns == 1 ? "blank line" : "empty row"));
}

size_t choose_header(const std::vector<std::string>& fields,
                     const std::function<std::optional<HeaderCandidate>()>& next_line) {
  if (fields.empty()) return 0;
  std::set<std::string> wanted;
  for (const std::string& field : fields) wanted.insert(fold(field));
  std::optional<size_t> chosen;
  for (size_t index = 0; index <= kMaxTitleLines; ++index) {
    const auto line = next_line();
    if (!line) break;
    const size_t held = count_held(wanted, *line);
    if (index == 0 && held > 0) return 0;
    if (held < wanted.size()) continue;
    const bool is_second_candidate = chosen.has_value();
    if (is_second_candidate) return 0;
    chosen = index;
  }
  return chosen.value_or(0);
}

bool shaped_like_records(std::span<const HeaderCandidate> above, const HeaderCandidate& header) {
  // Titles are often a few labelled values, as in `Account,123`, or sentences with commas in them.
  constexpr size_t kMostLabelledLines = 12;
  constexpr size_t kMostWiderLines = 2;
  const Shape columns(header);
  if (is_lone_caption(above)) return false;
  size_t labelled = 0;
  size_t wider = 0;
  size_t numbers = 0;
  for (const HeaderCandidate& cells : above) {
    const Shape line(cells);
    const bool starts_with_number = parse_number(line.first).present();
    const bool heads_another_table = line.first == columns.first && &cells != &above.back();
    if (heads_another_table) return true;
    if (line.filled > 1 && (line.width == columns.width || starts_with_number)) return true;
    if (line.filled > 1) ++labelled;
    if (line.filled > 2) ++wider;
    if (starts_with_number) ++numbers;
  }
  // In one column every line has a record's shape, but a lone line of words is no table with rows.
  if (columns.width == 1) return above.size() > 1 || numbers > 0;
  return labelled > kMostLabelledLines || wider > kMostWiderLines || numbers > 1;
}

}  // namespace sluice
