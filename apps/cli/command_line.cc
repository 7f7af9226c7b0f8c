// The only file that includes CLI11, which is slow to compile.
#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>
#include <variant>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "cli/completion.h"
#include "cli/option_flags.h"
#include "cli/spelling.h"
#include "sluice/sluice.h"

namespace sluice {
namespace {

using Command = CommandLine::Command;
using Take = std::function<void(const std::string&)>;

std::string heading_of(Option::Group group) {
  switch (group) {
    case Option::Group::Checks:
      return "Checks";
    case Option::Group::General:
      return "Options";
    case Option::Group::Reading:
      return "Reading";
    case Option::Group::Output:
      return "Output";
    case Option::Group::History:
      return "History";
  }
  unreachable();
}

uint16_t port_number(const std::string& text) {
  const int64_t port = whole_number("--port", text);
  if (port > UINT16_MAX) fail("--port must be from 0 to {}, not {}", UINT16_MAX, port);
  return static_cast<uint16_t>(port);
}

/// The member that an option sets, if that is a T.
template <typename T>
T* member_of(Options& options, const Option& option) {
  const auto* any_member = std::get_if<OptionMember>(&option.target);
  const auto* member = std::get_if<T Options::*>(any_member);
  return member != nullptr ? &(options.*(*member)) : nullptr;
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
    add_diff();
    add_init();
    add_import();
    add_lint();
    add_sql();
    add_rules();
    add_history();
    add_show();
    add_anomalies();
    add_triage();
    add_waive();
    add_batches();
    add_skip();
    add_readmit();
    add_serve();
    add_token();
    add_completion();
  }

  CommandLine parse(std::vector<std::string> arguments) {
    if (arguments.empty() || arguments[0] == "help") return {.text = app_.help()};
    // Only the service runs this one, so it is in no help, completion or suggestion.
    if (arguments[0] == "serve-child") return {.command = Command::ServeChild};
    const bool names_a_command = !arguments[0].starts_with('-');
    if (names_a_command) {
      require_known_words(arguments, words());
      arguments = with_empty_values_apart(with_switch_values_joined(arguments));
    }
    // CLI11 takes them from the back.
    std::ranges::reverse(arguments);
    try {
      app_.parse(arguments);
    } catch (const CLI::CallForVersion& version) {
      return {.text = format("{}\n", version.what())};
    } catch (const CLI::Success&) {
      return {.text = app_.help()};
    } catch (const CLI::ParseError& problem) {
      const std::vector<CLI::App*> chosen = app_.get_subcommands();
      fail("{}; see `sluice {}--help`", hide_passwords(problem.what()),
           chosen.empty() ? "" : chosen[0]->get_name() + " ");
    }
    if (completion_->parsed()) return {.text = completion_script(line_.operands.at(0), words())};
    line_.options = flags_.options;
    line_.checks = flags_.checks();
    for (const CLI::Option* option : app_.get_subcommands().at(0)->parse_order())
      line_.given.insert(option->get_name());
    return line_;
  }

 private:
  /// After `--assignee=`, CLI11 would take the next argument for the value.
  [[nodiscard]] std::vector<std::string> with_empty_values_apart(const std::vector<std::string>& arguments) const {
    const CLI::App* command = app_.get_subcommand(arguments[0]);
    std::vector<std::string> apart;
    bool are_operands = false;
    for (const std::string& argument : arguments) {
      if (argument == "--") are_operands = true;
      const bool is_bare = !are_operands && argument.starts_with("--") && argument.ends_with('=');
      const std::string flag = is_bare ? argument.substr(0, argument.size() - 1) : "";
      const CLI::Option* option = is_bare ? command->get_option_no_throw(flag) : nullptr;
      if (option != nullptr && option->get_items_expected_min() > 0) {
        apart.insert(apart.end(), {flag, ""});
      } else {
        apart.push_back(argument);
      }
    }
    return apart;
  }

  void start(const std::string& name, const std::string& help, Command command) {
    current_ = app_.add_subcommand(name, help)->callback([this, command] { line_.command = command; });
    heading_ = heading_of(Option::Group::General);
  }

  /// `take` gets each use of it, in the order in which all options were given.
  void repeatable(const std::string& flag, const std::string& value_name, const std::string& help, const Take& take) {
    current_->add_option_function<std::string>(flag, take, help)
        ->type_name(value_name)
        ->trigger_on_parse()
        ->group(heading_);
  }

  /// A second use of it is a mistake.
  void single(const std::string& flag, const std::string& value_name, const std::string& help, std::string& target) {
    current_->add_option(flag, target, help)->type_name(value_name)->group(heading_);
  }

  void single(const std::string& flag, const std::string& value_name, const std::string& help, const Take& take) {
    current_->add_option_function<std::string>(flag, take, help)->type_name(value_name)->group(heading_);
  }

  CLI::Option* operands(const std::string& name, const std::string& help) {
    return current_->add_option(name, line_.operands, help)->type_name("");
  }

  CLI::Option* one_operand(const std::string& name, const std::string& help) {
    return operands(name, help)->expected(1)->allow_extra_args(false);
  }

  void add_option(const Option& option) {
    const std::string flag = flag_of(option);
    const std::string help(option.help);
    const std::string value_name(option.value_name);
    const Take take = [this, &option](const std::string& text) { flags_.take(option, text); };
    if (bool* is_on = member_of<bool>(flags_.options, option)) {
      current_->add_flag(flag, *is_on, help)->group(heading_);
    } else if (std::string* text = member_of<std::string>(flags_.options, option)) {
      single(flag, value_name, help, *text);
    } else if (option.type == OptionType::Switch) {
      const auto take_count = [take](int64_t count) { take(count > 0 ? "true" : "false"); };
      current_->add_flag_function(flag, take_count, help)->group(heading_);
    } else {
      repeatable(flag, value_name, help, take);
    }
  }

  /// The catalogue's options of a group. A command's own options that follow stand under the same heading.
  void add_options(Option::Group group) {
    heading_ = heading_of(group);
    for (const Option& option : all_options()) {
      if (option.group == group) add_option(option);
    }
  }

  void add_data_options() {
    add_options(Option::Group::General);
    add_options(Option::Group::Reading);
  }

  void add_suite_and_data() {
    operands("DATA",
             "Files, folders, globs, - or URLs, which together are one table. NAME=DATA binds a table of the suite");
    heading_ = heading_of(Option::Group::Checks);
    single("-s,--suite", "FILE", "The suite. The default is ./sluice.yaml, unless checks are given here", line_.suite);
    add_options(Option::Group::Checks);
    add_data_options();
  }

  void add_output() { single("-o,--output", "FILE", "Write the suite here, unless that file exists", line_.output); }

  void add_unfolding() {
    current_->add_flag("--all", line_.all, "In a long report, do not fold the tables that passed")->group(heading_);
  }

  void add_check() {
    start("check", "Run the gate", Command::Check);
    add_suite_and_data();
    heading_ = heading_of(Option::Group::Output);
    single("--format", "NAME", "Standard output as text (the default), json, junit or markdown", line_.format);
    add_unfolding();
    add_options(Option::Group::Output);
    add_options(Option::Group::History);
  }

  /// Its uses add up.
  void field_list(const std::string& flag, const std::string& help, std::vector<std::string>& fields) {
    repeatable(flag, "A[,B]", help,
               [&fields](const std::string& list) { std::ranges::copy(fields_in(list), std::back_inserter(fields)); });
  }

  void add_diff() {
    start("diff", "Compare two tables row by row", Command::Diff);
    current_->footer("Exit status: 0 the tables are equal, 1 they differ, 2 they could not be compared.");
    operands("DATA", "OLD and then NEW. Each is a file, a folder, a glob in quotes, - or a URL")->required();
    DiffTerms& terms = line_.diff;
    field_list("--key", "The columns that tell rows apart. It is required", terms.key);
    field_list("--ignore", "Columns to leave out", terms.ignore);
    single("--tolerance", "AMOUNT", "How far apart two numbers may lie", terms.tolerance);
    single("--table", "NAME", "The table of each side that is a database", flags_.options.table);
    single("--old-table", "NAME", "The same for OLD alone", terms.old_table);
    single("--new-table", "NAME", "The same for NEW alone", terms.new_table);
    single("--format", "NAME", "text (the default), json, junit, markdown or html", line_.format);
    for (const Option& option : all_options()) {
      heading_ = heading_of(option.group);
      if (is_option_of_diff(option)) add_option(option);
    }
  }

  void add_init() {
    start("init", "Profile the data and print a first suite", Command::Init);
    operands("DATA",
             "Files, folders, globs, - or URLs. Files with other columns are other tables, and NAME=DATA names one")
        ->required();
    add_output();
    add_data_options();
  }

  void add_import() {
    start("import", "Print a dbt, Great Expectations or ODCS file as a suite", Command::Import);
    one_operand("FILE", "The file to import")->required();
    add_output();
  }

  void add_lint() {
    start("lint", "List the errors in a suite, without its data", Command::Lint);
    operands("SUITE", "The suites. The default is ./sluice.yaml");
    single("-s,--suite", "FILE", "The same as SUITE", line_.suite);
    add_listing_format();
    add_option_named("var");
  }

  void add_sql() {
    start("sql", "Print the SQL for a suite", Command::Sql);
    add_suite_and_data();
    repeatable("--dialect", "NAME", "postgres (the default), duckdb or spark",
               [this](const std::string& name) { line_.dialect = name; });
  }

  void add_rules() {
    start("rules", "List the rules, or explain one", Command::Rules);
    one_operand("NAME", "The rule to explain");
    current_->add_flag("--schema", line_.schema, "Print the JSON Schema of a suite, for editors");
    current_->add_flag("--markdown", line_.markdown, "Print all rules as a Markdown page");
  }

  void add_option_named(std::string_view name) { add_option(*std::ranges::find(all_options(), name, &Option::name)); }

  /// The options that say which history, and which part of it.
  void add_choice_of_history() {
    heading_ = heading_of(Option::Group::History);
    single("-s,--suite", "FILE", "The suite whose history to use. The default is the one in this folder", line_.suite);
    add_option_named("history");
    single("--env", "NAME", "The past of the runs that were given this --env", flags_.options.env);
    single("--table", "NAME", "Only this table", flags_.options.table);
    add_option_named("var");
    add_option_named("now");
  }

  void add_listing_format() { single("--format", "NAME", "text (the default) or json", line_.format); }

  void add_history() {
    start("history", "Show past scans and each check's trend", Command::History);
    repeatable("--last", "N", "How many scans to show; the default is 15",
               [this](const std::string& count) { line_.last = whole_number("--last", count); });
    repeatable("--accept", "SCAN",
               "Make this scan the new baseline for monitors and `max_change`, of --table or of all its tables",
               [this](const std::string& scan) { line_.accept = serial_number("--accept", scan); });
    add_listing_format();
    add_choice_of_history();
  }

  void add_show() {
    start("show", "Print the report of a past scan", Command::Show);
    one_operand("SCAN", "Its number. The default is the last scan");
    single("--format", "NAME", "text (the default), json, junit, markdown or html", line_.format);
    add_unfolding();
    add_option_named("mask");
    add_choice_of_history();
  }

  void take_statuses(const std::string& words) {
    for (const std::string& word : split(words, ',')) {
      for (const AnomalyStatus status : anomaly_statuses_named(trim(word))) line_.query.statuses.push_back(status);
    }
  }

  void add_anomalies() {
    start("anomalies", "List the anomalies of past scans, or show one", Command::Anomalies);
    one_operand("ID", "The anomaly to show, with its rows and its timeline");
    repeatable("--status", "A[,B]",
               "Only these: active, acknowledged (both are `open`), resolved, invalid, discarded (all are `archived`)",
               [this](const std::string& words) { take_statuses(words); });
    single("--type", "NAME", "Only these: record or shape",
           [this](const std::string& word) { line_.query.type = anomaly_type_named(word); });
    single("--check", "NAME", "Only those that fail this check", line_.query.check);
    single("--owner", "NAME", "Only those that fail a check of this owner", line_.query.owner);
    single("--assignee", "NAME", "Only those of this person, or \"\" for nobody's",
           [this](const std::string& name) { line_.query.assignee = name; });
    single("--search", "WORDS", "Only those with each word in their table, checks, messages or assignee",
           line_.query.search);
    single("--limit", "N", "How many to list; the default is 100",
           [this](const std::string& count) { line_.query.limit = whole_number("--limit", count); });
    single("--offset", "N", "How many to pass over first",
           [this](const std::string& count) { line_.query.offset = whole_number("--offset", count); });
    add_listing_format();
    add_option_named("mask");
    add_choice_of_history();
  }

  void add_triage() {
    start("triage", "Set the status or assignee of anomalies, or comment on them", Command::Triage);
    operands("ID", "The anomalies, by their numbers in `sluice anomalies`")->required();
    single("--status", "NAME", "active, acknowledged, resolved, invalid or discarded. None changes a verdict",
           [this](const std::string& word) { line_.triage.status = anomaly_status_named(word); });
    single("--assignee", "NAME", "Who is looking into them, or \"\" for nobody",
           [this](const std::string& name) { line_.triage.assignee = name; });
    single("--comment", "TEXT", "A note for the timeline", line_.triage.comment);
    current_->add_flag("--undo", line_.undo, "Take back the last change to each")->group(heading_);
    add_listing_format();
    add_option_named("mask");
    add_choice_of_history();
  }

  void add_waive() {
    start("waive", "Let a known failure through the gate for a time", Command::Waive);
    one_operand("CHECK", "The check's name, as reports show it. With --revoke, a waiver's number will do");
    single("--until", "WHEN", "When it ends: a span such as 2d, or an ISO 8601 date or time", line_.waiver.until);
    single("--reason", "TEXT", "Why, which every report shows", line_.waiver.reason);
    single("--up-to", "N", "The worst failure to cover. The default is that of the last scan", line_.waiver.up_to);
    single("--batch", "NAME", "Cover only this batch, going by its last scan", line_.waiver.batch);
    current_->add_flag("--list", line_.list, "List the waivers in force")->group(heading_);
    current_->add_flag("--all", line_.all, "With --list, also those that have ended")->group(heading_);
    current_->add_flag("--revoke", line_.revoke, "End the check's waiver now")->group(heading_);
    add_listing_format();
    add_choice_of_history();
  }

  void add_batches() {
    start("batches", "List the batches that have been scanned, and how each stands", Command::Batches);
    one_operand("TABLE", "Only this table");
    add_listing_format();
    add_choice_of_history();
  }

  void add_skip() {
    start("skip", "Retire a batch that cannot be mended", Command::Skip);
    one_operand("TABLE", "Its table. It may be left out if only one has batches");
    single("--batch", "X|A..B", "The batch, or those in a range whose last scans failed", flags_.options.batch);
    single("--reason", "TEXT", "Why, which the history keeps", line_.reason);
    add_listing_format();
    add_choice_of_history();
  }

  void add_readmit() {
    start("readmit", "Publish corrected rows of a quarantine", Command::Readmit);
    current_->footer("Exit status: 0 the rows are readmitted, 1 they failed a check, 2 something could not run.");
    operands("FIXED", "TABLE, if there are several, and a corrected copy of some held rows, with their _file and _row")
        ->required();
    single("-s,--suite", "FILE", "The suite. The default is ./sluice.yaml", line_.suite);
    single("--batch", "NAME", "The batch that holds them. The default is found from the rows", flags_.options.batch);
    single("--format", "NAME", "Standard output as text (the default), json, junit or markdown", line_.format);
    for (const char* name : {"var", "mask", "now", "threads", "memory_limit", "report", "dry_run", "strict", "history",
                             "env", "no_history"})
      add_option_named(name);
  }

  void add_served_suite() {
    single("-s,--suite", "FILE", "The suite that is served. The default is ./sluice.yaml", line_.suite);
    add_option_named("history");
    add_option_named("var");
  }

  void add_network_options() {
    server::NetworkOptions& network = line_.network;
    heading_ = "Network";
    single("--host", "ADDRESS", "Where to listen; the default is 127.0.0.1. Beyond loopback it needs TLS",
           network.host);
    single("--port", "N", "The default is 8417, and 0 takes any that is free",
           [&network](const std::string& number) { network.port = port_number(number); });
    single("--tls-cert", "FILE", "Serve HTTPS with this PEM certificate and its chain", network.tls_cert);
    single("--tls-key", "FILE", "The certificate's PEM key", network.tls_key);
    current_->add_flag("--behind-proxy", network.behind_proxy, "A proxy in front provides TLS")->group(heading_);
    repeatable("--url", "URL", "An address that users open, such as https://data.example.com",
               [&network](const std::string& url) { network.urls.push_back(url); });
  }

  void add_serve() {
    start("serve", "Serve the web interface and the HTTP API", Command::Serve);
    current_->footer(
        "Requests need a token: SLUICE_TOKEN, or else one that is printed in a link. See also `sluice token`.");
    add_served_suite();
    add_option_named("env");
    heading_ = "Scans";
    single("--every", "SPAN", "Scan every table this often, such as 15m", line_.every);
    current_->add_flag("--publish", line_.publish, "Let the service's scans publish")->group(heading_);
    add_option_named("threads");
    add_option_named("memory_limit");
    add_network_options();
  }

  void add_token() {
    start("token", "Add, list or remove the named tokens of `sluice serve`", Command::Token);
    operands("ACTION", "add NAME, list, or remove NAME")->required();
    single("--role", "NAME", "For add: viewer, who only reads, or editor", line_.role);
    add_served_suite();
  }

  void add_completion() {
    start("completion", "Print a completion script for bash, zsh or fish", Command::Print);
    one_operand("SHELL", "bash, zsh or fish")->required();
    completion_ = current_;
  }

  [[nodiscard]] std::vector<CommandWords> words() const {
    std::vector<CommandWords> all;
    for (const CLI::App* command : app_.get_subcommands({})) {
      CommandWords& words = all.emplace_back(command->get_name(), command->get_description());
      for (const CLI::Option* option : command->get_options()) {
        for (const std::string& name : option->get_lnames())
          words.flags.push_back({"--" + name, option->get_description()});
      }
    }
    return all;
  }

  CLI::App app_{"Sluice checks a table before it is published, shows the rows at fault, and opens or closes the gate.",
                "sluice"};
  const CLI::App* completion_ = nullptr;
  /// The command, and the heading of its help, that options are being added to.
  CLI::App* current_ = nullptr;
  std::string heading_;
  CommandLine line_;
  OptionFlags flags_;
};

}  // namespace

void CommandLine::refuse(const std::vector<std::string>& names, const std::string& what) const {
  for (const std::string& name : names) {
    if (given.contains(name)) fail("{} does not go with {}", name, what);
  }
}

CommandLine parse_command_line(std::vector<std::string> arguments) { return Parser().parse(std::move(arguments)); }

}  // namespace sluice
