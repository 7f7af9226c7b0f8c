// Which line of a CSV file or a sheet names the columns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sluice {

/// Calls each column with a blank name `columnN`, by its position from 1.
void name_unnamed_columns(std::vector<std::string>& names);

/// The notes that CSV files and sheets share.
std::string titles_note(const std::string& file, uint64_t lines);
std::string empty_rows_note(const std::string& file, uint64_t rows, size_t columns);

/// A line that could be the header of a CSV file or a sheet: its cells.
using HeaderCandidate = std::vector<std::string>;

inline constexpr size_t kMaxTitleLines = 100;

/// Which line is the header: 0, unless that line holds none of `fields` and exactly one of the next kMaxTitleLines
/// holds them all. `next_line` gives the lines in order, from the first that is not blank, and nothing at the end.
size_t choose_header(const std::vector<std::string>& fields,
                     const std::function<std::optional<HeaderCandidate>()>& next_line);

/// Whether the lines `above` a header could be records, of its table or of another, so that skipping them is unsafe.
bool shaped_like_records(std::span<const HeaderCandidate> above, const HeaderCandidate& header);

}  // namespace sluice
