// The only file that includes CLI11, which is slow to compile.
#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "sluice/sluice.h"
#include "suite/settings.h"

namespace sluice {
namespace {

using Command = CommandLine::Command;
using Take = std::function<void(const std::string&)>;

std::string flag_of(const Setting& setting) {
  std::string name(setting.about.name == "format" ? "input-format" : setting.about.name);
  std::ranges::replace(name, '_', '-');
  return "--" + name;
}

int64_t whole_number(const std::string& option, const std::string& text, int64_t most = INT64_MAX) {
  Node node = Node::scalar(text);
  node.key = option;
  return std::min(static_cast<int64_t>(node.as_count()), most);
}

class Parser {
 public:
  Parser() {
    app_.require_subcommand(1);
    app_.set_version_flag("--version", format("sluice {}", version()));
    app_.footer(
        "Start with:  sluice check orders.csv --not-null order_id --unique order_id\nExit status: 0 the gate is open, "
        "1 the data failed, 2 something could not run.");
    add_check();
    add_init();
    start("import", "Print a dbt, Great Expectations or ODCS file as a suite", Command::Import);
    operands("FILE", "The file to import", 1)->required();
    output();
    start("sql", "Print the SQL for a suite", Command::Sql);
    add_suite_options();
    option("--dialect", "NAME", "postgres (the default), duckdb or spark",
           [this](const std::string& name) { line_.dialect = name; });
    start("rules", "List the rules, or explain one", Command::Rules);
    operands("NAME", "The rule to explain", 1);
    current_->add_flag("--schema", line_.schema, "Print the JSON Schema of a suite, for editors");
    current_->add_flag("--markdown", line_.markdown, "Print all rules as a Markdown page");
    add_history();
    start("completion", "Print a completion script for bash, zsh or fish", Command::Print);
    operands("SHELL", "bash, zsh or fish", 1)->required();
  }

  CommandLine parse(std::vector<std::string> arguments) {
    if (arguments.empty()) return {.text = app_.help()};
    require_known(arguments);
    std::ranges::reverse(arguments);
    try {
      app_.parse(arguments);
    } catch (const CLI::CallForVersion& version) {
      return {.text = format("{}\n", version.what())};
    } catch (const CLI::Success&) {
      return {.text = app_.help()};
    } catch (const CLI::ParseError& problem) {
      fail("{}; see `sluice {}--help`", hide_passwords(problem.what()),
           app_.get_subcommands().empty() ? "" : app_.get_subcommands()[0]->get_name() + " ");
    }
    if (line_.command == Command::Print) line_.text = completion_script(line_.operands.at(0), words());
    if (!row_bounds_.empty()) line_.checks.push_back(format("row_count: {{{}}}", join(row_bounds_, ", ")));
    return line_;
  }

 private:
  void start(const std::string& name, const std::string& help, Command command) {
    current_ = app_.add_subcommand(name, help)->callback([this, command] { line_.command = command; });
    group_ = "Options";
  }

  /// `take` gets each use of it, in the order in which all options were given.
  void option(const std::string& name, const std::string& value_name, const std::string& help, const Take& take) {
    current_->add_option_function<std::string>(name, take, help)
        ->type_name(value_name)
        ->trigger_on_parse()
        ->group(group_);
  }
  void option(const std::string& name, const std::string& value_name, const std::string& help, std::string& target) {
    current_->add_option(name, target, help)->type_name(value_name)->group(group_);
  }
  CLI::Option* operands(const std::string& name, const std::string& help, int most) {
    CLI::Option* added = current_->add_option(name, line_.operands, help)->type_name("");
    return most == 1 ? added->expected(1)->allow_extra_args(false) : added;
  }
  void output() { option("-o,--output", "FILE", "Write the suite here, unless that file exists", line_.output); }

  void add_settings(Setting::Group group) {
    for (const Setting& setting : all_settings()) {
      if (setting.group != group) continue;
      const std::string key(setting.about.name);
      if (setting.about.type == Parameter::Type::Boolean) {
        current_
            ->add_flag_function(
                flag_of(setting),
                [this, key](int64_t count) { line_.options.settings[key] = count > 0 ? "true" : "false"; },
                std::string(setting.about.help))
            ->group(group_);
        continue;
      }
      option(flag_of(setting), "VALUE", std::string(setting.about.help),
             [this, key, adds = setting.about.type == Parameter::Type::NamesOrMap](const std::string& text) {
               std::string& stored = line_.options.settings[key];
               stored = adds && !stored.empty() ? stored + "," + text : text;
             });
    }
  }

  void add_data_options() {
    option("--table", "NAME", "Select a table of the suite, or name the one given", line_.options.table);
    option("--mask", "A[,B]", "Keep these fields' values out of every report", [this](const std::string& list) {
      for (const std::string& field : split(list, ',')) line_.options.mask.emplace_back(trim(field));
    });
    option("--now", "TIME", "The ISO 8601 time that stands for the present", line_.options.now);
    option("--threads", "N", "The default is every core",
           [this](const std::string& n) { line_.options.threads = whole_number("--threads", n, INT32_MAX); });
    option("--memory-limit", "SIZE", "Keys past it go to temporary files, as in 512MB", line_.options.memory_limit);
    group_ = "Reading";
    add_settings(Setting::Reading);
  }

  void add_suite_options() {
    operands("DATA",
             "Files, folders, globs, - or URLs, which together are one table. NAME=DATA binds a table of the suite", 0);
    group_ = "Checks";
    option("-s,--suite", "FILE", "The suite. The default is ./sluice.yaml, unless checks are given here", line_.suite);
    const auto shorthand = [this](const char* rule) {
      return [this, rule](const std::string& list) {
        std::vector<std::string> fields = split(list, ',');
        for (std::string& field : fields) field = quote(trim(field));
        line_.checks.push_back(format("{}: [{}]", rule, join(fields, ", ")));
      };
    };
    option("--not-null", "A[,B]", "One check that these fields have values", shorthand("not_null"));
    option("--unique", "A[,B]", "One check that this key is not repeated", shorthand("unique"));
    option("--min-rows", "N", "The fewest rows",
           [this](const std::string& n) { row_bounds_.push_back(format("min: {}", whole_number("--min-rows", n))); });
    option("--max-rows", "N", "The most rows",
           [this](const std::string& n) { row_bounds_.push_back(format("max: {}", whole_number("--max-rows", n))); });
    option("--var", "NAME=VALUE", "A value for ${NAME} in the suite", [this](const std::string& pair) {
      if (pair.find('=') == std::string::npos) fail("--var takes NAME=VALUE");
      line_.options.vars[pair.substr(0, pair.find('='))] = pair.substr(pair.find('=') + 1);
    });
    group_ = "Options";
    add_data_options();
  }

  void add_check() {
    start("check", "Run the gate", Command::Check);
    add_suite_options();
    Options& options = line_.options;
    group_ = "Output";
    option("--format", "NAME", "Standard output as text (the default), json, junit or markdown", line_.format);
    option("--report", "FILE", "Also write a .html, .json, .xml or .md report. May be repeated",
           [&options](const std::string& path) { options.reports.push_back(path); });
    option("--failed-rows", "FILE", "Write every violating row to a .csv, .jsonl or .parquet file",
           options.failed_rows);
    add_settings(Setting::Publishing);
    current_->add_flag("--dry-run", options.dry_run, "Run everything, but write only reports and join no baseline")
        ->group(group_);
    current_->add_flag("--strict", options.strict, "Close the gate on any warning")->group(group_);
    option("--max-record-anomalies", "N", "For each check; the default is 10", [&options](const std::string& n) {
      options.max_record_anomalies = whole_number("--max-record-anomalies", n, INT32_MAX);
    });
    option("--max-source-records", "N", "For each Shape Anomaly; the default is 10", [&options](const std::string& n) {
      options.max_source_records = whole_number("--max-source-records", n, INT32_MAX);
    });
    group_ = "History";
    option("--scan-id", "N", "This scan's number. The default is the next in the history",
           [&options](const std::string& n) { options.scan_id = whole_number("--scan-id", n); });
    option("--history", "FILE", "The default is .sluice/history.db beside the suite", options.history);
    current_->add_flag("--no-history", options.no_history, "Neither read nor write the history")->group(group_);
  }

  void add_init() {
    start("init", "Profile the data and print a first suite", Command::Init);
    operands("DATA",
             "Files, folders, globs, - or URLs. Files with other columns are other tables, and NAME=DATA names one", 0)
        ->required();
    output();
    add_data_options();
  }

  void add_history() {
    start("history", "Show past scans and each check's trend", Command::History);
    option("-s,--suite", "FILE", "The suite whose history to show. The default is the one in this folder", line_.suite);
    option("--history", "FILE", "The history itself", line_.options.history);
    option("--table", "NAME", "Only this table", line_.options.table);
    option("--last", "N", "How many scans to show; the default is 15",
           [this](const std::string& n) { line_.last = whole_number("--last", n); });
    option("--accept", "SCAN", "Make this scan the new baseline for `max_change`, of --table or of all its tables",
           [this](const std::string& n) {
             line_.accept = whole_number("--accept", n.substr(n.starts_with('#') ? 1 : 0));
           });
    option("--format", "NAME", "text (the default) or json", line_.format);
  }

  [[nodiscard]] std::vector<CommandWords> words() const {
    std::vector<CommandWords> all;
    for (const CLI::App* command : app_.get_subcommands({})) {
      all.push_back({command->get_name(), command->get_description()});
      for (const CLI::Option* each : command->get_options()) {
        for (const std::string& name : each->get_lnames())
          all.back().options.emplace_back("--" + name, each->get_description());
      }
    }
    return all;
  }

  /// Names the nearest command or option to a mistyped one, and joins `--trim true`, which would read as data.
  void require_known(std::vector<std::string>& arguments) const {
    if (arguments[0] == "help") arguments = {"--help"};
    if (arguments[0].starts_with('-')) return;
    const std::vector<CommandWords> commands = words();
    const auto command = std::ranges::find(commands, arguments[0], &CommandWords::command);
    std::vector<std::string> names;
    if (command == commands.end()) {
      std::ranges::transform(commands, std::back_inserter(names), &CommandWords::command);
      fail("unknown command {}{}", quote(hide_passwords(arguments[0])),
           arguments[0].find('.') != std::string::npos ? "; to check data, write `sluice check` before it"
                                                       : did_you_mean(arguments[0], names));
    }
    for (const auto& entry : command->options) names.push_back(entry.first);
    for (size_t i = 1; i < arguments.size() && arguments[i] != "--"; ++i) {
      const std::string name = arguments[i].substr(0, arguments[i].find('='));
      if (!name.starts_with("--") || name.find(' ') != std::string::npos) continue;
      if (std::ranges::find(names, name) == names.end())
        fail("`sluice {}` has no option {}{}", arguments[0], name, did_you_mean(name, names));
      const bool is_switch = std::ranges::any_of(all_settings(), [&](const Setting& setting) {
        return setting.about.type == Parameter::Type::Boolean && flag_of(setting) == arguments[i];
      });
      if (!is_switch || i + 1 == arguments.size() || (arguments[i + 1] != "true" && arguments[i + 1] != "false"))
        continue;
      arguments[i] += "=" + arguments[i + 1];
      arguments.erase(arguments.begin() + static_cast<int64_t>(i) + 1);
    }
  }

  CLI::App app_{"Sluice checks a table before it is published, shows the rows at fault, and opens or closes the gate.",
                "sluice"};
  CLI::App* current_ = nullptr;
  std::string group_;
  CommandLine line_;
  std::vector<std::string> row_bounds_;
};

}  // namespace

CommandLine parse_command_line(std::vector<std::string> arguments) { return Parser().parse(std::move(arguments)); }

}  // namespace sluice
