#include "suite/option_catalogue.h"

#include <algorithm>
#include <initializer_list>

#include "suite/settings.h"

namespace sluice {
namespace {

using enum OptionType;
using enum Option::Group;
using CheckArgument = Option::CheckArgument;

std::vector<Option> check_options() {
  return {
      {.name = "not_null",
       .type = Fields,
       .group = Checks,
       .target = CheckArgument{.rule = "not_null"},
       .value_name = "A[,B]",
       .help = "One check that these fields have values"},
      {.name = "unique",
       .type = Fields,
       .group = Checks,
       .target = CheckArgument{.rule = "unique"},
       .value_name = "A[,B]",
       .help = "One check that this key is not repeated"},
      {.name = "min_rows",
       .type = Count,
       .group = Checks,
       .target = CheckArgument{.rule = "row_count", .argument = "min"},
       .value_name = "N",
       .help = "The fewest rows"},
      {.name = "max_rows",
       .type = Count,
       .group = Checks,
       .target = CheckArgument{.rule = "row_count", .argument = "max"},
       .value_name = "N",
       .help = "The most rows"},
      {.name = "var",
       .type = OptionType::Variables,
       .group = Checks,
       .target = &Options::vars,
       .value_name = "NAME=VALUE",
       .help = "A value for ${NAME} in the suite",
       .alias = "vars"},
      {.name = "select",
       .type = Words,
       .group = Checks,
       .target = &Options::select,
       .value_name = "SELECTOR",
       .help = "Only the tables that match stg_*, tag:NAME or owner:NAME; not:X leaves some out. May be repeated"},
      {.name = "batch",
       .type = Time,
       .group = Checks,
       .target = &Options::batch,
       .value_name = "X|A..B",
       .help = "Only this batch, or these. The default is those that are new, changed or not done"},
      {.name = "all_batches",
       .type = Switch,
       .group = Checks,
       .target = &Options::all_batches,
       .help = "Every batch, even if it is done"},
  };
}

std::vector<Option> general_options() {
  return {
      {.name = "table",
       .type = Text,
       .group = General,
       .target = &Options::table,
       .value_name = "NAME",
       .help = "Select a table of the suite, or name the one given"},
      {.name = "mask",
       .type = Fields,
       .group = General,
       .target = &Options::mask,
       .value_name = "A[,B]",
       .help = "Keep these fields' values out of every report",
       .alias = "masked"},
      {.name = "now",
       .type = Time,
       .group = General,
       .target = &Options::now,
       .value_name = "TIME",
       .help = "The ISO 8601 time that stands for the present"},
      {.name = "threads",
       .type = Count,
       .group = General,
       .target = &Options::threads,
       .value_name = "N",
       .help = "The default is every core"},
      {.name = "memory_limit",
       .type = Size,
       .group = General,
       .target = &Options::memory_limit,
       .value_name = "SIZE",
       .help = "Keys past it go to temporary files, as in 512MB"},
  };
}

std::vector<Option> report_options() {
  return {
      {.name = "report",
       .type = Paths,
       .group = Output,
       .target = &Options::reports,
       .value_name = "FILE",
       .help = "Also write a .html, .json, .xml or .md report. May be repeated",
       .alias = "reports",
       .salvaged = true},
      {.name = "failed_rows",
       .type = Path,
       .group = Output,
       .target = &Options::failed_rows,
       .value_name = "FILE",
       .help = "Write every violating row to a .csv, .jsonl or .parquet file",
       .salvaged = true},
  };
}

std::vector<Option> gate_options() {
  return {
      {.name = "dry_run",
       .type = Switch,
       .group = Output,
       .target = &Options::dry_run,
       .help = "Run everything, but write only reports and join no baseline",
       .salvaged = true},
      {.name = "strict",
       .type = Switch,
       .group = Output,
       .target = &Options::strict,
       .help = "Close the gate on any warning"},
      {.name = "max_record_anomalies",
       .type = Count,
       .group = Output,
       .target = &Options::max_record_anomalies,
       .value_name = "N",
       .help = "For each check; the default is 10",
       .suite_help = "The most Record Anomalies for one check, from 0 to 1000. The default is 10."},
      {.name = "max_source_records",
       .type = Count,
       .group = Output,
       .target = &Options::max_source_records,
       .value_name = "N",
       .help = "The most rows to show for one fault; the default is 10",
       .suite_help = "The most rows in a Shape Anomaly, from 0 to 1000. The default is 10."},
  };
}

std::vector<Option> history_options() {
  return {
      {.name = "scan_id",
       .type = Count,
       .group = Option::Group::History,
       .target = &Options::scan_id,
       .value_name = "N",
       .help = "This scan's number. The default is the next in the history"},
      {.name = "history",
       .type = Path,
       .group = Option::Group::History,
       .target = &Options::history,
       .value_name = "FILE|URL",
       .help = "A file or a postgresql:// URL. The default is .sluice/history.db beside the suite",
       .suite_help = "Where scans are recorded: a file, or a postgresql:// URL. The default is .sluice/history.db."},
      {.name = "env",
       .type = Text,
       .group = Option::Group::History,
       .target = &Options::env,
       .value_name = "NAME",
       .help = "Keep this run's past apart from that of runs with another name, or none"},
      {.name = "no_history",
       .type = Switch,
       .group = Option::Group::History,
       .target = &Options::no_history,
       .help = "Neither read nor write the history"},
  };
}

Option option_for(const Setting& setting, Option::Group group) {
  Option option{.name = setting.about.name,
                .type = setting.type,
                .group = group,
                .target = Option::TableKey{setting.about.name},
                .value_name = setting.type == Switch ? "" : "VALUE",
                .help = setting.about.help};
  if (!setting.option_name.empty()) {
    option.name = setting.option_name;
    option.alias = setting.about.name;
  }
  return option;
}

std::vector<Option> options_for(Setting::Group settings, Option::Group group) {
  std::vector<Option> options;
  for (const Setting& setting : all_settings()) {
    if (setting.group == settings) options.push_back(option_for(setting, group));
  }
  return options;
}

std::vector<Option> make_options() {
  std::vector<Option> all;
  for (const std::vector<Option>& some :
       {check_options(), general_options(), options_for(Setting::Reading, Reading), report_options(),
        options_for(Setting::Publishing, Output), gate_options(), history_options()})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

std::vector<Parameter> make_suite_keys() {
  const auto text = [](std::string_view name, std::string_view help) {
    return Parameter{.name = name, .type = Parameter::Type::Text, .need = Parameter::Optional, .help = help};
  };
  std::vector<Parameter> keys = {
      text("name", "What alerts and a history in PostgreSQL call the suite. The default is its file's name."),
      text("keep_records",
           "How long the history keeps the rows that reports show, as `30d`. By default it keeps none."),
      text("vars", "The values of the variables that neither `--var` nor the environment sets."),
      text("check_sets", "Lists of checks by name, for tables to `use`."),
      text("defaults", "Keys for each table of this file, and of the files that it includes."),
      {"include", Parameter::Type::Texts, Parameter::Optional,
       "More files of tables and sets: paths or globs, relative to this file."},
      text("notify", "Where to send alerts.")};
  keys.push_back(
      {.name = "gate",
       .type = Parameter::Type::Choice,
       .need = Parameter::Optional,
       .help = "Whether a failure holds back the whole `suite`, or only its `table` and those that refer to it.",
       .choices = {"suite", "table"}});
  for (const Option& option : all_options()) {
    if (option.suite_help.empty()) continue;
    keys.push_back({.name = option.name,
                    .type = parameter_type_of(option.type),
                    .need = Parameter::Optional,
                    .help = option.suite_help});
  }
  return keys;
}

}  // namespace

const std::vector<Option>& all_options() {
  static const std::vector<Option> options = make_options();
  return options;
}

bool is_option_of_diff(const Option& option) {
  constexpr std::string_view kOthers[] = {"mask",   "threads",    "memory_limit", "max_source_records",
                                          "report", "failed_rows"};
  return option.group == Reading || std::ranges::count(kOthers, option.name) > 0;
}

const std::vector<Parameter>& suite_keys() {
  static const std::vector<Parameter> keys = make_suite_keys();
  return keys;
}

std::vector<NamedOption> named_options() {
  std::vector<NamedOption> named;
  for (const Option& option : all_options()) {
    if (const auto* member = std::get_if<OptionMember>(&option.target))
      named.push_back({std::string(option.name), *member});
  }
  return named;
}

}  // namespace sluice
