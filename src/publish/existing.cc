#include "publish/existing.h"

#include <algorithm>
#include <array>
#include <fstream>

#include "base/added_columns.h"
#include "base/digest.h"
#include "base/fail.h"
#include "formats/open_files.h"
#include "report/format.h"
#include "store/local/published_list.h"
#include "table/names.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_at(const Place& place) {
  if (!fs::is_directory(place.target)) return {place.target};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(place.target)) {
    if (!entry.is_directory()) files.push_back(entry.path());
  }
  return files;
}

bool has_text(const File& file) {
  if (file.size == 0) return false;
  char first = 0;
  return open_text(file, "")->read_at(0, &first, 1) > 0;
}

/// Null if the file has no text at all.
std::unique_ptr<Table> open_file(const fs::path& path, const OpenRequest& open_request) {
  const std::shared_ptr<const File> file = local_file(path, "");
  if (!has_text(*file)) return nullptr;
  return open_files({.files = {{file}}}, open_request);
}

bool has_column(const Table& table, std::string_view name) { return !matching_columns(table.columns(), name).empty(); }

bool file_holds_no_rows(const fs::path& path, const PlannedTable& table, const Resources& resources) {
  const auto old = open_file(path, {.options = table.spec.options, .resources = resources});
  if (!old) return true;
  if (old->has_rows(resources)) return false;
  // The only line of a text file is taken for a header, but may be a row.
  const auto is_known = [&](const Column& column) {
    return column.name == kFailedChecksColumn || has_column(*table.data, column.name);
  };
  return old->columns().empty() || std::ranges::any_of(old->columns(), is_known);
}

}  // namespace

std::string describe_existing(const Place& place) {
  return guarded("cannot write " + place.name, [&]() -> std::string {
    if (!fs::exists(place.target)) return "";
    if (fs::is_directory(place.target)) return "a folder of " + grouped(files_at(place).size(), "file");
    return "a file of " + grouped(fs::file_size(place.target), "byte");
  });
}

bool holds_no_rows(const Place& place, const PlannedTable& table, const Resources& resources) {
  try {
    return std::ranges::all_of(files_at(place),
                               [&](const fs::path& path) { return file_holds_no_rows(path, table, resources); });
  } catch (const std::runtime_error&) {
    return false;
  }
}

bool is_taken(const Place& place) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(place.target, ignored));
}

bool holds_held_rows(const Place& place) {
  for (Place around = place; around.target.has_relative_path(); around.target = around.target.parent_path()) {
    if (is_taken(around) && is_taken(around.record())) return true;
    if (around.target.filename() == kEarlierFolder && is_taken(place)) return true;
  }
  return false;
}

bool holds_failed_rows(const Place& place) {
  if (std::error_code ignored; !fs::is_regular_file(place.target, ignored) || holds_held_rows(place)) return false;
  try {
    const auto table = open_file(place.target, {});
    return table && std::ranges::all_of(std::array{kFileColumn, kRowColumn, kFailedChecksColumn},
                                        [&](std::string_view name) { return has_column(*table, name); });
  } catch (const Error&) {
    return false;
  }
}

bool may_hold_data(const Place& report, Format format) {
  if (format != Format::Json) return false;
  if (std::error_code ignored; !fs::is_regular_file(report.target, ignored)) return false;
  std::string start(1024, '\0');
  std::ifstream(report.target).read(start.data(), std::ssize(start));
  const auto has = [&](std::string_view text) { return start.find(text) != std::string::npos; };
  const bool has_verdict = has("\"success\":") || (has("\"equal\":") && has("\"repeated_keys\":"));
  const bool is_report = start.starts_with('{') && has_verdict && !has("}\n{");
  return start.find_first_of("[{") != std::string::npos && !is_report;
}

std::string state_of_output(const Place& place) { return stable_digest(text_of(list_files(place.target, place.name))); }

}  // namespace sluice
