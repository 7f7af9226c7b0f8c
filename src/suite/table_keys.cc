#include "suite/table_keys.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "suite/settings.h"
#include "suite/variables.h"
#include "suite/whole_suite.h"

namespace sluice {
namespace {

class KeyReader {
 public:
  KeyReader(const TableEntry& entry, const Options& options, const Variables& variables)
      : entry_(entry), options_(options), variables_(variables) {}

  [[nodiscard]] TableSpec read(const std::string& folder) const {
    const Node& keys = entry_.keys;
    if (keys.is_scalar() || keys.is_list())
      keys.fail(format("the table {} must be a map of keys such as `source` and `checks`", quote(entry_.name)));
    refuse_to_publish_stand_in();
    TableSpec table{.name = entry_.name, .named = !entry_.name.empty(), .selected = entry_.selected};
    table.is_stand_in = reads_other_data();
    apply_keys(folder, table);
    if (entry_.data) {
      table.where = {entry_.data->locations, ""};
      table.source = entry_.data->source;
    }
    if (entry_.takes_options) apply_options(table);
    if (table.options.locale.decimal == table.options.locale.thousands)
      keys.fail("`decimal` and `thousands` must differ; with `thousands: .`, set `decimal: \",\"`");
    if (!table.quarantine.empty() && table.publish.empty())
      keys.fail("`quarantine` needs `publish` too, for the rows that are not set aside");
    return table;
  }

 private:
  [[nodiscard]] bool has_key(std::string_view key) const { return entry_.keys.find(key) != nullptr; }
  [[nodiscard]] bool has_option(const std::string& key) const {
    return entry_.takes_options && options_.settings.contains(key);
  }

  /// Data given in place of a table's `source` is a sample or a fix, and must never replace what the suite publishes.
  [[nodiscard]] bool has_stand_in() const {
    return entry_.selected && has_key("source") && (entry_.data || has_option("source"));
  }

  /// Also for a table that is only looked in, and for another part of the same source.
  [[nodiscard]] bool reads_other_data() const {
    const auto is_replaced = [this](const char* key) { return has_option(key); };
    return has_key("source") &&
           (entry_.data || std::ranges::any_of(std::array{"source", "query", "table", "sheet"}, is_replaced));
  }

  void refuse_to_publish_stand_in() const {
    const Node* publish = entry_.keys.find("publish");
    if (!has_stand_in() || publish == nullptr || has_option("publish") || options_.dry_run) return;
    const bool in_memory = entry_.data && entry_.data->source;
    publish->fail(
        format("this data stands in for the table's `source`, so it does not go where the suite publishes; {}",
               in_memory ? "give `dry_run=True` to only check it"
                         : "give --publish PATH to publish it elsewhere or --dry-run to only check it (in Python, "
                           "`publish=PATH` or `dry_run=True`), or take `source` out of the suite"));
  }

  /// A key that does not apply is not read, so its variables need not be set.
  [[nodiscard]] bool applies(const Node& key) const {
    if (key.key == "checks") return false;
    if (key.key == "source" && entry_.data) return false;
    const bool is_destination = key.key == "publish" || key.key == "quarantine";
    if (is_destination && has_stand_in() && has_option("publish")) return false;
    if (key.key == "enabled") return entry_.selected;
    return entry_.selected || find_setting(key).group != Setting::Publishing;
  }

  [[nodiscard]] std::vector<std::string> locations() const {
    if (entry_.data) return entry_.data->locations;
    if (!has_key("source")) return {};
    Node source = *entry_.keys.find("source");
    expand_variables(source, variables_);
    return source.as_texts();
  }

  [[nodiscard]] SqlReader reader_of_query() const {
    if (!has_key("query") || has_key("driver") || has_option("driver")) return SqlReader::Unknown;
    const std::vector<std::string> all = locations();
    const std::string first = all.empty() ? "" : lower(all[0]);
    if (first.starts_with("postgres")) return SqlReader::Postgres;
    return first.starts_with("sqlite") ? SqlReader::Sqlite : SqlReader::Unknown;
  }

  void apply_keys(const std::string& folder, TableSpec& table) const {
    const SqlReader reader = reader_of_query();
    for (const Node& written : entry_.keys.children) {
      if (!applies(written)) continue;
      Node key = written;
      expand_variables(key, variables_, reader);
      find_setting(key).apply(key, folder_of(key, folder), table);
    }
  }

  void apply_options(TableSpec& table) const {
    for (const auto& [name, text] : options_.settings) {
      const Node key = setting_from_text(name, text);
      find_setting(key).apply(key, "", table);
    }
  }

  const TableEntry& entry_;
  const Options& options_;
  const Variables& variables_;
};

std::string name_from_data(const TableSpec& table) {
  if (!table.options.table.empty()) return table.options.table;
  return table.where.locations.empty() ? "data" : stem_of(table.where.locations[0]);
}

}  // namespace

TableSpec read_table_keys(const TableEntry& entry, const std::string& folder, const Options& options,
                          const Variables& variables) {
  TableSpec table = KeyReader(entry, options, variables).read(folder);
  if (!table.named) table.name = name_from_data(table);
  return table;
}

}  // namespace sluice
