#include "publish/layout.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "store/url.h"
#include "table/names.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

bool publishes_folder(const PlannedTable& table, const std::string& path) {
  const auto& parts = table.data->parts();
  std::error_code ignored;
  if (parts.size() > 1 || path.ends_with('/') || fs::is_directory(path, ignored)) return true;
  const bool was_found_by_a_search = !parts[0].file->path.ends_with(table.spec.where.locations[0]);
  return was_found_by_a_search && !format_by_name(path);
}

/// From the root of its file system, or of its bucket.
std::string path_from_root(const File& file) {
  if (!is_url(file.path)) return fs::absolute(file.path).lexically_normal().string();
  return file.path.substr(file.path.find('/', std::string_view("s3://").size()));
}

/// Each file's path below what all of them share.
Names mirrored_names(const PlannedTable& table) {
  const auto& parts = table.data->parts();
  Names names;
  if (table.spec.where.locations.size() == 1) {
    for (const Table::Part& part : parts) names.push_back(part.file->relative == "-" ? "stdin" : part.file->relative);
    return names;
  }
  for (const Table::Part& part : parts) names.push_back(path_from_root(*part.file));
  std::string_view shared = names[0];
  for (const std::string& name : names) shared = {shared.begin(), std::ranges::mismatch(shared, name).in1};
  const size_t cut = shared.rfind('/') + 1;
  for (std::string& name : names) name.erase(0, cut);
  return names;
}

std::string_view key_of(std::string_view folder) { return folder.substr(0, folder.find('=')); }

bool has_key_of(const Names& folders, const std::string& folder) {
  return std::ranges::find(folders, key_of(folder), key_of) != folders.end();
}

bool contains(const Names& folders, const std::string& folder) {
  return std::ranges::find(folders, folder) != folders.end();
}

/// The `key=value` folders above a file, as they are spelled. Of two with one key, the inner counts.
Names partition_folders(std::string_view file) {
  Names above = split(file, '/');
  if (!above.empty()) above.pop_back();
  Names folders;
  for (const std::string& folder : above) {
    if (folder.find('=') == std::string::npos || folder.starts_with('=')) continue;
    std::erase_if(folders, [&](const std::string& outer) { return key_of(outer) == key_of(folder); });
    folders.push_back(folder);
  }
  return folders;
}

/// The folders that lead to the suite give no columns.
Names partition_folders(const PlannedTable& table, const Table::Part& part) {
  std::string_view path = part.file->path;
  const std::string& base = table.spec.where.base;
  const auto spells_out_base = [&](const std::string& location) { return location.starts_with(base); };
  if (path.starts_with(base) && std::ranges::none_of(table.spec.where.locations, spells_out_base))
    path.remove_prefix(base.size());
  return partition_folders(path);
}

/// The one of `fields` that this file has only from this folder, if any.
std::string field_from(const std::string& folder, const Table::Part& part, const Names& fields) {
  for (const std::string& field : fields) {
    // A folder is shown otherwise under the mask of just the field that it gives.
    const bool gives_it = shown_location(folder, {field}) != shown_location(folder, {});
    if (gives_it && matching_columns(part.source->columns(), field).empty()) return field;
  }
  return "";
}

/// A file keeps the partition folders above what was named as the source, unless the destination has its own.
std::string with_outer_folders(const std::string& name, const Names& of_source, const Names& of_destination,
                               const Table::Part& part, const Names& fields) {
  const Names inner = partition_folders(name);
  std::string outer;
  for (const std::string& folder : of_source) {
    if (has_key_of(inner, folder) || contains(of_destination, folder)) continue;
    // Another value in the destination's path stands, unless that would change what was checked.
    if (has_key_of(of_destination, folder) && field_from(folder, part, fields).empty()) continue;
    outer += folder + "/";
  }
  return outer + name;
}

void drop_if_all_have(const std::string& folder, Names& names) {
  const auto has_it = [&](const std::string& name) { return contains(partition_folders(name), folder); };
  if (!std::ranges::all_of(names, has_it)) return;
  for (std::string& name : names) {
    const size_t start = ("/" + name).find("/" + folder + "/");
    name.erase(start, folder.size() + 1);
  }
}

}  // namespace

bool is_publishable(const PlannedTable& table) {
  const auto is_a_file = [](const Table::Part& part) { return part.file && part.format != FileFormat::Xlsx; };
  return table.data && std::ranges::all_of(table.data->parts(), is_a_file);
}

OutputLayout::OutputLayout(const PlannedTable& table, const std::string& path, const Names& fields)
    : is_folder(publishes_folder(table, path)) {
  const auto& parts = table.data->parts();
  const Names of_destination = partition_folders(is_folder ? path + "/" : path);
  if (!is_folder) {
    for (const std::string& folder : partition_folders(table, parts[0])) {
      if (lost_field.empty() && !contains(of_destination, folder)) lost_field = field_from(folder, parts[0], fields);
    }
    return;
  }
  names = mirrored_names(table);
  for (const std::string& folder : of_destination) drop_if_all_have(folder, names);
  for (size_t i = 0; i < parts.size(); ++i)
    names[i] = with_outer_folders(names[i], partition_folders(table, parts[i]), of_destination, parts[i], fields);
}

Names partition_keys(std::string_view file) {
  Names keys;
  for (const std::string& folder : partition_folders(file)) keys.push_back(percent_decode(key_of(folder)));
  return keys;
}

Names needed_fields(const PlannedTable& table, const PlannedSuite& suite, const Names& masked) {
  const OpenRequest open_request = open_request_for(table, suite.tables, {.masks = masked});
  Names fields = open_request.fields;
  fields.insert(fields.end(), open_request.masked.begin(), open_request.masked.end());
  for (const auto& entry : table.spec.options.types) fields.push_back(entry.first);
  for (const auto& entry : table.spec.options.null_values_by_field) fields.push_back(entry.first);
  return fields;
}

}  // namespace sluice
