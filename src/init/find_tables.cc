#include "init/find_tables.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/os/file_status.h"
#include "connect/open.h"
#include "formats/open_files.h"
#include "suite/table_entries.h"

namespace sluice {
namespace {

TableSpec spec_for(const Data& data, const Options& options) {
  Options own = options;
  if (!data.table.empty()) own.table.clear();
  TableSpec spec = std::move(load_suite({}, {data}, own, Variables(options.vars)).tables.at(0));
  spec.masked = options.mask;
  return spec;
}

std::set<std::string> top_level_names(const FoundFile& found, const TableSpec& spec, const Planning& planning) {
  const auto table = open_files({.files = {found}}, {.options = spec.options,
                                                     .masked = spec.masked,
                                                     .any_mask = !spec.masked.empty(),
                                                     .resources = planning.resources});
  std::set<std::string> names;
  for (const Column& column : table->columns()) {
    if (!column.child) names.insert(fold(column.name));
  }
  return names;
}

/// Parts of one table have the same columns, or the same name but for its numbers.
std::vector<Data> group_files(const TableSpec& all, const Planning& planning) {
  struct Group {
    std::string pattern;
    std::set<std::string> columns;
    Data data;
  };
  std::vector<Group> groups;
  for (const FoundFile& found : find_files(all.where, all.masked).files) {
    std::string pattern = stem_of(found.file->path);
    std::erase_if(pattern, is_digit);
    auto group = std::ranges::find(groups, pattern, &Group::pattern);
    if (group == groups.end()) {
      const std::set<std::string> columns = top_level_names(found, all, planning);
      group = std::ranges::find(groups, columns, &Group::columns);
      if (group == groups.end()) group = groups.insert(group, {pattern, columns, {stem_of(found.file->path)}});
    }
    group->data.locations.push_back(found.file->path);
  }
  std::vector<Data> tables;
  for (Group& group : groups) tables.push_back(std::move(group.data));
  return tables;
}

bool can_be_read_only_once(const std::string& location) {
  if (location == "-") return true;
  const std::optional<os::FileStatus> status = os::status_of(location);
  return status && status->kind == os::FileStatus::Kind::Pipe;
}

std::vector<TableSpec> tables_of_unnamed(const Data& data, const Options& options, const Planning& planning) {
  const TableSpec all = spec_for(data, options);
  if (all.named || is_database(all.where, all.options) || std::ranges::any_of(data.locations, can_be_read_only_once))
    return {all};
  const std::vector<Data> groups = group_files(all, planning);
  if (groups.size() < 2) return {all};
  std::vector<TableSpec> tables;
  for (const Data& group : groups) tables.push_back(spec_for(group, options));
  return tables;
}

}  // namespace

std::vector<TableSpec> find_tables(const std::vector<std::string>& locations, const Options& options,
                                   const Planning& planning) {
  std::vector<TableSpec> tables;
  Data unnamed;
  for (const std::string& location : locations) {
    const Data data = split_binding(location, [](const std::string&) { return false; });
    if (data.table.empty()) {
      unnamed.locations.push_back(location);
    } else {
      tables.push_back(spec_for(data, options));
    }
  }
  if (unnamed.locations.empty()) return tables;
  for (TableSpec& table : tables_of_unnamed(unnamed, options, planning)) tables.push_back(std::move(table));
  return tables;
}

}  // namespace sluice
