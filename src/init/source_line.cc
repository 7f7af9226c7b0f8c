#include "init/source_line.h"

#include <re2/re2.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <set>

#include "base/os/file_status.h"
#include "connect/open.h"
#include "init/privacy.h"
#include "series/list_batches.h"
#include "suite/variables.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

using Texts = std::vector<std::string>;

std::string from_suite(const std::string& path, const std::string& suite_path) {
  if (path.starts_with('/')) return path;
  const fs::path folder = fs::absolute(suite_path.empty() ? "suite.yaml" : suite_path).parent_path();
  return fs::absolute(path).lexically_normal().lexically_proximate(folder.lexically_normal()).string();
}

/// With a variable for each secret: `PASSWORD`, `PASSWORD_2` and so on.
std::string without_passwords(const std::string& location) {
  constexpr std::string_view kHidden = "***";
  std::string text = hide_passwords(location);
  if (text == location) return text;
  for (int count = 1; text.find(kHidden) != std::string::npos; ++count)
    text.replace(text.find(kHidden), kHidden.size(), count == 1 ? "${PASSWORD}" : format("${{PASSWORD_{}}}", count));
  return text;
}

/// With the value of each masked partition folder replaced by what `stand_in` gives for it.
std::string with_folders_masked(const std::string& location, const Texts& masked,
                                const std::function<std::string(const std::string&)>& stand_in) {
  static const RE2 with_query(R"((?s)(.*?)(\?\w+=.*))");
  std::string path = location;
  std::string query;
  if (is_url(location)) RE2::FullMatch(location, with_query, &path, &query);
  Texts names = split(path, '/');
  for (std::string& name : names) {
    const size_t equals = name.find('=');
    if (equals == std::string::npos || !shown_location(name, masked).ends_with(kMasked)) continue;
    const std::string value = name.substr(equals + 1);
    if (value != "*") name = name.substr(0, equals + 1) + stand_in(value);
  }
  return join(names, "/") + query;
}

std::string any_value(const std::string& /*value*/) { return "*"; }

Texts without_repeats(Texts texts) {
  std::set<std::string> seen;
  Texts kept;
  for (std::string& text : texts) {
    if (!seen.contains(text)) kept.push_back(text);
    seen.insert(std::move(text));
  }
  return kept;
}

/// Whether wildcards for the masked folders find the table's files and no others.
bool wildcards_suffice(const TableProfile& table, const Texts& masked) {
  TableLocation widened = table.spec.where;
  if (table.dated) widened.locations = {with_any_batch(table.dated->location, table.dated->mention())};
  const Texts exact = widened.locations;
  for (std::string& location : widened.locations) location = with_folders_masked(location, masked, any_value);
  if (widened.locations == exact) return false;
  widened.locations = without_repeats(std::move(widened.locations));
  try {
    return find_files(widened, masked).files.size() == table.data->parts().size();
  } catch (const Error&) {
    return false;
  }
}

std::string database_source(const TableProfile& table, const std::string& suite_path) {
  const std::string& location = table.spec.where.locations.at(0);
  if (const auto file = sqlite_path(location, ""))
    return "source: " + yaml_scalar(without_variables("sqlite:///" + from_suite(*file, suite_path)));
  // A driver's own form of address may hold a password anywhere.
  if (!is_url(location) && !os::status_of(location))
    return "source: \"${SOURCE}\"  # set it to the driver's address, which may hold a password";
  return "source: " + yaml_scalar(without_passwords(without_variables(location)));
}

}  // namespace

std::string source_line(const TableProfile& table, const std::string& suite_path) {
  const Texts locations = table.dated ? Texts{table.dated->location} : table.spec.where.locations;
  if (std::ranges::find(locations, "-") != locations.end())
    return "# source: the data came from standard input, so name it on the command line";
  if (is_database(table.spec.where, table.spec.options)) return database_source(table, suite_path);

  const Texts masked = masks_in_force(table);
  const bool use_wildcards = wildcards_suffice(table, masked);
  std::map<std::string, size_t> numbers;
  const auto stand_in = [&](const std::string& value) {
    if (use_wildcards) return any_value(value);
    numbers.try_emplace(value, numbers.size() + 1);
    return format("${{MASKED_{}}}", numbers.at(value));
  };
  Texts sources;
  for (const std::string& location : locations) {
    std::string literal = without_variables(is_url(location) ? location : from_suite(location, suite_path));
    if (table.dated) replace_all(literal, without_variables(table.dated->mention()), table.dated->mention());
    // Folders come first, since a password is taken to run to the last `@`, which may lie in one.
    sources.push_back(yaml_scalar(without_passwords(with_folders_masked(literal, masked, stand_in))));
  }
  sources = without_repeats(std::move(sources));
  const std::string line = "source: " + (sources.size() == 1 ? sources[0] : "[" + join(sources, ", ") + "]");
  return numbers.empty() ? line : line + "  # the folder's value is masked, so give it with --var";
}

}  // namespace sluice
