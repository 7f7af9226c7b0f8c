#include "sluice/lint.h"

#include <algorithm>
#include <charconv>
#include <memory>
#include <set>
#include <tuple>
#include <utility>

#include "base/attempt.h"
#include "base/fail.h"
#include "base/text.h"
#include "gate/provenance.h"
#include "plan/list_fields.h"
#include "store/folder_walk.h"
#include "suite/channels.h"
#include "suite/given_variables.h"
#include "suite/history_keys.h"
#include "suite/including_suite.h"
#include "suite/lint_check.h"
#include "suite/query_tables.h"
#include "suite/settings.h"
#include "suite/shared_keys.h"
#include "suite/suite.h"
#include "suite/table_entries.h"
#include "suite/table_keys.h"
#include "suite/whole_suite.h"
#include "table/list_field.h"
#include "table/misread_list.h"

namespace sluice {
namespace {

Node map_of(std::vector<Node> entries) { return {.type = Node::Type::Map, .children = std::move(entries)}; }

bool is_key_of_suite(const Node& entry) { return std::ranges::count(suite_keys(), entry.key, &Parameter::name) > 0; }

/// So that nothing in it is taken for a variable.
void freeze(Node& node) {
  node.text = without_variables(node.text);
  std::ranges::for_each(node.children, freeze);
}

/// Gives each part of a suite by itself to what reads it in a run, so that one error hides no other.
class Linter {
 public:
  Linter(const Suite& suite, const WholeSuite& whole, VariableValues given)
      : suite_(suite), whole_(whole), root_(whole.root), values_(std::move(given)), errors_(whole.errors) {}

  /// Each starts with its place, if it has one.
  std::vector<std::string> errors() && {
    if (!whole_.has_main_file) return std::move(errors_);
    if (root_.is_scalar() || root_.is_list()) {
      attempt(errors_, [&] { load_with(root_); });
      return std::move(errors_);
    }
    attempt(errors_, [&] { values_ = with_defaults(root_, values_); });
    find_tables();
    for (const TableEntry& table : tables_.all) note_masks(table);
    for (const Node& entry : root_.children) attempt(errors_, [&] { lint_top_level(entry); });
    for (const TableEntry& table : tables_.all) attempt(errors_, [&] { lint_table(table); });
    if (errors_.empty()) lint_whole();
    return std::move(errors_);
  }

 private:
  struct Destination {
    const Node* key;
    std::string table;
    std::filesystem::path target;
  };

  [[nodiscard]] bool is_known(const Node& node) const { return unset_variables_in(node, values_).empty(); }

  /// With its variables' values, or as it is written if one has none. It can be expanded again to no effect.
  [[nodiscard]] Node settled(Node node) const {
    if (is_known(node)) expand_from(node, values_, SqlReader::Postgres);
    freeze(node);
    return node;
  }

  void load_with(Node root) const {
    const auto whole = std::make_shared<const WholeSuite>(WholeSuite{.root = std::move(root)});
    load_suite(ParsedSuite(suite_, whole), {}, {}, {});
  }

  void find_tables() {
    const Node* tables = root_.find("tables");
    names_its_tables_ = tables != nullptr;
    const auto choose = [&] { tables_ = choose_tables(names_its_tables_ ? map_of({*tables}) : root_, {}, {}); };
    if (!names_its_tables_ || !tables->children.empty() || whole_.has_every_file) attempt(errors_, choose);
  }

  void note_masks(const TableEntry& table) {
    const Node* masked = table.keys.find("masked");
    if (masked == nullptr) return;
    // Where there is no telling, the name is empty, which every check mentions.
    for (const Node& field : items_of(*masked))
      attempt(errors_, [&] { masked_.push_back(field.is_scalar() && is_known(field) ? settled(field).text : ""); });
  }

  void lint_top_level(const Node& entry) {
    if (entry.key == "tables" || entry.key == "vars") return;
    if (!is_key_of_suite(entry)) {
      if (names_its_tables_) choose_tables(map_of({entry, {.type = Node::Type::Map, .key = "tables"}}), {}, {});
    } else if (entry.key == "check_sets") {
      for (const Node& set : entry.children) lint_checks(set, set.children.size());
    } else if (entry.key == "notify") {
      lint_channels(entry);
    } else {
      lint_key_of_suite(entry);
    }
  }

  void lint_key_of_suite(const Node& entry) const {
    const bool takes_variables = entry.key == "name" || entry.key == "history" || entry.key == "keep_records";
    if (takes_variables && !is_known(entry)) return;
    const Node root = map_of({takes_variables ? settled(entry) : entry});
    name_of_suite(root, {});
    history_of_suite(root, "", {});
    load_with(root);
  }

  void lint_channels(const Node& notify) {
    if (notify.is_null()) return;
    for (const Node& channel : items_of(notify)) {
      const Node list{.type = Node::Type::List, .children = {channel}, .key = "notify"};
      attempt(errors_, [&] { read_channels(map_of({list}), with_stand_ins(channel), false); });
    }
  }

  /// A value for each of its variables, so that none is looked for in the environment.
  [[nodiscard]] Variables with_stand_ins(const Node& node) const {
    VariableValues values = values_;
    for (const std::string& name : unset_variables_in(node, values_)) values[name] = "VARIABLE";
    for (const std::string& name : variables_in(node)) values.emplace(name, "");
    return Variables(std::move(values));
  }

  void lint_table(const TableEntry& table) {
    if (!table.keys.is_map()) {
      read_table_keys(table, "", {}, {});
      return;
    }
    if (const Node* checks = table.keys.find("checks")) {
      const auto origin = whole_.tables.find(table.name);
      lint_checks(*checks, origin != whole_.tables.end() ? origin->second.shared_checks.size() : 0);
      has_checks_ |= !checks->children.empty();
    }
    const Node* batch = table.keys.find(kBatchKey);
    std::vector<std::string> told_with_the_key;
    if (batch == nullptr || attempt(told_with_the_key, [&] { read_batching(*batch); }))
      attempt(errors_, [&] { require_fit_for_batches(table.keys, root_); });
    TableEntry usable = table;
    usable.keys.children.clear();
    for (const Node& key : table.keys.children) {
      if (key.key != "checks" && key.key != "use") attempt(errors_, [&] { lint_key(key, usable.keys); });
    }
    lint_keys_together(table, usable);
  }

  /// `usable` gains it if it is sound.
  void lint_key(const Node& key, Node& usable) const {
    const Setting& setting = find_setting(key);
    const bool is_path = key.key == "source" || key.key == "publish" || key.key == "quarantine";
    if (!is_known(key) && !is_path) return;
    const Node value = settled(key);
    TableSpec table;
    setting.apply(value, "", table);
    if (key.key != "enabled") usable.children.push_back(value);
  }

  void lint_keys_together(const TableEntry& table, TableEntry usable) {
    const auto drop_unless_usable = [&](const std::string& needed, const std::string& dependent) {
      if (table.keys.find(needed) != nullptr && usable.keys.find(needed) == nullptr)
        std::erase_if(usable.keys.children, [&](const Node& key) { return key.key == dependent; });
    };
    drop_unless_usable("publish", "quarantine");
    drop_unless_usable("decimal", "thousands");
    const TableSpec spec = read_table_keys(usable, "", {}, {});
    if (!spec.publish.empty())
      attempt(errors_, [&] { add_destination(*table.keys.find("publish"), spec.publish, spec); });
    if (!spec.quarantine.empty()) add_destination(*table.keys.find("quarantine"), spec.quarantine, spec);
  }

  /// No error repeats the path, which may hold a masked partition's value.
  void add_destination(const Node& key, const std::string& path, const TableSpec& table) {
    if (is_url(path)) key.fail(format("`{}` takes a local path, not a URL", key.key));
    const Destination added{&key, table.name, real_place(path)};
    const std::string subject = format("the `{}` path of {}", key.key, table.name);
    const auto clash = std::ranges::find_if(destinations_, [&](const Destination& other) {
      return lies_within(added.target, other.target) || lies_within(other.target, added.target);
    });
    if (clash != destinations_.end()) {
      key.fail(format("{} is at, in or around the `{}` path of {}{}", subject, clash->key->key, clash->table,
                      bracketed_place(*clash->key)));
    }
    destinations_.push_back(added);
    if (!table.where.locations.empty() && would_read(table.where, path))
      key.fail(format("{} is at or in its own `source`", subject));
    for (const WholeSuite::File& file : whole_.files) {
      if (real_place(file.path) == added.target) key.fail(format("{} is one of the suite's files", subject));
    }
  }

  /// The first `shared` of them may also be checks of a table in a file that cannot be read.
  void lint_checks(const Node& list, size_t shared) {
    if (!attempt(errors_, [&] { require_list_of_checks(list); })) return;
    const std::vector<std::string> any_field = {""};
    std::map<std::string, const Node*> by_name;
    for (size_t i = 0; i < list.children.size(); ++i) {
      const bool knows_masks = whole_.has_every_file || i >= shared;
      attempt(errors_, [&] { lint_entry(list.children[i], knows_masks ? masked_ : any_field, by_name); });
    }
  }

  void lint_entry(const Node& entry, const std::vector<std::string>& masked,
                  std::map<std::string, const Node*>& by_name) {
    if (entry.is_scalar() && !is_known(entry)) return;
    const CheckSpec spec = read_check(entry.is_scalar() ? settled(entry) : entry);
    const LintedCheck linted = lint_check(spec, values_, masked);
    errors_.insert(errors_.end(), linted.errors.begin(), linted.errors.end());
    if (linted.built) attempt(errors_, [&] { require_single_fields(*linted.built); });
    // A suite of one table is given the others when it runs.
    if (names_its_tables_ && whole_.has_every_file) attempt(errors_, [&] { require_tables(spec, linted.built); });
    const Node* name = spec.arguments.find("name");
    if (name == nullptr || name->text.empty()) return;
    const auto [first, is_new] = by_name.emplace(settled(*name).text, &entry);
    if (is_new) return;
    const std::string shown = mentions_any(spec.arguments, masked) ? "alike" : quote(without_defaults(name->text));
    name->fail(format("two checks of a table are named {}{}", shown, bracketed_place(*first->second, "first in ")));
  }

  /// A run reads `tags[]` as a column if there is one of that very name, which only `types` can tell us.
  void require_single_fields(const Check& check) const {
    for (const std::string& field : fields_that_cannot_be_elements(check)) {
      const auto declares_it = [&](const TableEntry& table) {
        const Node* types = table.keys.find("types");
        return types != nullptr && types->find(field) != nullptr;
      };
      if (parse_list_field(field) && std::ranges::none_of(tables_.all, declares_it))
        check.spec.arguments.fail(say_elements_are_refused(field));
    }
  }

  void require_tables(const CheckSpec& spec, std::optional<Check> check) const {
    std::vector<std::string> names;
    const Node* table = spec.arguments.find("table");
    if (table != nullptr && table->is_scalar() && is_known(*table)) names.push_back(settled(*table).text);
    if (check) {
      name_tables_of_query(*check, tables_.names());
      for (const Measure& measure : check->claim.measures)
        std::ranges::copy(measure.table_names(), std::back_inserter(names));
    }
    for (const std::string& name : names) {
      if (!name.empty() && !tables_.find(name)) spec.arguments.fail(tables_.say_unknown(name));
    }
  }

  [[nodiscard]] bool knows_labels_in(const Node& node) const {
    if (node.key == "owner" || node.key == "tags") return is_known(node);
    return std::ranges::all_of(node.children, [&](const Node& child) { return knows_labels_in(child); });
  }

  /// What would only repeat another error.
  void lint_whole() {
    if (!has_checks_) errors_.push_back(root_.place() + "the suite has no checks");
    if (knows_labels_in(root_)) attempt(errors_, [&] { require_known_routes(root_, with_stand_ins(root_)); });
  }

  const Suite& suite_;
  const WholeSuite& whole_;
  const Node& root_;
  VariableValues values_;
  std::vector<std::string> errors_;
  TableEntries tables_;
  bool names_its_tables_ = false;
  bool has_checks_ = false;
  /// Of every table, since a check may name another's fields.
  std::vector<std::string> masked_;
  std::vector<Destination> destinations_;
};

/// With the position of its file among the suite's.
std::pair<size_t, LintError> placed(const std::string& error, const WholeSuite& whole) {
  for (size_t file = 0; file < whole.files.size(); ++file) {
    const std::string start = whole.files[file].path + ", line ";
    if (!error.starts_with(start)) continue;
    LintError found{.file = whole.files[file].path};
    std::from_chars(error.data() + start.size(), error.data() + error.size(), found.line);
    found.message = error.substr(error.find(": ", start.size()) + 2);
    return {file, found};
  }
  return {0, {.file = whole.files[0].path, .message = error}};
}

}  // namespace

std::vector<LintError> lint(const Suite& suite, const std::map<std::string, std::string>& vars) {
  // Only what is in a file knows its line.
  const Suite named{.yaml = suite.yaml, .path = suite.path.empty() ? "<suite>" : suite.path};
  const WholeSuite whole = read_whole_suite(named);
  std::vector<std::pair<size_t, LintError>> found;
  Result texts;
  std::vector<std::string> all = Linter(named, whole, vars).errors();
  if (whole.has_every_file) attempt(all, [&] { require_known_variables(whole.root, vars); });
  for (const std::string& error : all) {
    found.push_back(placed(error, whole));
    texts.warnings.push_back(escape_bad_bytes(hide_passwords(found.back().second.message)));
  }
  if (found.empty()) return {};
  // By itself it lacks the other files' tables, sets and variables, and their masks.
  if (const auto main_file = suite.path.empty() ? std::nullopt : suite_that_includes(suite.path))
    return {{.file = suite.path, .message = format("this file is a part of {0}; run `sluice lint {0}`", *main_file)}};
  texts = without_secrets_of(named, {.vars = vars}, std::move(texts));
  for (size_t i = 0; i < found.size(); ++i) found[i].second.message = texts.warnings[i];

  // A mistake in a set or in `defaults` is met once for each table.
  const auto order = [](const auto& each) { return std::tie(each.first, each.second.line, each.second.message); };
  std::ranges::sort(found, {}, order);
  found.erase(std::ranges::unique(found).begin(), found.end());
  std::vector<LintError> errors;
  for (auto& [file, error] : found) errors.push_back(std::move(error));
  return errors;
}

}  // namespace sluice
