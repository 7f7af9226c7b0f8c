#include "gate/named_paths.h"

#include <algorithm>
#include <filesystem>

#include "suite/variables.h"
#include "suite/whole_suite.h"

namespace sluice {
namespace {

class PathReader {
 public:
  PathReader(NamedPaths& paths, std::string base, Variables variables)
      : paths_(paths), base_(std::move(base)), variables_(std::move(variables)) {}

  /// Tables are looked for under any key, since `tables` may be mistyped.
  void read_suite(const Node& root) {
    read_table("", root);
    for (const Node& group : root.children) {
      if (group.key == "checks" || group.key == "vars") continue;
      for (const Node& table : group.children) read_table(table.key, table);
    }
  }

 private:
  void read_table(const std::string& name, const Node& keys) {
    for (const Node& node : keys.children) {
      if (node.key == "source") read_source(node);
      if (node.key == "publish" || node.key == "quarantine") read_destination(name, node);
    }
  }

  /// Nothing if a variable is not set.
  std::optional<std::string> expanded(Node node) {
    try {
      expand_variables(node, variables_);
      return node.as_text();
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  void read_source(const Node& node) {
    TableLocation where{{}, folder_of(node, base_)};
    for (const Node& item : node.is_list() ? node.children : std::vector{node}) {
      if (const auto location = expanded(item)) where.locations.push_back(*location);
    }
    paths_.sources.push_back({where});
  }

  void read_destination(const std::string& table, const Node& node) {
    if (!node.is_scalar() || node.is_null()) return;
    const auto path = expanded(node);
    if (!path) {
      const std::string name = std::filesystem::path(node.as_text()).filename();
      paths_.has_unknown_destination |= name.empty() || name.find_first_of("${}") != std::string::npos;
      paths_.names_in_unknown_folders.push_back(name);
    } else if (!path->empty() && !is_url(*path)) {
      const std::string from_base = path->starts_with('/') ? *path : folder_of(node, base_) + *path;
      paths_.destinations.push_back({.table = table, .path = from_base, .is_quarantine = node.key == "quarantine"});
    }
  }

  NamedPaths& paths_;
  std::string base_;
  Variables variables_;
};

/// `NAME=DATA` may also be the path of something, so both count.
TableLocation either_reading(const Data& data) {
  TableLocation where{data.locations, ""};
  for (const std::string& location : data.locations) {
    const size_t equals = location.find('=');
    const bool may_name_table = equals < location.find('/');
    if (may_name_table) where.locations.push_back(location.substr(equals + 1));
  }
  return where;
}

}  // namespace

NamedPaths::NamedPaths(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options) {
  for (const Data& given : data) sources.push_back({either_reading(given), true});
  for (const std::string key : {"publish", "quarantine"}) {
    if (options.settings.contains(key))
      destinations.push_back({"", options.settings.at(key), key == "quarantine", true});
  }
  const WholeSuite& whole = suite.whole();
  bool is_read = whole.errors.empty();
  try {
    PathReader(*this, suite.folder(), variables_of_suite(whole.root, Variables(options.vars))).read_suite(whole.root);
  } catch (const Error&) {
    is_read = false;
  }
  for (const WholeSuite::File& file : whole.files) {
    suite_files.push_back(file.path);
    if (!is_read) unparsed += file.text;
  }
}

bool NamedPaths::may_hide_destination(const std::string& path) const {
  const std::string name = std::filesystem::path(path).filename();
  return has_unknown_destination || std::ranges::count(names_in_unknown_folders, name) > 0 ||
         unparsed.find(name) != std::string::npos;
}

}  // namespace sluice
