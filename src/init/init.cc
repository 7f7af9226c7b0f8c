#include "init/init.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "connect/open.h"
#include "context/run_context.h"
#include "init/null_words.h"
#include "init/privacy.h"
#include "init/source_line.h"
#include "report/format.h"
#include "report/page.h"
#include "suite/settings.h"
#include "suite/table_entries.h"
#include "suite/variables.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

TableSpec spec_for(const Data& data, const Options& options) {
  Options own = options;
  if (!data.table.empty()) own.table.clear();
  TableSpec spec = std::move(load_suite({}, {data}, own, Variables(options.vars)).tables.at(0));
  spec.masked = options.mask;
  return spec;
}

std::set<std::string> top_level_names(const FoundFile& found, const TableSpec& spec, const Planning& planning) {
  const Table table({found}, {.options = spec.options,
                              .masked = spec.masked,
                              .any_mask = !spec.masked.empty(),
                              .resources = planning.resources});
  std::set<std::string> names;
  for (const Column& column : table.columns()) {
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
  for (const FoundFile& found : locate(all.where, all.masked)) {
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

std::vector<TableSpec> tables_in(const std::vector<std::string>& locations, const Options& options,
                                 const Planning& planning) {
  std::vector<TableSpec> tables;
  Data unnamed;
  for (const std::string& location : locations) {
    const Data data = split_binding(location, [](const std::string&) { return false; });
    if (data.table.empty()) unnamed.locations.push_back(location);
    if (!data.table.empty()) tables.push_back(spec_for(data, options));
  }
  if (unnamed.locations.empty()) return tables;
  const TableSpec all = spec_for(unnamed, options);
  std::error_code ignored;
  // A pipe can be read only once.
  const bool is_one = all.named || is_database(all.where, all.options) ||
                      std::ranges::any_of(unnamed.locations, [&](const std::string& path) {
                        return path == "-" || fs::is_fifo(path, ignored);
                      });
  const std::vector<Data> groups = is_one ? std::vector<Data>() : group_files(all, planning);
  if (groups.size() < 2) tables.push_back(all);
  for (size_t i = 0; groups.size() > 1 && i < groups.size(); ++i) tables.push_back(spec_for(groups[i], options));
  return tables;
}

std::string setting_line(const Node& setting) {
  std::vector<std::string> items;
  for (const Node& item : setting.children)
    items.push_back(setting.is_map() ? setting_line(item) : yaml_scalar(item.text));
  return format("{}: {}", yaml_scalar(setting.key),
                setting.is_map()    ? "{" + join(items, ", ") + "}"
                : setting.is_list() ? "[" + join(items, ", ") + "]"
                                    : yaml_scalar(setting.text));
}

std::string table_yaml(const TableProfile& table, const Keys& keys, const Options& options,
                       const std::string& suite_path, const Value& now) {
  std::vector<std::string> lines;
  const std::vector<std::string> null_values = null_values_lines(table.spec.options);
  for (const auto& [name, text] : options.settings) {
    const bool is_written_below = name == "null_values" && !null_values.empty();
    if (!is_written_below) lines.push_back(setting_line(setting_from_text(name, text)));
  }
  lines.insert(lines.end(), table.setting_lines.begin(), table.setting_lines.end());
  // These name fields in keys, where `${` is no variable and takes no escape.
  const auto null_values_at = std::ssize(lines);
  std::vector<std::string> personal = fields_to_mask(table);
  std::ranges::transform(personal, personal.begin(), yaml_scalar);
  if (!personal.empty())
    lines.push_back(
        format("masked: [{}]  # these look personal, so no report shows their values", join(personal, ", ")));
  lines.emplace_back("checks:");
  for (const std::string& check : propose_checks(table, keys, now)) lines.push_back("  " + check);
  std::ranges::transform(lines, lines.begin(), without_variables);
  lines.insert(lines.begin() + null_values_at, null_values.begin(), null_values.end());
  return format("  {}:\n    {}\n    {}\n", yaml_scalar(table.spec.name), source_line(table, suite_path),
                join(lines, "\n    "));
}

std::string values_of(const ColumnProfile& column, const TableProfile& table) {
  if (column.hidden) return std::string(kMasked);
  const auto show = [&](const Value& value) {
    return to_text(value).substr(0,
                                 column.kind == Kind::Date && value.exact % kNanosPerDay == 0 ? 10 : std::string::npos);
  };
  if (column.least.present() && column.kind != Kind::Boolean)
    return format("{} to {}", show(column.least), show(column.greatest));
  std::vector<std::string> common;
  for (const auto& [text, count] : column.commonest) {
    if (common.size() < 3 && count > 1)
      common.push_back(format("{} ({})", plain_cell({Cell::Kind::Text, std::string(first_code_points(text, 20))}),
                              percentage(count, table.rows)));
  }
  return join(common, ", ");
}

void write_profile(Page& page, const TableProfile& table) {
  page.line(0, {{table.spec.name, Ink::Strong},
                {format("  {} rows, {}", grouped(table.rows), counted(table.columns.size(), "column"))}});
  std::vector<std::vector<Page::Span>> rows(1);
  for (const char* heading : {"column", "type", "missing", "empty", "distinct", "range or commonest values"})
    rows[0].push_back({heading, Ink::Faint});
  for (const ColumnProfile& column : table.columns) {
    rows.push_back({{column.name},
                    {column.kind == Kind::Decimal ? "number" : std::string(to_string(column.kind))},
                    {grouped(column.missing)},
                    {grouped(column.empty_strings)},
                    {grouped(column.distinct)},
                    {values_of(column, table)}});
  }
  page.grid(2, std::move(rows), std::vector<bool>(6, true));
  page.gap();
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
    for (TableSpec& spec : tables_in(locations, options, planning)) {
      while (!names.insert(spec.name).second) spec.name += "_";
      tables.push_back(profile_table(std::move(spec), options.settings.contains("header"), planning));
    }
    require_masks_to_match(tables, options.mask);
    const std::vector<Keys> keys = find_keys(tables, planning.resources);
    Page page(terminal);
    std::string yaml =
        "# A first suite, which passes on the data that it was made from. Read it, and keep what should hold "
        "tomorrow.\n# `sluice rules` lists what else can be checked.\ntables:\n";
    for (size_t i = 0; i < tables.size(); ++i) {
      write_profile(page, tables[i]);
      yaml += (i > 0 ? "\n" : "") + table_yaml(tables[i], keys[i], options, suite_path, planning.now);
    }
    return FirstSuite{page.text(), yaml};
  });
}

}  // namespace sluice
