#include "suite/check.h"

#include <algorithm>
#include <utility>

#include "base/assert.h"
#include "suite/groups.h"
#include "suite/labels.h"
#include "suite/rules/catalogue.h"
#include "suite/to_filter.h"
#include "suite/unknown_keys.h"
#include "value/number.h"
#include "yaml/node_error.h"

namespace sluice {
namespace {

[[noreturn]] void refuse_key(const Node& argument, const Rule& rule, bool names_masked_field) {
  std::vector<std::string> names;
  for (const Parameter& parameter : rule.all_parameters()) names.emplace_back(parameter.name);
  // In a list that has lost its brackets, each value but the first is a key.
  if (names_masked_field && argument.is_null())
    argument.fail(
        format("{} has a key with no value, which is left out since the check names a masked field; a list needs "
               "brackets, as in [a, b]",
               rule.name));
  argument.fail(format("{} has no key {}{}", rule.name, quote(argument.key), offer_word(argument.key, names)));
}

void require_keys_of_rule(const Node& arguments, const Rule& rule, const std::vector<std::string>& masked) {
  for (const Node& argument : arguments.children) {
    if (find_parameter(rule, argument.key) == nullptr) refuse_key(argument, rule, mentions_any(arguments, masked));
    if (arguments.find(argument.key) != &argument) argument.fail(format("`{}` is given twice", argument.key));
  }
  for (const Parameter& parameter : rule.parameters) {
    const Node* given = arguments.find(parameter.name);
    if (given == nullptr && parameter.need == Parameter::Required)
      arguments.fail(format("{} needs `{}`, as in `{}`", rule.name, parameter.name, rule.example.check));
    // A rule may read a count as a bound, which would let any number through.
    if (given != nullptr && parameter.type == Parameter::Type::Count) static_cast<void>(given->as_count());
  }
}

OnFail on_fail_at(const Node& node, const Rule& rule) {
  const std::vector<std::string>& choices = find_parameter(rule, "on_fail")->choices;
  const std::string& choice = choices[node.as_choice(choices)];
  if (choice == "fail") return OnFail::Fail;
  if (choice == "warn") return OnFail::Warn;
  SLUICE_ASSERT(choice == "quarantine");
  if (rule.scope == Rule::Scope::Table)
    node.fail(format("{} is about the whole table, so it has no rows to quarantine", rule.name));
  return OnFail::Quarantine;
}

void read_common_keys(const Arguments& arguments, Check& check) {
  const auto text = [&](std::string_view key) {
    return arguments.find(key) != nullptr ? arguments.get(key).as_text() : "";
  };
  check.name = text("name");
  check.description = text("description");
  check.message_field = text("anomaly_message_field");
  if (const Node* node = arguments.find("owner")) check.owner = owner_in(*node);
  if (const Node* node = arguments.find("tags")) check.tags = labels_in(*node);
  if (const Node* node = arguments.find("require_rows")) check.require_rows = node->as_boolean();
  if (arguments.find("filter") != nullptr) {
    check.filter = arguments.expression("filter");
    check.filter_text = trim_unicode(text("filter"));
  }
  if (find_parameter(*check.rule, "on_fail")->choices[0] == "warn") check.on_fail = OnFail::Warn;
  if (const Node* node = arguments.find("on_fail")) check.on_fail = on_fail_at(*node, *check.rule);
  if (const Node* node = arguments.find("max_failed_rows")) check.max_failed_rows = node->as_count();
  if (const Node* node = arguments.find("coverage")) {
    if (check.max_failed_rows) node->fail("give `coverage` or `max_failed_rows`, not both");
    const Share share = Share::from(*node, true);
    const bool is_below_all = compare_numbers(share.fraction, Value::integer(1)) < 0;
    if (is_below_all) check.coverage = share;
  }
}

/// A problem's words, up to where they start to repeat the check, which may hold a masked value.
std::string without_excerpt(std::string_view problem) {
  size_t end = std::string_view::npos;
  for (const std::string_view start : {" \"", " '", " of `", " syntax: "}) end = std::min(end, problem.find(start));
  if (end == std::string_view::npos) return std::string(problem);
  return format("{}… (the rest is left out, since the check names a masked field)", problem.substr(0, end));
}

std::string fit_to_show(const Error& error, const Node& arguments, const std::vector<std::string>& masked) {
  return mentions_any(arguments, masked) ? without_excerpt(error.what()) : error.what();
}

}  // namespace

bool mentions_any(const Node& node, const std::vector<std::string>& fields) {
  const auto is_in_text = [&](const std::string& field) {
    return fold(node.text).find(fold(field)) != std::string::npos;
  };
  return std::ranges::any_of(fields, is_in_text) ||
         std::ranges::any_of(node.children, [&](const Node& child) { return mentions_any(child, fields); });
}

Check build_check(CheckSpec spec, const Zone& zone, const std::vector<std::string>& masked) {
  Check check{.spec = std::move(spec)};
  const Node& given = check.spec.arguments;
  check.rule = &find_rule(check.spec.rule);
  check.place = given.place();
  require_keys_of_rule(given, *check.rule, masked);
  const Arguments arguments(*check.rule, given, zone);
  try {
    read_common_keys(arguments, check);
    check.claim = check.rule->build(arguments);
    if (const Node* node = arguments.find(kToFilter)) set_to_filter_text(check, trim_unicode(node->as_text()));
    add_groups(arguments, check.claim);
  } catch (const NodeError& error) {
    throw Error(fit_to_show(error, given, masked));
  } catch (const Error& error) {
    // What is not read through Arguments, such as a pattern, does not know its place.
    if (given.file) given.fail(fit_to_show(error, given, masked));
    throw Error(fit_to_show(error, given, masked));
  }
  return check;
}

}  // namespace sluice
