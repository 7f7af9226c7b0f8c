#include "table/headerless.h"

#include <algorithm>
#include <unordered_set>

#include "base/fail.h"
#include "base/text.h"
#include "table/list_field.h"
#include "value/number.h"

namespace sluice {
namespace {

using Names = std::unordered_set<std::string>;

/// Folded, and without those that the table's folders supply.
Names stored_among(const std::vector<std::string>& fields, const Table::Part& part) {
  Names names;
  for (const std::string& field : fields) names.insert(fold(outermost_list_of(field)));
  for (const auto& [key, value] : part.partition) names.erase(fold(key));
  return names;
}

bool holds_any(const Table::Part& part, const Names& names) {
  return std::ranges::any_of(part.source->columns(), [&](const Column& column) {
    return names.contains(fold(outermost_list_of(column.name)));
  });
}

/// A cell of a record may happen to be a column's name, as `email` is in a column of channels. So one name proves
/// little if others are lacking and the line starts with a number or holds an address.
bool looks_like_a_record(const Table::Part& part, const Names& expected) {
  const std::vector<Column>& columns = part.source->columns();
  const auto is_expected = [&](const Column& column) {
    return expected.contains(fold(outermost_list_of(column.name)));
  };
  const auto is_address = [&](const Column& column) {
    const size_t at = column.name.find('@');
    return at != std::string::npos && at > 0 && column.name.find('.', at) != std::string::npos && !is_expected(column);
  };
  if (columns.empty() || std::ranges::count_if(columns, is_expected) >= std::ssize(expected)) return false;
  const bool starts_with_number = parse_number(columns[0].name).present() && !is_expected(columns[0]);
  return starts_with_number || std::ranges::any_of(columns, is_address);
}

/// Any two files with a blank first cell have a `column1`, which proves nothing.
void add_written_names(const Table::Part& part, Names& names) {
  const std::vector<Column>& columns = part.source->columns();
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].name != format("column{}", i + 1)) names.insert(fold(columns[i].name));
  }
}

/// Such as `metadata.json` beside CSV files, whose one object would count as a row.
void require_no_side_file(const std::vector<Table::Part>& parts) {
  const auto other =
      std::ranges::find_if(parts, [&](const Table::Part& part) { return part.format != parts[0].format; });
  if (other == parts.end()) return;
  Names of_first_format;
  for (const Table::Part& part : parts) {
    if (part.format == parts[0].format) add_written_names(part, of_first_format);
  }
  for (const Table::Part& part : parts) {
    const bool is_comparable =
        part.format != parts[0].format && !part.source->columns().empty() && !of_first_format.empty();
    if (is_comparable && !holds_any(part, of_first_format))
      fail(
          "{} and {} differ in format and share no column, so they are not one table; name its files with a glob such "
          "as *.csv",
          parts[0].file->name, part.file->name);
  }
}

/// Its masked values would be shown as the names of columns.
void require_no_record_as_header(const Table::Part& part, const Names& expected) {
  if (has_header_line(part.format) && holds_any(part, expected) && looks_like_a_record(part, expected))
    fail("the first line of {} looks like a record; if it has no header, name its columns with `header`",
         part.file->name);
}

/// Each of the `doubtful` must have a name that is expected, or that one of the `sound` has.
void require_shared_names(const std::vector<const Table::Part*>& doubtful, const std::vector<const Table::Part*>& sound,
                          Names expected) {
  for (const Table::Part* part : sound) add_written_names(*part, expected);
  for (const Table::Part* part : doubtful) {
    if (!holds_any(*part, expected))
      fail(
          "{} has none of the columns of {}, so its first line is not this table's header; give it one, or leave it "
          "out with a glob such as *.csv",
          part->file->name, sound[0]->file->name);
  }
}

}  // namespace

void require_headers(const std::vector<Table::Part>& parts, const OpenRequest& open_request) {
  require_no_side_file(parts);
  const bool nothing_at_stake = parts.size() == 1 && open_request.masked.empty();
  if (parts.empty() || nothing_at_stake || !open_request.options.has_header) return;
  Names expected = stored_among(open_request.fields, parts[0]);
  const bool checks_name_columns = !expected.empty();
  const Names masked = stored_among(open_request.masked, parts[0]);
  expected.insert(masked.begin(), masked.end());

  std::vector<const Table::Part*> sound;
  std::vector<const Table::Part*> doubtful;
  for (const Table::Part& part : parts) {
    if (!masked.empty()) require_no_record_as_header(part, expected);
    if (holds_any(part, expected)) {
      sound.push_back(&part);
    } else if (has_header_line(part.format)) {
      doubtful.push_back(&part);
    }
  }
  if (doubtful.empty()) return;
  if (!sound.empty()) {
    require_shared_names(doubtful, sound, expected);
    return;
  }
  // With no mask, each check says which column it lacks.
  if (masked.empty() || !checks_name_columns) return;
  fail("{} has none of the columns that the checks and masks name; if it has no header, name its columns with `header`",
       doubtful[0]->file->name);
}

}  // namespace sluice
