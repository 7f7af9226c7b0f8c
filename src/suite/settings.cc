#include "suite/settings.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/text.h"
#include "store/detours.h"
#include "store/file_format.h"
#include "suite/choices.h"
#include "suite/enabled.h"
#include "suite/history_keys.h"
#include "suite/labels.h"
#include "suite/rules/cadence.h"
#include "suite/suite.h"
#include "suite/unknown_keys.h"

namespace sluice {
namespace {

using Base = const std::string&;

constexpr WordsFor<bool, 2> kOnlyInCsv = {{{"any", false}, {"csv", true}}};
constexpr WordsFor<bool, 2> kQuotedEmptyIsMissing = {{{"text", false}, {"missing", true}}};

std::string path_in(const Node& node, Base base) {
  const std::string& path = node.as_text();
  if (path.empty()) node.fail(format("`{}` is empty", node.key));
  const std::string word = lower(path);
  const bool is_meant_as_a_switch =
      word == "false" || word == "true" || word == "no" || word == "off" || word == "none";
  if (is_meant_as_a_switch)
    node.fail(
        format("`{}` takes a path, not {}; to check without publishing, give --dry-run (in Python, `dry_run=True`)",
               node.key, path));
  return path.starts_with('/') || is_url(path) || base.empty() ? path : without_detours(base + path);
}

std::vector<std::string> format_words() {
  const std::vector<std::string_view> names = format_names();
  return {names.begin(), names.end()};
}

void set_format(const Node& node, Base, TableSpec& table) {
  const std::vector<std::string> words = format_words();
  table.options.format = format_named(words[node.as_choice(words)]);
}

void set_delimiter(const Node& node, Base, TableSpec& table) {
  const std::string& typed = node.as_text();
  const std::string text = typed == "\\t" || lower(typed) == "tab" ? "\t" : typed;
  const bool is_one_ascii_character = text.size() == 1 && is_utf8(text);
  const bool has_another_use = text == "\"" || text == "\r" || text == "\n" || text[0] == '\0';
  if (!is_one_ascii_character || has_another_use)
    node.fail(format("`delimiter` must be one ASCII character or `tab`, not {}", quote(text)));
  table.options.delimiter = text[0];
}

void set_quote(const Node& node, Base, TableSpec& table) {
  const std::string& text = node.as_text();
  if (lower(text) == "none") {
    table.options.quote = ReadOptions::kNoQuote;
    return;
  }
  if (text.size() != 1 || std::ispunct(static_cast<unsigned char>(text[0])) == 0)
    node.fail(format("`quote` must be one ASCII punctuation mark or `none`, not {}", quote(text)));
  table.options.quote = text[0];
}

void set_timeout(const Node& node, Base, TableSpec& table) {
  if (lower(node.as_text()) == "none") {
    table.options.timeout_seconds = 0;
    return;
  }
  const Value limit = parse_duration(node.text);
  if (!limit.is_fixed_duration() || limit.exact < kNanosPerSecond || limit.exact > Int128{kNanosPerDay} * 7)
    node.fail(format("`timeout` must be a time from 1s to 7d, such as 10m, or `none`, not {}", quote(node.text)));
  table.options.timeout_seconds = static_cast<int64_t>(limit.exact / kNanosPerSecond);
}

void set_header(const Node& node, Base, TableSpec& table) {
  if (node.is_list()) {
    table.options.has_header = false;
    table.options.column_names = node.as_texts();
  } else {
    table.options.has_header = node.as_boolean();
    table.options.column_names.clear();
  }
}

void set_null_values(const Node& node, Base, TableSpec& table) {
  if (!node.is_map()) {
    table.options.null_values = node.as_texts();
    return;
  }
  for (const Node& entry : node.children) table.options.null_values_by_field[entry.key] = entry.as_texts();
}

void set_types(const Node& node, Base, TableSpec& table) {
  if (!node.is_map()) node.fail("`types` must be a map from column to type, as in {user_id: integer}");
  for (const Node& entry : node.children) table.options.types[entry.key] = kind_named(entry);
}

std::string separator(const Node& node) {
  if (count_code_points(node.as_text()) != 1 || is_digit(node.text[0]))
    node.fail(format("`{}` must be one character, not {}", node.key, quote(node.text)));
  return node.text;
}

void set_date_format(const Node& node, Base, TableSpec& table) {
  if (node.as_text().find('%') == std::string::npos)
    node.fail("`date_format` must be a strptime pattern, as in \"%d/%m/%Y\"");
  table.options.locale.date_format = node.text;
}

void set_timezone(const Node& node, Base, TableSpec& table) {
  const std::string& name = node.as_text();
  try {
    table.options.locale.zone = Zone(name);
  } catch (const Error& error) {
    node.fail(error.what());
  }
}

void set_max_quarantined(const Node& node, Base, TableSpec& table) {
  table.max_quarantined_rows.reset();
  const bool is_share = node.as_text().find_first_of(".%") != std::string::npos;
  if (is_share) {
    table.max_quarantined_share = Share::from(node, true);
  } else {
    table.max_quarantined_rows = node.as_count();
  }
}

std::vector<Setting> make_settings() {
  using enum OptionType;
  using enum Setting::Group;
  return {
      Setting(Place, "source", Locations,
              "Files, folders, globs or a URL, relative to the suite. Together they are one table.",
              [](const Node& node, Base base, TableSpec& table) { table.where = {node.as_texts(), base}; }),
      Setting(Place, "table", Text,
              "The database table to check, as `schema.name`. The default is the table's own name.",
              [](const Node& node, Base, TableSpec& table) { table.options.table = node.as_text(); }),
      Setting(Place, kBatchKey, WordByField,
              "The variable that names a batch, or `{column: NAME, every: day}` for the rows of each period.",
              [](const Node& node, Base, TableSpec& table) { table.batching = read_batching(node); }),
      Setting(Place, kExpectEvery, Duration, "How often a batch should come, as `1d`. It adds the check of that name.",
              [](const Node& node, Base, TableSpec&) { static_cast<void>(span_between_batches(node)); }),
      Setting(Place, "keep_records", Text,
              "How long the history keeps the rows that reports show, as `30d`, or `none`.",
              [](const Node& node, Base, TableSpec& table) { table.keep_seconds = seconds_to_keep(node); }),
      Setting(Place, "masked", Fields, "Fields whose values appear in no report.",
              [](const Node& node, Base, TableSpec& table) { table.masked = node.as_texts(); }),
      Setting(Place, "owner", Text, "Who answers for the table. `--select` and a channel of `notify` can name them.",
              [](const Node& node, Base, TableSpec& table) { table.owner = owner_in(node); }),
      Setting(Place, "tags", Words, "Words by which `--select` and a channel of `notify` can pick the table.",
              [](const Node& node, Base, TableSpec& table) { table.tags = labels_in(node); }),
      Setting(Place, "enabled", Switch, "`false` keeps the table from being checked or published.",
              [](const Node& node, Base, TableSpec& table) { table.selected &= is_switched_on(node); }),
      Setting(Reading, "query", Text, "A SELECT whose rows are checked, in place of a database table.",
              [](const Node& node, Base, TableSpec& table) { table.options.query = node.as_text(); }),
      Setting(Reading, "driver", NameOrPath, "The ADBC driver for the source: its name, or the path of its library.",
              [](const Node& node, Base, TableSpec& table) { table.options.driver = node.as_text(); }),
      Setting(Reading, "timeout", Duration, "How long to wait for a database's answer, as `90s` or `2h`, or `none`.",
              set_timeout),
      Setting(Reading, "format", Choice, "The file format, if its name and first bytes do not tell.", set_format)
          .one_of(format_words())
          .as_option("input_format"),
      Setting(Reading, "delimiter", Text, "The character between fields, or `tab`. The default comes from the header.",
              set_delimiter),
      Setting(Reading, "quote", Text, "The character that encloses a field, or `none`. The default is `\"`.",
              set_quote),
      Setting(Reading, "encoding", Text, "The text encoding if it is not UTF-8, such as `windows-1252` or `utf-16`.",
              [](const Node& node, Base, TableSpec& table) { table.options.encoding = node.as_text(); }),
      Setting(Reading, "skip_rows", Count, "How many lines to skip before the header.",
              [](const Node& node, Base, TableSpec& table) { table.options.skip_rows = node.as_count(); }),
      Setting(Reading, "header", SwitchOrNames, "For a file with no header: `false`, or the names of its columns.",
              set_header),
      Setting(Reading, "sheet", Text, "The sheet of a workbook. The default is the first that is visible.",
              [](const Node& node, Base, TableSpec& table) { table.options.sheet = node.as_text(); }),
      Setting(Reading, "null_values", WordsByField,
              "The words that mean a missing value: a list, or a map from field to list.", set_null_values),
      Setting(Reading, "null_values_in", Choice,
              "Whether `null_values` applies to text of any source, or only to CSV, TSV and XLSX.",
              [](const Node& node, Base, TableSpec& table) {
                table.options.null_values_only_in_csv = value_chosen_by(node, kOnlyInCsv);
              })
          .one_of(words_of(kOnlyInCsv)),
      Setting(Reading, "exact_names", Switch,
              "A check must spell a column's name as the data does, in case and spacing.",
              [](const Node& node, Base, TableSpec& table) { table.options.exact_names = node.as_boolean(); }),
      Setting(Reading, "quoted_empty", Choice, "Whether `\"\"` in CSV is an empty text or a missing value.",
              [](const Node& node, Base, TableSpec& table) {
                table.options.quoted_empty_is_missing = value_chosen_by(node, kQuotedEmptyIsMissing);
              })
          .one_of(words_of(kQuotedEmptyIsMissing)),
      Setting(Reading, "skip_empty_rows", Switch, "Leave out rows that hold nothing but separators.",
              [](const Node& node, Base, TableSpec& table) { table.options.skip_empty_rows = node.as_boolean(); }),
      Setting(Reading, "trim", Switch, "Ignore the white space around text when checking it.",
              [](const Node& node, Base, TableSpec& table) { table.options.trim = node.as_boolean(); }),
      Setting(Reading, "types", WordByField, "A map from column to the type to read it as, so that `3.0` is the key 3.",
              set_types),
      Setting(Reading, "decimal", Text, "The decimal mark. The default is a point.",
              [](const Node& node, Base, TableSpec& table) { table.options.locale.decimal = separator(node); }),
      Setting(Reading, "thousands", Text, "The mark between groups of digits. By default there is none.",
              [](const Node& node, Base, TableSpec& table) { table.options.locale.thousands = separator(node); }),
      Setting(Reading, "date_format", Text, "A strptime pattern for times that are not ISO 8601, such as `%d/%m/%Y`.",
              set_date_format),
      Setting(Reading, "timezone", Text, "The zone of times with no offset. The default is UTC.", set_timezone),
      Setting(Publishing, "publish", Path, "Where to write the table if the gate is open.",
              [](const Node& node, Base base, TableSpec& table) { table.publish = path_in(node, base); }),
      Setting(Publishing, "quarantine", Path, "Where to write the rows that `on_fail: quarantine` checks set aside.",
              [](const Node& node, Base base, TableSpec& table) { table.quarantine = path_in(node, base); }),
      Setting(Publishing, "max_quarantined", CountOrShare,
              "The most rows that may be set aside, as a count or a share. The default is `10%`.", set_max_quarantined),
  };
}

/// `a,b`.
Node list_from_text(const std::string& text) {
  Node list{.type = Node::Type::List, .text = text};
  if (text.empty()) return list;
  for (const std::string& item : split(text, ',')) list.children.push_back(Node::scalar(std::string(trim(item))));
  return list;
}

/// `a=x,b:y`. An item with neither mark is both the key and the value, which is then refused by name.
Node map_from_text(const std::string& text) {
  Node map{.type = Node::Type::Map, .text = text};
  if (text.empty()) return map;
  for (const std::string& item : split(text, ',')) {
    const size_t mark = item.find_last_of("=:");
    const std::string value = mark == std::string::npos ? item : item.substr(mark + 1);
    Node& entry = map.children.emplace_back(Node::scalar(std::string(trim(value))));
    entry.key = trim(std::string_view(item).substr(0, mark));
  }
  return map;
}

Node node_from_text(OptionType type, const std::string& text) {
  const bool is_map = type == OptionType::WordByField;
  const bool is_truth = lower(text) == "true" || lower(text) == "false";
  const bool is_list = type == OptionType::WordsByField || (type == OptionType::SwitchOrNames && !is_truth);
  if (!is_map && !is_list) return Node::scalar(text);
  const bool is_yaml = text.starts_with('[') || text.starts_with('{');
  if (is_yaml) return parse_yaml(text, "");
  return is_map ? map_from_text(text) : list_from_text(text);
}

}  // namespace

Setting::Setting(Group group, std::string_view name, OptionType type, std::string_view help, Apply apply)
    : about{.name = name, .type = parameter_type_of(type), .need = Parameter::Optional, .help = help},
      group(group),
      type(type),
      apply(apply) {}

Setting& Setting::one_of(std::vector<std::string> words) {
  about.choices = std::move(words);
  return *this;
}

Setting& Setting::as_option(std::string_view name) {
  option_name = name;
  return *this;
}

const std::vector<Setting>& all_settings() {
  static const std::vector<Setting> settings = make_settings();
  return settings;
}

const Setting& find_setting(const Node& entry) {
  for (const Setting& setting : all_settings()) {
    if (setting.about.name == entry.key) return setting;
  }
  refuse_key_of_table(entry);
}

Node setting_from_text(const std::string& name, const std::string& text) {
  const OptionType type = find_setting(Node{.key = name}).type;
  Node node = node_from_text(type, text);
  node.key = name;
  return node;
}

}  // namespace sluice
