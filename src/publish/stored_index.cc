#include "publish/stored_index.h"

#include <algorithm>

#include "formats/formats.h"

namespace sluice {
namespace {

/// It asks a split that copies no row.
std::string index_of(const Table::Part& part, const Resources& resources) {
  if (part.format != FileFormat::Parquet && part.format != FileFormat::Arrow) return "";
  std::string column;
  const Descriptor scratch = Descriptor::temporary();
  Split split{.bad = &scratch, .resources = resources, .on_index = [&](const std::string& name) { column = name; }};
  std::ranges::copy(kAddedColumns, split.added.begin());
  split_columnar(part, split);
  return column;
}

}  // namespace

void split_columnar(const Table::Part& part, const Split& split) {
  (part.format == FileFormat::Parquet ? formats().split_parquet : formats().split_arrow)(*part.file, split);
}

std::vector<std::string> indexes_to_store(const Table& table, const std::vector<size_t>& with_bad_rows,
                                          const Resources& resources) {
  const auto& parts = table.parts();
  std::vector<std::string> columns(parts.size());
  if (std::ranges::all_of(with_bad_rows, [&](size_t part) { return index_of(parts[part], resources).empty(); }))
    return columns;
  std::ranges::transform(parts, columns.begin(), [&](const Table::Part& part) { return index_of(part, resources); });
  return columns;
}

}  // namespace sluice
