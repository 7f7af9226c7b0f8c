// How a name that a user typed finds its column.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "source/source.h"

namespace sluice {

/// The columns that `field` could mean: those named exactly so, else those that differ only by case, Unicode form or
/// the space around them. A top-level column hides a child with the same dotted name.
std::vector<size_t> matching_columns(const std::vector<Column>& columns, std::string_view field);

/// The one column that `field` means. Throws Error, with the nearest name, if there is none or several.
size_t find_column(const std::vector<Column>& columns, std::string_view field);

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

}  // namespace sluice
