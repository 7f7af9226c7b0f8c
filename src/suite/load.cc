// Joins a suite's tables with the data and the options that a run was given.
#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/limits.h"
#include "base/os/descriptor.h"
#include "suite/check_id.h"
#include "suite/settings.h"
#include "suite/suite.h"
#include "suite/variables.h"

namespace sluice {
namespace {

constexpr size_t kMostExamples = 1000;

void name_checks(TableSpec& table) {
  std::set<std::string> taken;
  for (const Check& check : table.checks) {
    if (!check.name.empty() && !taken.insert(check.name).second)
      fail("{}two checks of {} are named {}", check.place, table.name, quote(check.name));
  }
  std::map<std::string, int> copies;
  for (Check& check : table.checks) {
    if (!check.name.empty()) continue;
    const bool lists_fields = !check.claim.fields.empty() && !check.claim.measures_for;
    const std::string plain =
        format("{}{}", check.rule->name, lists_fields ? "(" + list_of(check.claim.fields, 25) + ")" : "");
    for (check.name = plain; !taken.insert(check.name).second;)
      check.name = format("{} #{}", plain, ++copies[plain] + 1);
  }
}

/// Which of the checks that Sluice adds a table's own checks have taken over.
struct OwnSay {
  void note(const CheckSpec& spec) {
    const Node& arguments = spec.arguments;
    // A count of some of the rows, or one that is only capped, says nothing about whether there must be any.
    if (arguments.find("filter") != nullptr) return;
    const Node* min = arguments.find("min");
    on_being_empty |= spec.rule == "row_count" && min != nullptr && !min->is_null();
    on_being_malformed |= spec.rule == "well_formed";
  }

  bool on_being_empty = false;
  bool on_being_malformed = false;
};

/// So that an empty or malformed table is never green by accident.
void add_guards(TableSpec& table, const OwnSay& say) {
  const auto add = [&](CheckSpec spec) {
    spec.id = "added " + spec.rule;
    table.checks.push_back(build_check(std::move(spec), {}));
    table.checks.back().added = true;
  };
  if (!table.selected) table.checks.clear();
  if (!say.on_being_empty) add(CheckSpec("row_count").add("min", "1"));
  if (!say.on_being_malformed) add(CheckSpec("well_formed"));
}

class Loader {
 public:
  Loader(const Suite& suite, const Options& options, const Variables& variables)
      : suite_(suite),
        options_(options),
        variables_(variables),
        base_(suite.path.substr(0, suite.path.rfind('/') + 1)) {}

  LoadedSuite load(const std::vector<Data>& data) {
    result_.strict = options_.strict;
    read_document();
    for (const Data& item : data) bind(item);
    choose_tables();
    for (size_t i = 0; i < needed_.size(); ++i) load_table(*needed_[i]);
    for (Entry& entry : entries_) {
      if (!entry.spec) continue;
      add_guards(*entry.spec, entry.say);
      name_checks(*entry.spec);
      result_.tables.push_back(std::move(*entry.spec));
    }
    return std::move(result_);
  }

 private:
  struct Entry {
    std::string name;
    Node keys;
    std::optional<Data> data;
    bool selected = false;
    std::optional<TableSpec> spec;
    OwnSay say;
  };

  static size_t limit(const Node& root, const char* key, std::optional<int> option) {
    const Node* node = root.find(key);
    const uint64_t value = option ? static_cast<uint64_t>(*option) : node != nullptr ? node->as_count() : 10;
    if (value > kMostExamples) (option ? Node() : *node).fail(format("`{}` must be from 0 to {}", key, kMostExamples));
    return value;
  }

  void read_document() {
    if (suite_.yaml.size() > kMaxSuiteBytes) fail("the suite is larger than the limit of {} MiB", kMaxSuiteBytes >> 20);
    Node root = parse_yaml(suite_.yaml, suite_.path);
    if (root.is_scalar() || root.is_list()) root.fail("a suite is a map with `checks` or `tables` at its top level");
    root.type = Node::Type::Map;
    result_.max_record_anomalies = limit(root, "max_record_anomalies", options_.max_record_anomalies);
    result_.max_source_records = limit(root, "max_source_records", options_.max_source_records);
    std::erase_if(root.children, [](const Node& entry) {
      return std::ranges::find(suite_limits(), entry.key, &Parameter::name) != suite_limits().end();
    });
    const Node* tables = root.find("tables");
    one_table_ = tables == nullptr;
    if (one_table_) {
      entries_.push_back({options_.table, root});
      return;
    }
    for (const Node& entry : root.children) {
      if (&entry == tables) continue;
      if (entry.key != "checks") find_setting(entry);
      entry.fail(format("`{}` belongs under one of the `tables`", entry.key));
    }
    if (!tables->is_map() || tables->children.empty())
      tables->fail("`tables` must be a map from each table's name to its keys");
    for (const Node& entry : tables->children) entries_.push_back({entry.key, entry});
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const Entry& entry : entries_) {
      if (!entry.name.empty()) all.push_back(entry.name);
    }
    return all;
  }

  Entry* find(const std::string& name) {
    const auto found = std::ranges::find(entries_, name, &Entry::name);
    return found != entries_.end() && !name.empty() ? &*found : nullptr;
  }

  /// Whether some check has `table: name`.
  [[nodiscard]] bool is_referred_to(const std::string& name) const {
    const std::function<bool(const Node&)> refers = [&](const Node& node) {
      return (node.key == "table" && node.text == name) || std::ranges::any_of(node.children, refers);
    };
    return std::ranges::any_of(entries_, [&](const Entry& entry) {
      return entry.keys.find("checks") != nullptr && refers(*entry.keys.find("checks"));
    });
  }

  Entry& entry_for(const Data& data) {
    if (Entry* named = find(data.table.empty() ? options_.table : data.table)) return *named;
    if (!data.table.empty() && is_referred_to(data.table)) return entries_.emplace_back(data.table);
    if (one_table_ && entries_[0].name.empty()) entries_[0].name = data.table;
    if (one_table_ && (data.table.empty() || entries_[0].name == data.table)) return entries_[0];
    if (const std::string& name = data.table.empty() ? options_.table : data.table; !name.empty()) {
      fail("the suite has no table named {}{}", quote(name), did_you_mean(name, names()));
    }
    if (Entry* alike = data.locations.empty() ? nullptr : find(stem_of(data.locations[0]))) return *alike;
    const auto lacks_source = [&](const Entry& entry) {
      return entries_.size() == 1 ||
             (!entry.data && entry.keys.find("source") == nullptr && entry.keys.find("checks") != nullptr);
    };
    if (std::ranges::count_if(entries_, lacks_source) != 1) {
      fail("the suite has several tables ({}); say which one this data is with --table NAME, or write NAME=DATA",
           list_of(names(), 10));
    }
    return *std::ranges::find_if(entries_, lacks_source);
  }

  void bind(const Data& data) {
    std::vector<Data> pieces = {data};
    if (data.table.empty() && !data.source) {
      pieces.clear();
      for (const std::string& location : data.locations)
        pieces.push_back(split_binding(
            location, [this](const std::string& name) { return find(name) != nullptr || is_referred_to(name); }));
    }
    for (Data& piece : pieces) {
      const bool unnamed = piece.table.empty();
      if (unnamed && !only_.empty()) piece.table = only_;
      Entry& entry = entry_for(piece);
      if (unnamed) only_ = entry.name;
      if (entry.data && (entry.data->source || piece.source)) fail("the table {} is given twice", quote(entry.name));
      if (!entry.data) entry.data = Data{.source = piece.source};
      entry.data->locations.insert(entry.data->locations.end(), piece.locations.begin(), piece.locations.end());
    }
  }

  void choose_tables() {
    const std::string& only = options_.table.empty() ? only_ : options_.table;
    if (!one_table_ && !only.empty() && find(only) == nullptr)
      fail("the suite has no table named {}{}", quote(only), did_you_mean(only, names()));
    for (Entry& entry : entries_) {
      entry.selected = one_table_ ? &entry == entries_.data() : only.empty() || entry.name == only;
      if (entry.selected) needed_.push_back(&entry);
    }
    const bool for_one_table = !suite_.extra_checks.empty() || options_.settings.contains("publish") ||
                               options_.settings.contains("quarantine");
    if (for_one_table && needed_.size() > 1)
      fail("the suite has several tables ({}); say which one the options are for with --table NAME",
           list_of(names(), 10));
    any_selected_bound_ = std::ranges::any_of(needed_, [](const Entry* entry) { return entry->data.has_value(); });
  }

  /// Whether the run's own settings are for this table.
  [[nodiscard]] bool takes_options(const Entry& entry) const {
    return entry.selected && (entry.data || !any_selected_bound_);
  }

  [[nodiscard]] bool has_option(const Entry& entry, const std::string& key) const {
    return takes_options(entry) && options_.settings.contains(key);
  }

  [[nodiscard]] SqlReader reader_of_query(const Entry& entry) const {
    if (entry.keys.find("query") == nullptr || entry.keys.find("driver") != nullptr || has_option(entry, "driver"))
      return SqlReader::Unknown;
    std::vector<std::string> locations = entry.data ? entry.data->locations : std::vector<std::string>();
    if (const Node* written = entry.keys.find("source"); written != nullptr && !entry.data) {
      Node source = *written;
      expand_variables(source, variables_);
      locations = source.as_texts();
    }
    const std::string location = locations.empty() ? "" : lower(locations[0]);
    if (location.starts_with("postgres")) return SqlReader::Postgres;
    return location.starts_with("sqlite") ? SqlReader::Sqlite : SqlReader::Unknown;
  }

  /// Data given in place of a table's `source` is a sample or a fix, and must never replace what the suite publishes.
  void keep_stand_in_from_destinations(Entry& entry) const {
    const bool stands_in = entry.keys.find("source") != nullptr && (entry.data || has_option(entry, "source"));
    if (!stands_in || !entry.selected) return;
    if (has_option(entry, "publish")) {
      std::erase_if(entry.keys.children,
                    [](const Node& key) { return key.key == "publish" || key.key == "quarantine"; });
    } else if (const Node* publish = entry.keys.find("publish"); publish != nullptr && !options_.dry_run) {
      const bool in_memory = entry.data && entry.data->source;
      publish->fail(
          format("this data stands in for the table's `source`, so it does not go where the suite publishes; {}",
                 in_memory ? "give `dry_run=True` to only check it"
                           : "give --publish PATH to publish it elsewhere or --dry-run to only check it (in Python, "
                             "`publish=PATH` or `dry_run=True`), or take `source` out of the suite"));
    }
  }

  void apply_settings(Entry& entry, TableSpec& table) const {
    if (entry.keys.is_scalar() || entry.keys.is_list())
      entry.keys.fail(format("the table {} must be a map of keys such as `source` and `checks`", quote(entry.name)));
    keep_stand_in_from_destinations(entry);
    const SqlReader reader = reader_of_query(entry);
    for (Node& key : entry.keys.children) {
      if (key.key == "checks" || (key.key == "source" && entry.data) ||
          (!entry.selected && find_setting(key).group == Setting::Publishing))
        continue;
      expand_variables(key, variables_, reader);
      find_setting(key).apply(key, base_, table);
    }
    if (entry.data) {
      table.where = {entry.data->locations, ""};
      table.source = entry.data->source;
    }
    if (takes_options(entry)) {
      for (const auto& [name, text] : options_.settings) {
        const Node node = setting_from_text(name, text);
        find_setting(node).apply(node, "", table);
      }
    }
    Locale& locale = table.options.locale;
    if (locale.decimal == locale.thousands)
      entry.keys.fail("`decimal` and `thousands` must differ; with `thousands: .`, set `decimal: \",\"`");
    if (!table.quarantine.empty() && table.publish.empty())
      entry.keys.fail("`quarantine` needs `publish` too, for the rows that are not set aside");
  }

  void load_table(Entry& entry) {
    TableSpec& table = entry.spec.emplace(entry.name, !entry.name.empty(), entry.selected);
    apply_settings(entry, table);
    if (!table.named) {
      const std::string stem = table.where.locations.empty() ? "data" : stem_of(table.where.locations[0]);
      table.name = table.options.table.empty() ? stem : table.options.table;
    }
    Node checks = entry.keys.find("checks") != nullptr ? *entry.keys.find("checks") : Node();
    if (!checks.is_list() && !checks.is_null()) checks.fail("`checks` must be a list: start each check with `- `");
    if (!entry.selected) {
      // All that matters of a table that is only looked in is whether it has its own say on being empty or malformed.
      std::erase_if(checks.children, [](const Node& item) {
        return item.find("row_count") == nullptr && item.find("well_formed") == nullptr && item.text != "well_formed";
      });
    }
    std::vector<CheckSpec> as_written;
    for (Node& item : checks.children) {
      const Node written = item;
      expand_variables(item, variables_);
      // A rule with no arguments may itself come from a variable.
      as_written.push_back(read_check(written.is_scalar() ? item : written));
    }
    for (size_t i = 0; entry.selected && i < suite_.extra_checks.size(); ++i)
      as_written.push_back(read_check(checks.children.emplace_back(parse_yaml(suite_.extra_checks[i], ""))));
    assign_ids(as_written);
    std::vector<std::string> masked = table.masked;
    masked.insert(masked.end(), options_.mask.begin(), options_.mask.end());
    for (size_t i = 0; i < as_written.size(); ++i) {
      Check& check =
          table.checks.emplace_back(build_check(read_check(checks.children[i]), table.options.locale.zone, masked));
      check.spec = as_written[i];
      check.id = check.spec.id;
      entry.say.note(as_written[i]);
      need_tables_of(check, table.name);
    }
  }

  void need_tables_of(const Check& check, const std::string& own_table) {
    for (const Measure& measure : check.claim.measures) {
      if (measure.other_table.empty() || measure.other_table == own_table) continue;
      Entry* other = find(measure.other_table);
      if (other == nullptr)
        fail("{}the suite has no table named {}{}", check.place, quote(measure.other_table),
             did_you_mean(measure.other_table, names()));
      if (std::ranges::find(needed_, other) == needed_.end()) needed_.push_back(other);
    }
  }

  const Suite& suite_;
  const Options& options_;
  const Variables& variables_;
  std::string base_;
  bool one_table_ = true;
  std::vector<Entry> entries_;
  /// The table that data with no name was given for.
  std::string only_;
  bool any_selected_bound_ = false;
  std::vector<Entry*> needed_;
  LoadedSuite result_;
};

}  // namespace

Data split_binding(const std::string& location, const std::function<bool(const std::string&)>& is_table) {
  const size_t mark = location.find_first_of("=/:");
  if (mark == std::string::npos || mark == 0 || location[mark] != '=') return {"", {location}};
  const std::string name = location.substr(0, mark);
  const std::string first_name = location.substr(0, location.find('/'));
  const bool is_path = access(first_name.c_str(), F_OK) == 0 ||
                       (first_name.size() < location.size() && first_name.find_first_of("*?[") != std::string::npos);
  if (is_path && !is_table(name)) return {"", {location}};
  return {name, {location.substr(mark + 1)}};
}

Suite Suite::from_file(const std::string& path) { return {read_small_file(path, kMaxSuiteBytes), path}; }
Suite Suite::from_yaml(std::string yaml) { return {std::move(yaml)}; }

LoadedSuite load_suite(const Suite& suite, const std::vector<Data>& data, const Options& options,
                       const Variables& variables) {
  return Loader(suite, options, variables).load(data);
}

}  // namespace sluice
