#include "import/odcs_rules.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "value/number.h"

namespace sluice::importing {
namespace {

/// The keys of a quality rule that have no bearing on its verdict.
constexpr std::string_view kHarmlessInRule =
    "id tags dimension method businessImpact scheduler schedule customProperties authoritativeDefinitions";

// Types.

/// Which parts a value of one of the three types of time has.
struct TimeParts {
  bool day;
  bool clock;
};

/// The parts that a pattern of Java's DateTimeFormatter spells.
TimeParts parts_in_format(std::string pattern) {
  static const RE2 quoted("'[^']*'");
  RE2::GlobalReplace(&pattern, quoted, "");
  return {.day = pattern.find_first_of("yYudD") != std::string::npos,
          .clock = pattern.find_first_of("HhKk") != std::string::npos};
}

/// `date`, `timestamp` or `time`. The format knows best, and then the physical type.
std::string kind_of_time(const std::string& logical, const std::string& physical, const std::string& pattern,
                         bool has_timestamps) {
  static const RE2 time_of_day(R"((?i)time(tz)?\b.*)");
  const TimeParts parts = parts_in_format(pattern);
  if (parts.clock) return parts.day ? "timestamp" : "time";
  if (logical != "date" || parts.day) return logical;
  if (RE2::FullMatch(physical, time_of_day)) return "time";
  return has_timestamps ? "date" : "timestamp";
}

bool is_time_type(const std::string& type) { return type == "date" || type == "timestamp" || type == "time"; }

Draft is_time_of_day(const std::string& field, const std::string& physical) {
  static const RE2 zoned("(?i)timetz|with time zone");
  Draft draft = satisfies(format("{0} IS NULL OR CAST({0} AS time) IS NOT NULL", sql_name(field)));
  if (RE2::PartialMatch(physical, zoned)) draft.inexact("a time of day with an offset fails");
  return draft;
}

// Type options.

bool is_flag(const Node& node) { return lower(node.text) == "true" || lower(node.text) == "false"; }

/// `minimum` and its like. In 3.0, `exclusiveMinimum` is a flag on `minimum`; in 3.1 it is a bound.
Drafts bound_option(const Node& option, const Node& options, const std::string& field, Ledger& ledger) {
  const End end = option.key == "minimum" || option.key == "exclusiveMinimum" ? End::Lower : End::Upper;
  const Node* exclusive = ledger.entry(options, end == End::Lower ? "exclusiveMinimum" : "exclusiveMaximum");
  const bool is_the_exclusive = &option == exclusive;
  if (is_the_exclusive && is_flag(option)) return {};
  const bool is_flagged_exclusive = exclusive != nullptr && is_flag(*exclusive) && exclusive->as_boolean();
  return {inside(field, {option.as_text(), is_the_exclusive || is_flagged_exclusive}, end)};
}

/// The range of an integer type such as `i8` or `u32`.
Drafts integer_format(const std::string& name, const std::string& field) {
  static const RE2 sized("([iu])(8|16|32|64|128)");
  std::string sign;
  int bits = 0;
  if (!RE2::FullMatch(name, sized, &sign, &bits)) fail("the format {} has no counterpart", quote(name));
  const bool is_unsigned = sign == "u";
  // Every exact number that can be read fits in 128 bits.
  if (bits == 128) return is_unsigned ? Drafts{in_range(field, {"0"}, {})} : Drafts{};
  const Int128 count = Int128{1} << bits;
  const Int128 least = is_unsigned ? 0 : -count / 2;
  const auto text = [](Int128 number) { return number_to_text(Value::integer(number)); };
  return {in_range(field, {text(least)}, {text(least + count - 1)})};
}

Drafts format_option(const std::string& name, const std::string& type, const std::string& field) {
  static const RE2 iso(R"((?i:yyyy)-MM-dd(('?T'?| )HH:mm(:ss(\.S+)?)?('Z'|Z|X+)?)?|HH:mm(:ss(\.S+)?)?)");
  if (is_time_type(type)) {
    if (!RE2::FullMatch(name, iso))
      fail("times are read as ISO 8601; set the table's `date_format` for {}", quote(name));
    return {};
  }
  if (name == "email" || name == "uuid") return {Draft("format", field).set("is", name)};
  if (name == "uri" || name == "url")
    return {Draft("format", field).set("is", "url").inexact("a URI with no host, such as a URN, fails")};
  if (name == "f32" || name == "f64" || name == "password") return {};
  return integer_format(name, field);
}

Draft has_children(const std::string& field, Texts children) {
  for (std::string& child : children) child.insert(0, field + ".");
  return Draft("not_null").on(children).where(sql_name(field) + " IS NOT NULL");
}

/// Whether a type option says only what holds anyway.
bool asks_nothing(const Node& option) {
  if (option.key == "minItems") return option.text == "0";
  if (option.key == "uniqueItems") return !option.as_boolean();
  return option.key == "defaultTimezone" && (option.text == "UTC" || option.text == "Etc/UTC");
}

// Quality rules.

/// The figures that a rule's operators let pass.
struct Limits {
  Bound low;
  Bound high;
};

void set_once(Bound& bound, const Node& value, bool strict) {
  if (!bound.is_open()) fail("two operators bound the same side");
  if (!parse_number(value.as_text()).present()) fail("{} is not a number", quote(value.text));
  bound = {value.text, strict};
}

Limits limits_of(const Node& rule, Ledger& ledger) {
  Limits limits;
  for (const Node& child : rule.children) {
    const std::string& key = child.key;
    if (!key.starts_with("must")) continue;
    const Node& value = *ledger.find(rule, key);
    if (key == "mustBe") {
      set_once(limits.low, value, false);
      set_once(limits.high, value, false);
    } else if (key == "mustBeGreaterThan" || key == "mustBeGreaterOrEqualTo") {
      set_once(limits.low, value, key.ends_with("Than"));
    } else if (key == "mustBeLessThan" || key == "mustBeLessOrEqualTo") {
      set_once(limits.high, value, key.ends_with("Than"));
    } else if (key == "mustBeBetween" && value.is_list() && value.children.size() == 2) {
      set_once(limits.low, value.children[0], true);
      set_once(limits.high, value.children[1], true);
    } else if (key == "mustNotBe" && value.text == "0") {
      set_once(limits.low, value, true);
    } else {
      fail("this `{}` has no counterpart", key);
    }
  }
  return limits;
}

/// The `coverage` under which the share of failing rows is within `most` percent.
std::string coverage_for(const Bound& most) {
  Value percent = add_numbers(Value::integer(100), negate_number(parse_number(most.text)));
  // Coverage is inclusive, so a strict bound moves by less than one row in a trillion.
  if (most.strict && percent.present()) percent = add_numbers(percent, parse_number("1e-12"));
  if (!percent.present()) fail("{} is not a percentage", most.text);
  return number_to_text(percent) + "%";
}

int sign_of(const Bound& bound) { return compare_numbers(parse_number(bound.text), Value::integer(0)); }

bool excludes_zero_from_below(const Bound& low) {
  if (low.is_open()) return false;
  return sign_of(low) > 0 || (sign_of(low) == 0 && low.strict);
}

/// Lets as many rows fail as the limits do.
Draft tolerating(Draft draft, const Limits& limits, bool percent) {
  if (limits.high.is_open()) fail("it sets no upper limit on the failing rows");
  if (excludes_zero_from_below(limits.low)) draft.inexact("the lower limit on the failing rows is not checked");
  const bool allows_none = sign_of(limits.high) == 0 && !limits.high.strict;
  if (allows_none) return draft;
  if (!percent) return draft.set("max_failed_rows", std::to_string(whole_bound(limits.high, End::Upper)));
  if (draft.spec.rule == "unique")
    draft.inexact("the percentage is of the rows that have a key, so it may fail sooner");
  return draft.set("coverage", coverage_for(limits.high));
}

/// An argument of a metric, which 3.0 puts beside the rule and 3.1 under `arguments`.
const Node* argument(const Node& rule, std::string_view key, Ledger& ledger) {
  const Node* arguments = ledger.entry(rule, "arguments");
  const Node* node = arguments != nullptr ? ledger.entry(*arguments, key) : nullptr;
  return node != nullptr ? node : ledger.entry(rule, key);
}

Draft missing_values(const Node& rule, const std::string& field, Ledger& ledger) {
  const Node* listed = argument(rule, "missingValues", ledger);
  const Values values = listed != nullptr ? Values::of(*listed) : Values{{""}};
  const std::string name = sql_name(field);
  const std::string subject = values.is_sql ? name : format("CAST({} AS text)", name);
  return satisfies(format("{} IS NOT NULL AND NOT {}", name, values.hold(subject)));
}

/// A percentage is of all rows, so then those with no value are asserted, and pass.
Draft invalid_values(const Node& rule, const std::string& field, bool percent, Ledger& ledger) {
  const Node* listed = argument(rule, "validValues", ledger);
  const Node* pattern = argument(rule, "pattern", ledger);
  if (listed == nullptr && pattern == nullptr) fail("it needs `validValues` or `pattern`");
  if (pattern == nullptr && !percent) return in_set(field, Values::of(*listed));
  Texts tests;
  if (listed != nullptr) tests.push_back(Values::of(*listed).hold(sql_name(field)));
  if (pattern != nullptr) tests.push_back(finds(field, pattern->as_text()));
  return satisfies((percent ? sql_name(field) + " IS NULL OR " : "") + join(tests, " AND "));
}

Draft duplicates(const Node& rule, const std::string& field,
                 const std::function<std::string(const std::string&)>& column_for, Ledger& ledger) {
  const Node* properties = argument(rule, "properties", ledger);
  if (properties == nullptr && field.empty()) fail("it needs `properties`");
  if (properties == nullptr) return unique({field}, "skip_any");
  Texts fields = properties->as_texts();
  std::ranges::transform(fields, fields.begin(), column_for);
  return unique(fields, "skip_all");
}

Draft library_metric(const Node& rule, const std::string& field,
                     const std::function<std::string(const std::string&)>& column_for, Ledger& ledger) {
  const std::string metric = ledger.required(rule, label_at(rule, "rule").empty() ? "metric" : "rule").as_text();
  if (label_at(rule, "metric") == metric) ledger.pass_over(rule, "metric");
  const Node* unit = ledger.entry(rule, "unit");
  const bool percent = unit != nullptr && chosen(*unit, {"rows", "percent"}) == "percent";
  Limits limits = limits_of(rule, ledger);
  const bool unbounded = limits.low.is_open() && limits.high.is_open();
  if (metric == "rowCount") {
    if (percent || unbounded) fail("it needs a limit in rows");
    return with_count_range(Draft("row_count"), limits.low, limits.high);
  }
  if (unbounded) limits.high = {"0"};
  if (metric == "duplicateValues" || metric == "duplicateCount")
    return tolerating(duplicates(rule, field, column_for, ledger), limits, percent);
  if (!field.empty()) {
    if (metric == "nullValues" || metric == "nullCheck") return tolerating({"not_null", field}, limits, percent);
    if (metric == "missingValues") return tolerating(missing_values(rule, field, ledger), limits, percent);
    if (metric == "invalidValues" || metric == "validValues")
      return tolerating(invalid_values(rule, field, percent, ledger), limits, percent);
  }
  fail("the metric {} has no counterpart here", quote(metric));
}

}  // namespace

Drafts translate_logical_type(const Node& property, const std::string& field, bool has_timestamps, Ledger& ledger) {
  std::string type = ledger.required(property, "logicalType").as_text();
  if (type == "string" || (type == "object" && !ledger.items(property, "properties").empty())) return {};
  if (is_time_type(type)) {
    const Node* options = property.find("logicalTypeOptions");
    const std::string pattern = options != nullptr ? label_at(*options, "format") : "";
    const std::string physical = ledger.text(property, "physicalType");
    type = kind_of_time(type, physical, pattern, has_timestamps);
    if (type == "time") return {is_time_of_day(field, physical)};
  }
  if (type == "array" || type == "object" || type == "map") fail("no rule tells whether a value is of type {}", type);
  return {Draft("type", field).set("is", type)};
}

Drafts translate_type_option(const Node& option, const Node& property, const std::string& field, Ledger& ledger) {
  const std::string& key = option.key;
  if (key == "minimum" || key == "maximum" || key == "exclusiveMinimum" || key == "exclusiveMaximum")
    return bound_option(option, ledger.required(property, "logicalTypeOptions"), field, ledger);
  if (key == "minLength") return {Draft("length", field).set("min", option.as_text())};
  if (key == "maxLength") return {Draft("length", field).set("max", option.as_text())};
  if (key == "pattern") return {satisfies(finds(field, option.as_text()))};
  if (key == "multipleOf") return {satisfies(format("{} % {} = 0", sql_name(field), sql_value(option)))};
  if (key == "format") return format_option(option.as_text(), ledger.text(property, "logicalType"), field);
  if (key == "required") return {has_children(field, option.as_texts())};
  if (asks_nothing(option)) return {};
  if (key == "defaultTimezone") fail("set the table's `timezone`");
  fail(kNoRule);
}

Drafts translate_quality(const Node& rule, const std::string& field,
                         const std::function<std::string(const std::string&)>& column_for, Ledger& ledger) {
  const std::string type = ledger.text(rule, "type");
  if (!type.empty() && type != "library") fail("a rule of type {} cannot be run, only library metrics", quote(type));
  Draft draft = library_metric(rule, field, column_for, ledger);
  const std::string severity = lower(ledger.text(rule, "severity"));
  if (severity == "warning" || severity == "warn" || severity == "info") draft.set("on_fail", "warn");
  if (const std::string text = ledger.text(rule, "description"); !text.empty()) draft.set("description", text);
  draft.name = ledger.text(rule, ledger.entry(rule, "name") != nullptr ? "name" : "id");
  ledger.pass_over(rule, kHarmlessInRule);
  // Even for a metric that takes none, so that an omission names the argument.
  ledger.find(rule, "arguments");
  return {draft};
}

}  // namespace sluice::importing
