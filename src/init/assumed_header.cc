#include "init/assumed_header.h"

#include <algorithm>
#include <string>
#include <unordered_set>

#include "init/personal.h"
#include "store/file_format.h"
#include "value/number.h"
#include "value/time.h"

namespace sluice {
namespace {

/// The files whose first line was taken for a header, though nobody said that it is one.
std::vector<const Table::Part*> parts_with_assumed_header(const TableProfile& table) {
  std::vector<const Table::Part*> parts;
  if (table.header_is_stated || !table.spec.options.has_header) return parts;
  for (const Table::Part& part : table.data->parts()) {
    if (part.file && has_header_line(part.format)) parts.push_back(&part);
  }
  return parts;
}

bool header_seems_a_record(const Table::Part& part, const Masks& masks) {
  const std::vector<Column>& columns = part.source->columns();
  if (std::ranges::any_of(columns, [&](const Column& column) { return masks.covers(column.name); })) return false;
  return std::ranges::any_of(columns, [&](const Column& column) {
    // Years and days do head columns, so they count only when a masked field may be at stake.
    const bool is_figure = parse_number(column.name).present() || parse_moment(column.name, Zone()).present();
    return is_personal_value(column.name) || (is_figure && !masks.empty());
  });
}

}  // namespace

std::vector<size_t> personal_cells_in_header(const TableProfile& table) {
  const Masks masks(table.spec.masked);
  std::vector<const Table::Part*> headless = parts_with_assumed_header(table);
  std::erase_if(headless, [&](const Table::Part* part) { return !header_seems_a_record(*part, masks); });
  if (headless.empty()) return {};
  // With no names, there is no telling which column a mask means.
  if (!masks.empty() || headless.size() < table.data->parts().size())
    fail(
        "the first line of {} seems to be a record, whose values may be personal; name the columns with --header, or "
        "give --header true if it is a header",
        headless[0]->file->name);
  std::vector<size_t> positions;
  for (const Table::Part* part : headless) {
    const std::vector<Column>& cells = part->source->columns();
    for (size_t i = 0; i < cells.size(); ++i) {
      if (is_personal_value(cells[i].name)) positions.push_back(i);
    }
  }
  return positions;
}

void require_related_headers(const TableProfile& table) {
  const std::vector<const Table::Part*> parts = parts_with_assumed_header(table);
  std::unordered_set<std::string> earlier_names;
  const auto is_known = [&](const Column& column) { return earlier_names.contains(fold(column.name)); };
  for (const Table::Part* part : parts) {
    if (part != parts[0] && std::ranges::none_of(part->source->columns(), is_known)) {
      fail(
          "{} and {} have no column in common, so the first line of one may be a record; name the columns with "
          "--header, or make them two tables with NAME=DATA",
          parts[0]->file->name, part->file->name);
    }
    for (const Column& column : part->source->columns()) earlier_names.insert(fold(column.name));
  }
}

}  // namespace sluice
