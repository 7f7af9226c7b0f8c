#include "init/init.h"

#include <algorithm>
#include <set>

#include "context/run_context.h"
#include "init/dated_paths.h"
#include "init/find_tables.h"
#include "init/null_words.h"
#include "init/privacy.h"
#include "init/profile_page.h"
#include "init/propose.h"
#include "init/source_line.h"
#include "report/format.h"
#include "suite/settings.h"
#include "suite/variables.h"

namespace sluice {
namespace {

using Lines = std::vector<std::string>;

std::string setting_line(const Node& setting);

std::string value_of(const Node& setting) {
  Lines items;
  if (setting.is_map()) {
    for (const Node& entry : setting.children) items.push_back(setting_line(entry));
    return "{" + join(items, ", ") + "}";
  }
  if (setting.is_list()) {
    for (const Node& item : setting.children) items.push_back(item.text);
    return flow_yaml(list_node(items));
  }
  return yaml_scalar(setting.text);
}

std::string setting_line(const Node& setting) { return yaml_scalar(setting.key) + ": " + value_of(setting); }

/// The options that the user gave, and then those that the data turned out to need.
Lines reading_lines(const TableProfile& table, const Options& options) {
  const Lines null_values = null_values_lines(table.spec.options);
  Lines lines;
  for (const auto& [name, text] : options.settings) {
    const bool is_written_below = name == "null_values" && !null_values.empty();
    if (!is_written_below) lines.push_back(without_variables(setting_line(setting_from_text(name, text))));
  }
  for (const SettingLine& line : table.setting_lines)
    lines.push_back((line.is_suggestion ? "# " : "") + without_variables(line.text));
  // These name fields in keys, where `${` is no variable and takes no escape.
  lines.insert(lines.end(), null_values.begin(), null_values.end());
  return lines;
}

std::string table_yaml(const TableProfile& table, Keys keys, const Options& options, const std::string& suite_path,
                       const Planning& planning) {
  Lines lines = reading_lines(table, options);
  std::optional<BatchProfile> batches;
  if (table.dated) {
    batches = profile_batches(table, keys, planning);
    lines.insert(lines.begin(), format("batch: {}  # {} so far; `sluice check` takes those that are new or changed",
                                       table.dated->variable, grouped(table.dated->parts_by_batch.size())));
  }
  const std::vector<std::string> personal = fields_to_mask(table);
  if (!personal.empty()) {
    lines.push_back(format("masked: {}  # these look personal, so no report shows their values",
                           without_variables(flow_yaml(list_node(personal)))));
  }
  lines.emplace_back("checks:");
  for (const std::string& check : propose_checks(table, keys, batches, planning.now))
    lines.push_back("  " + without_variables(check));
  return format("  {}:\n    {}\n    {}\n", yaml_scalar(table.spec.name), source_line(table, suite_path),
                join(lines, "\n    "));
}

}  // namespace

FirstSuite first_suite(const std::vector<std::string>& locations, const Options& options, const std::string& suite_path,
                       const Terminal& terminal) {
  return cancellable([&] {
    const RunContext context = RunContext::from(options);
    Planning planning{context.resources, context.now};
    // Every column's keys are kept at once, so the usual limit would be filled far more often than by a suite.
    if (options.memory_limit.empty())
      planning.resources.memory_limit = std::min<uint64_t>(planning.resources.memory_limit, 1'000'000'000);
    std::vector<TableProfile> tables;
    std::set<std::string> names;
    for (TableSpec& spec : find_tables(locations, options, planning)) {
      spec.name = name_without_date(spec);
      while (names.contains(spec.name)) spec.name += "_";
      names.insert(spec.name);
      tables.push_back(profile_table(std::move(spec), options.settings.contains("header"), planning));
      tables.back().dated = find_dated_paths(tables.back());
    }
    require_masks_to_match(tables, options.mask);
    const std::vector<Keys> keys = find_keys(tables, planning.resources);
    Page page(terminal);
    std::string yaml =
        "# A first suite, which passes on the data that it was made from. Read it, and keep what should hold "
        "tomorrow.\n# `sluice rules` lists what else can be checked.\n"
        "keep_records: 30d  # the history keeps the rows that reports show, masked, for this long\ntables:\n";
    for (size_t i = 0; i < tables.size(); ++i) {
      write_profile(page, tables[i]);
      yaml += (i > 0 ? "\n" : "") + table_yaml(tables[i], keys[i], options, suite_path, planning);
    }
    return FirstSuite{page.text(), yaml};
  });
}

}  // namespace sluice
