#include "suite/whole_suite.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <set>
#include <utility>

#include "base/attempt.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/os/descriptor.h"
#include "base/os/file_status.h"
#include "base/text.h"
#include "store/detours.h"
#include "store/location.h"
#include "suite/include_pattern.h"
#include "suite/settings.h"
#include "suite/shared_keys.h"
#include "suite/unknown_keys.h"
#include "suite/variables.h"

namespace sluice {
namespace {

constexpr size_t kMostFiles = 1000;

/// The entries that all files give to one of the maps at the top level.
struct Definitions {
  Node map;
  std::map<std::string, size_t> positions;

  [[nodiscard]] const Node* find(const std::string& name) const {
    const auto found = positions.find(name);
    return found != positions.end() ? &map.children[found->second] : nullptr;
  }

  void add(Node entry, std::string_view noun) {
    if (const Node* first = find(entry.key))
      entry.fail(format("the {} {} is defined twice{}", noun, quote(entry.key), bracketed_place(*first, "first in ")));
    positions[entry.key] = map.children.size();
    map.children.push_back(std::move(entry));
  }
};

Definitions definitions_of(std::string key) { return {{.type = Node::Type::Map, .key = std::move(key)}}; }

void require_map(const Node& node, std::string_view of_what) {
  if (!node.is_map() && !node.is_null()) node.fail(format("`{}` must be a map {}", node.key, of_what));
}

[[noreturn]] void refuse_in_included_file(const Node& entry) {
  if (std::ranges::count(suite_keys(), entry.key, &Parameter::name) > 0)
    entry.fail(format("`{}` is about the whole suite, so only its main file may have it", entry.key));
  refuse_key_at_top_level(entry, {"tables", "check_sets", "vars", "defaults", "include"},
                          "under one of the `tables`, or under `defaults`");
}

class SuiteJoiner {
 public:
  explicit SuiteJoiner(const WholeSuite::File* edited) : edited_(edited) {}

  WholeSuite read(const Suite& suite) && {
    whole_.has_main_file =
        attempt(whole_.errors, [&] { add_file(suite.path, is_edited(suite.path) ? edited_->text : suite.yaml); });
    if (!whole_.has_main_file) {
      whole_.has_every_file = false;
      return std::move(whole_);
    }
    if (const auto status = suite.path.empty() ? std::nullopt : os::status_of(suite.path)) numbers_[status->id] = 0;
    if (parts_[0].root.is_map()) {
      gather(0);
      attempt(whole_.errors, [&] { join(); });
    }
    whole_.root = std::move(parts_[0].root);
    return std::move(whole_);
  }

 private:
  /// One of the whole's `files`.
  struct Part {
    Node root;
    std::vector<size_t> included;
    /// Whether what it includes is still being read.
    bool is_open = false;
  };

  [[nodiscard]] bool is_edited(const std::string& path) const { return edited_ != nullptr && edited_->path == path; }

  void add_file(const std::string& path, std::string text) {
    Part& part = parts_.emplace_back();
    whole_.files.push_back({path, std::move(text)});
    part.root = parse_yaml(whole_.files.back().text, path);
    size_ += std::max(size_of(part.root), whole_.files.back().text.size());
  }

  void gather(size_t file) {
    Part& part = parts_[file];
    part.is_open = true;
    // Those of the files that it includes may be made from these.
    if (const Node* vars = part.root.find("vars")) attempt(whole_.errors, [&] { gather_variables(*vars); });
    for (Node& entry : part.root.children) attempt(whole_.errors, [&] { gather_entry(entry, file); });
    part.is_open = false;
  }

  void gather_entry(Node& entry, size_t file) {
    if (entry.key == "include") {
      for (const Node& pattern : items_of(entry))
        whole_.has_every_file &= attempt(whole_.errors, [&] { include(pattern, file); });
    } else if (entry.key == "tables") {
      gather_tables(entry, file);
    } else if (entry.key == "check_sets") {
      require_map(entry, "from each set's name to its checks");
      for (const Node& set : entry.children) attempt(whole_.errors, [&] { add_set(set); });
    } else if (entry.key == "defaults") {
      gather_defaults(entry);
    } else if (file != 0 && entry.key != "vars") {
      refuse_in_included_file(entry);
    }
  }

  void gather_tables(Node& tables, size_t file) {
    require_map(tables, "from each table's name to its keys");
    for (Node& table : std::exchange(tables.children, {})) {
      whole_.tables.try_emplace(table.key, file);
      attempt(whole_.errors, [&] { tables_.add(std::move(table), "table"); });
    }
  }

  void add_set(const Node& set) {
    sets_.add(set, "set");
    require_list_of_checks(set);
  }

  /// It keeps only the keys that a table can have.
  void gather_defaults(Node& defaults) {
    require_map(defaults, "of a table's keys");
    std::erase_if(defaults.children,
                  [&](const Node& key) { return !attempt(whole_.errors, [&] { require_key_of_table(key); }); });
  }

  void gather_variables(const Node& vars) {
    require_map(vars, "from each variable's name to its value");
    for (const Node& variable : vars.children) attempt(whole_.errors, [&] { add_variable(variable); });
  }

  void add_variable(const Node& variable) {
    if (!is_name_of_variable(variable.key))
      variable.fail(format("the name of a variable has only letters, digits and `_`, unlike {}", quote(variable.key)));
    const std::string& value = variable.as_text();
    if (const Node* same = vars_.find(variable.key); same != nullptr && same->text == value) return;
    if (used_in_vars_.contains(variable.key) && vars_.find(variable.key) == nullptr)
      variable.fail(format("${{{}}} is used in `vars` before it is defined; move it up", variable.key));
    used_in_vars_.merge(variables_in(variable));
    vars_.add(variable, "variable");
  }

  void include(const Node& entry, size_t from) {
    if (!entry.is_scalar() || entry.text.empty()) entry.fail("`include` takes a path or a glob, or a list of them");
    if (may_hold_variables(entry)) entry.fail("`include` cannot hold a variable; use one in `enabled` instead");
    if (is_url(entry.text)) entry.fail("`include` takes local files, not a URL");
    const std::string pattern =
        without_detours((entry.text.starts_with('/') ? "" : folder_of(whole_.files[from].path)) + entry.text);
    const IncludedPaths found = at_place_of(entry, [&] { return paths_to_include(pattern); });
    whole_.inclusions.push_back({pattern, found.paths});
    bool has_others = false;
    for (const std::string& path : found.paths) {
      // `*.yaml` means the other files in the folder.
      if (found.is_glob && number_of(path) == from) continue;
      has_others = true;
      if (is_full_) throw Error(entry.place() + "this is not read, since the suite is too large already");
      whole_.has_every_file &= attempt(whole_.errors, [&] { include_file(entry, path, from); });
    }
    if (!has_others) entry.fail(format("no file to include matches {}", pattern));
  }

  template <typename Step>
  static auto at_place_of(const Node& node, Step step) -> decltype(step()) {
    try {
      return step();
    } catch (const Error& error) {
      node.fail(error.what());
    }
  }

  [[nodiscard]] std::optional<size_t> number_of(const std::string& path) const {
    const std::optional<os::FileStatus> status = os::status_of(path);
    if (!status || !numbers_.contains(status->id)) return std::nullopt;
    return numbers_.at(status->id);
  }

  void include_file(const Node& entry, const std::string& path, size_t from) {
    if (const std::optional<size_t> known = number_of(path)) {
      if (parts_[*known].is_open) entry.fail(format("this makes a cycle, since {} includes this file", path));
      parts_[from].included.push_back(*known);
      return;
    }
    const size_t file = parts_.size();
    is_full_ = file == kMostFiles;
    if (is_full_) entry.fail(format("the suite has more files than the limit of {}", kMostFiles));
    const os::FileId id = at_place_of(entry, [&] { return id_of_file_to_include(path); });
    std::string text =
        is_edited(path) ? edited_->text : at_place_of(entry, [&] { return read_small_file(path, kMaxSuiteBytes); });
    numbers_[id] = file;
    add_file(path, std::move(text));
    is_full_ = size_ > kMaxSuiteBytes;
    if (is_full_)
      entry.fail(format("with {}, the suite is larger than the limit of {} MiB", path, kMaxSuiteBytes >> 20));
    // A program that saves the file may have emptied it first, and that must not lift its masks.
    if (!parts_[file].root.is_map())
      entry.fail(format("{} must be a map with `tables`, `check_sets`, `vars` or `include` at its top level", path));
    parts_[from].included.push_back(file);
    gather(file);
  }

  /// The file, and all that it includes however indirectly.
  void add_reach(size_t file, std::set<size_t>& reached) const {
    if (!reached.insert(file).second) return;
    for (const size_t included : parts_[file].included) add_reach(included, reached);
  }

  /// For each file, the `defaults` that apply to its tables. Those of a file come before those of one that includes it.
  std::vector<std::vector<const Node*>> defaults_by_file() {
    std::vector<std::pair<const Node*, std::set<size_t>>> all;
    for (size_t file = 0; file < parts_.size(); ++file) {
      const Node* defaults = parts_[file].root.find("defaults");
      if (defaults != nullptr && defaults->is_map())
        add_reach(file, all.emplace_back(defaults, std::set<size_t>()).second);
    }
    std::ranges::stable_sort(all, {}, [](const auto& each) { return each.second.size(); });
    std::vector<std::vector<const Node*>> by_file(parts_.size());
    for (const auto& [defaults, reached] : all) {
      for (const size_t file : reached) by_file[file].push_back(defaults);
      const auto is_reached = [&](const auto& table) { return reached.contains(table.second.file); };
      if (!whole_.has_every_file || std::ranges::any_of(whole_.tables, is_reached)) continue;
      whole_.errors.push_back(defaults->place() +
                              "these `defaults` apply to no table: they are for those of this file, and of the files "
                              "that it includes");
    }
    return by_file;
  }

  void join() {
    Node& root = parts_[0].root;
    const bool is_one_table = whole_.tables.empty() && root.find("tables") == nullptr;
    if (is_one_table) whole_.tables[""];
    const std::vector<std::vector<const Node*>> defaults = defaults_by_file();
    for (Node& table : tables_.map.children) share_with(table, whole_.tables.at(table.key), defaults);
    if (is_one_table) {
      // A copy, since the main file's `defaults` must stay where they are meanwhile.
      Node table = root;
      share_with(table, whole_.tables.at(""), defaults);
      root = std::move(table);
    }
    std::erase_if(root.children, [](const Node& entry) { return entry.key == "include" || entry.key == "defaults"; });
    for (Definitions* definitions : {&tables_, &sets_, &vars_}) put_at_top_level(std::move(definitions->map));
  }

  void share_with(Node& table, WholeSuite::TableOrigin& origin, const std::vector<std::vector<const Node*>>& defaults) {
    // Any other is refused when its keys are read.
    if (!table.is_map() && !table.is_null()) return;
    const size_t own_size = size_of(table);
    SharedKeys shared = share_keys(table, defaults[origin.file], sets_.map, whole_.has_every_file);
    origin.shared_checks = std::move(shared.origins_of_checks);
    std::ranges::move(shared.errors, std::back_inserter(whole_.errors));
    const size_t added = size_of(table) - std::min(own_size, size_of(table));
    size_ += added;
    if (added > 0 && size_ > kMaxSuiteBytes)
      table.fail(
          format("with its sets and defaults, the suite is larger than the limit of {} MiB", kMaxSuiteBytes >> 20));
  }

  void put_at_top_level(Node map) {
    std::vector<Node>& entries = parts_[0].root.children;
    const auto written = std::ranges::find(entries, map.key, &Node::key);
    if (written != entries.end()) {
      written->type = Node::Type::Map;
      written->children = std::move(map.children);
    } else if (!map.children.empty()) {
      entries.push_back(std::move(map));
    }
  }

  const WholeSuite::File* edited_;
  WholeSuite whole_;
  /// Each stays where it is while more are added.
  std::deque<Part> parts_;
  std::map<os::FileId, size_t> numbers_;
  Definitions tables_ = definitions_of("tables");
  Definitions sets_ = definitions_of("check_sets");
  Definitions vars_ = definitions_of("vars");
  std::set<std::string> used_in_vars_;
  size_t size_ = 0;
  bool is_full_ = false;
};

}  // namespace

WholeSuite read_whole_suite(const Suite& suite, const WholeSuite::File* edited) {
  return SuiteJoiner(edited).read(suite);
}

bool is_as_on_disk(const WholeSuite& whole) {
  const auto has_same_paths = [](const WholeSuite::Inclusion& inclusion) {
    return paths_to_include(inclusion.pattern).paths == inclusion.paths;
  };
  const auto has_same_text = [](const WholeSuite::File& file) {
    return read_small_file(file.path, kMaxSuiteBytes) == file.text;
  };
  try {
    return whole.has_every_file && std::ranges::all_of(whole.inclusions, has_same_paths) &&
           std::ranges::all_of(whole.files, has_same_text);
  } catch (const Error&) {
    return false;
  }
}

std::string folder_of(const std::string& path) {
  const size_t last_slash = path.rfind('/');
  return last_slash == std::string::npos ? "" : path.substr(0, last_slash + 1);
}

std::string folder_of(const Node& node, const std::string& usual) { return node.file ? folder_of(*node.file) : usual; }

}  // namespace sluice
