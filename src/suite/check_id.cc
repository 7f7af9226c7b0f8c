#include "suite/check_id.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>

#include "base/digest.h"
#include "base/fail.h"
#include "base/text.h"
#include "suite/rules/catalogue.h"
#include "suite/to_filter.h"
#include "suite/variables.h"

namespace sluice {
namespace {

std::string without_spacing(std::string_view expression) {
  std::string kept;
  char open_quote = 0;
  for (const char c : expression) {
    if (c == open_quote) {
      open_quote = 0;
    } else if (open_quote == 0 && (c == '\'' || c == '"' || c == '`')) {
      open_quote = c;
    }
    const bool is_spacing = open_quote == 0 && (is_space(c) || c == '\n' || c == '\r');
    if (!is_spacing) kept += c;
  }
  return kept;
}

/// The same for `a` and `[a]`, and whatever default a variable has.
std::string spelled(const Node& node) {
  const std::string text = without_defaults(node.text);
  if (is_filter_key(node.key) || node.key == "expression") return quote(without_spacing(text));
  if (!node.is_list() && !node.is_map()) return quote(trim_unicode(text));
  std::vector<std::string> items;
  for (const Node& child : node.children) items.push_back((node.is_map() ? quote(child.key) : "") + spelled(child));
  return join(items, ",");
}

/// The texts that an id is made of. The first is in every id, and each of the others only if it is needed.
struct Identity {
  std::string subject;
  /// Empty for the default, so that a check keeps its id when a twin that only warns is added.
  std::string on_fail;
  std::string threshold_names;
  std::string thresholds;
};

/// A key that the rule does not have is refused when the check is built.
Parameter::Role role_of(const Rule& rule, std::string_view key) {
  const Parameter* parameter = find_parameter(rule, key);
  return parameter != nullptr ? parameter->role : Parameter::Role::Subject;
}

std::vector<const Node*> sorted_by_key(const Node& arguments) {
  std::vector<const Node*> sorted;
  for (const Node& argument : arguments.children) sorted.push_back(&argument);
  std::ranges::sort(sorted, {}, &Node::key);
  return sorted;
}

Identity identity_without_name(const CheckSpec& check) {
  const Rule& rule = find_rule(check.rule);
  Identity identity{.subject = check.rule};
  for (const Node* argument : sorted_by_key(check.arguments)) {
    const std::string value = spelled(*argument);
    const std::string part = " " + argument->key + "=" + value;
    switch (role_of(rule, argument->key)) {
      case Parameter::Role::Subject:
        identity.subject += part;
        break;
      case Parameter::Role::Threshold:
        identity.threshold_names += " " + argument->key;
        identity.thresholds += part;
        break;
      case Parameter::Role::Action:
        if (lower(value) != quote("fail")) identity.on_fail = part;
        break;
      case Parameter::Role::Wording:
        break;
    }
  }
  return identity;
}

Identity identity_of(const CheckSpec& check) {
  const Node* name = check.arguments.find("name");
  if (name != nullptr && !name->text.empty()) return {.subject = "name " + spelled(*name)};
  return identity_without_name(check);
}

/// For each text, whether another is the same.
std::vector<bool> find_twins(const std::vector<std::string>& texts) {
  std::map<std::string_view, size_t> counts;
  for (const std::string& text : texts) ++counts[text];
  std::vector<bool> has_twin;
  for (const std::string& text : texts) has_twin.push_back(counts.at(text) > 1);
  return has_twin;
}

/// For each check, its subject and as much more as tells it from the others.
std::vector<std::string> distinct_texts(const std::vector<Identity>& identities) {
  std::vector<std::string> texts;
  for (const Identity& identity : identities) texts.push_back(identity.subject);
  for (const auto tie_breaker : {&Identity::on_fail, &Identity::threshold_names, &Identity::thresholds}) {
    const std::vector<bool> has_twin = find_twins(texts);
    if (std::ranges::count(has_twin, true) == 0) return texts;
    for (size_t i = 0; i < texts.size(); ++i) {
      if (has_twin[i]) texts[i] += identities[i].*tie_breaker;
    }
  }
  // What is still alike is the same check written twice.
  std::map<std::string, size_t> copies;
  for (std::string& text : texts) {
    size_t& copy = copies[text];
    ++copy;
    if (copy > 1) text += format(" #{}", copy);
  }
  return texts;
}

}  // namespace

std::string subject_of(const CheckSpec& check, const std::vector<std::string>& fields) {
  constexpr size_t kDigits = 16;
  return stable_digest(identity_without_name(check).subject + fold(join(fields, ","))).substr(0, kDigits);
}

void assign_ids(std::vector<CheckSpec>& checks) {
  std::vector<Identity> identities;
  for (const CheckSpec& check : checks) identities.push_back(identity_of(check));
  const std::vector<std::string> texts = distinct_texts(identities);
  for (size_t i = 0; i < checks.size(); ++i) {
    checks[i].id = stable_digest(identities[i].subject);
    if (texts[i] != identities[i].subject) checks[i].id += "." + stable_digest(texts[i]);
  }
}

}  // namespace sluice
