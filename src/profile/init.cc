#include "profile/init.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "database/open.h"
#include "gate/gate.h"
#include "report/format.h"
#include "report/page.h"
#include "suite/settings.h"
#include "suite/variables.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

TableSpec spec_for(const Data& data, const Options& options) {
  Options own = options;
  if (!data.table.empty()) own.table.clear();
  TableSpec spec = std::move(load_suite({}, {data}, own).tables.at(0));
  spec.masked = options.mask;
  return spec;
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
      std::set<std::string> columns;
      for (const Table table({found}, {.options = all.options, .resources = planning.resources});
           const Column& column : table.columns())
        columns.insert(fold(column.name));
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

std::string source_line(const TableProfile& table, const std::string& suite_path) {
  std::vector<std::string> sources;
  for (std::string location : table.spec.where.locations) {
    if (location == "-") return "# source: the data came from standard input, so name it on the command line";
    const fs::path folder = fs::absolute(suite_path.empty() ? "suite.yaml" : suite_path).parent_path();
    const auto from_suite = [&](const std::string& path) {
      return path.starts_with('/')
                 ? path
                 : fs::absolute(path).lexically_normal().lexically_proximate(folder.lexically_normal()).string();
    };
    if (const auto database = sqlite_path(location, "")) location = "sqlite:///" + from_suite(*database);
    if (!is_url(location) && table.spec.options.driver.empty()) location = from_suite(location);
    location = hide_passwords(location);
    if (const size_t hidden = location.find("***"); hidden != std::string::npos)
      location.replace(hidden, 3, "${PASSWORD}");
    sources.push_back(yaml_scalar(location));
  }
  return "source: " + (sources.size() == 1 ? sources[0] : "[" + join(sources, ", ") + "]");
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
  for (const auto& [name, text] : options.settings) lines.push_back(setting_line(setting_from_text(name, text)));
  lines.insert(lines.end(), table.setting_lines.begin(), table.setting_lines.end());
  std::vector<std::string> personal;
  for (const ColumnProfile& column : table.columns) {
    // What is personal inside a struct is masked by its own name.
    const auto is_inside = [&](const ColumnProfile& other) {
      return other.personal && other.name.starts_with(column.name + ".");
    };
    if (column.personal && std::ranges::none_of(table.columns, is_inside)) personal.push_back(yaml_scalar(column.name));
  }
  if (!personal.empty())
    lines.push_back(
        format("masked: [{}]  # these look personal, so no report shows their values", join(personal, ", ")));
  lines.emplace_back("checks:");
  for (const std::string& check : propose_checks(table, keys, now)) lines.push_back("  " + check);
  return format("  {}:\n    {}\n    {}\n", yaml_scalar(table.spec.name), source_line(table, suite_path),
                without_variables(join(lines, "\n    ")));
}

std::string values_of(const ColumnProfile& column, const TableProfile& table) {
  if (column.personal || std::ranges::any_of(table.columns, [&](const ColumnProfile& other) {
        return other.personal &&
               (column.name.starts_with(other.name + ".") || other.name.starts_with(column.name + "."));
      })) {
    return std::string(kMasked);
  }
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
    Planning planning{Resources::from(options), now_of(options)};
    // Every column's keys are kept at once, so the usual limit would be filled far more often than by a suite.
    if (options.memory_limit.empty())
      planning.resources.memory_limit = std::min<uint64_t>(planning.resources.memory_limit, 1'000'000'000);
    std::vector<TableProfile> tables;
    std::set<std::string> names;
    for (TableSpec& spec : tables_in(locations, options, planning)) {
      while (!names.insert(spec.name).second) spec.name += "_";
      tables.push_back(profile_table(std::move(spec), planning));
    }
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
