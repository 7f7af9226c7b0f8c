#include "server/editor/guard.h"

#include <algorithm>

#include "base/assert.h"
#include "server/editor/check_json.h"
#include "server/http/message.h"
#include "suite/rules/catalogue.h"
#include "suite/to_filter.h"
#include "suite/variables.h"

namespace sluice::server {
namespace {

constexpr const char* kMasksAreUnknown = "the suite's `masked` cannot be read, so any field may be masked";

/// What a check does, to follow `it`.
std::string in_words(const MaskedUse& use) {
  if (use.field.empty() && use.kind != MaskedUse::Kind::Matched) return "may read a masked field";
  const std::string field = "the masked field " + quote(use.field);
  switch (use.kind) {
    case MaskedUse::Kind::Filtered:
      return "filters by the values of " + field;
    case MaskedUse::Kind::Compared:
      return "tests the values of " + field;
    case MaskedUse::Kind::LookedUp:
      return "looks up the values of " + field;
    case MaskedUse::Kind::Ordered:
      return "orders rows by " + field;
    case MaskedUse::Kind::Grouped:
      return format("makes groups of {}, or compares it within groups", field);
    case MaskedUse::Kind::Matched:
      return "compares whole rows of a table that has masked fields";
    case MaskedUse::Kind::AmongFiltered:
      return format("compares {} between rows that a filter chooses", field);
  }
  unreachable();
}

bool is_in_to_filter(const Check& check, const std::string& column) {
  const std::optional<ToFilter> other = to_filter_of(check);
  return other && std::ranges::count(column_names(other->condition), column) > 0;
}

std::string key_at_fault(const Check& check, const MaskedUse& use) {
  if (use.kind == MaskedUse::Kind::Filtered && is_in_to_filter(check, use.field)) return std::string(kToFilter);
  if (use.kind == MaskedUse::Kind::Matched) return api_key_of("table");
  const bool is_the_filter = use.kind == MaskedUse::Kind::Filtered || use.kind == MaskedUse::Kind::AmongFiltered;
  return is_the_filter ? "filter" : key_that_names(check, use.field);
}

/// In a key too, though none is expanded today.
bool holds_opening_of_variable(const Node& node) {
  return (node.key + " " + node.text).find("${") != std::string::npos ||
         std::ranges::any_of(node.children, holds_opening_of_variable);
}

}  // namespace

std::vector<std::string> Guard::fields_masked_in(const std::optional<std::string>& table) const {
  std::vector<std::string> fields;
  if (!masks_) return fields;
  const bool is_known = table && masks_->contains(*table);
  for (const auto& [name, masked] : *masks_) {
    if (!is_known || name == table) fields.insert(fields.end(), masked.begin(), masked.end());
  }
  return fields;
}

std::vector<MaskedUse> Guard::uses_in(const std::string& table, const CheckSpec& written,
                                      const std::optional<Check>& check) const {
  if (!masks_) return any_use();
  if (check)
    return masked_uses_in(*check, [&](const std::string& other) { return masks_of(other.empty() ? table : other); });
  const std::vector<std::string> masked = fields_masked_in(std::nullopt);
  const bool may_name_any_field = may_hold_variables(written.arguments) && !masked.empty();
  return may_name_any_field ? any_use() : possible_uses_in(written, masked);
}

std::string Guard::why_read_only(const Node& entry, const std::vector<MaskedUse>& uses) const {
  if (!masks_) return kMasksAreUnknown;
  if (holds_opening_of_variable(entry)) return "it uses a variable, so it can be changed only in the suite's file";
  return uses.empty() ? "" : format("it {}, so it can be changed only in the suite's file", in_words(uses[0]));
}

void Guard::refuse_variables(const CheckSpec& spec) {
  for (const Node& argument : spec.arguments.children) {
    if (!holds_opening_of_variable(argument)) continue;
    refuse_key(argument.key, format("`{}` holds `${{`, which starts a variable; variables can be used only in the "
                                    "suite's file",
                                    argument.key));
  }
}

void Guard::refuse_masked_uses(const std::string& table, const Check& check) const {
  if (!masks_) throw HttpError(409, kMasksAreUnknown);
  const bool has_query = std::ranges::any_of(check.claim.measures, &Measure::is<sluice::Query>);
  if (has_query && !fields_masked_in(std::nullopt).empty()) {
    refuse_key("query",
               "the suite has masked fields, which a query could give away; such a check can be written only in the "
               "suite's file");
  }
  for (const MaskedUse& use : uses_in(table, check.spec, check)) {
    refuse_key(key_at_fault(check, use),
               format("this check {}, so its results could give them away; such a check can be written only in the "
                      "suite's file",
                      in_words(use)));
  }
  if (!check.message_field.empty() && masks_of(table).touches(check.message_field)) {
    refuse_key("anomaly_message_field",
               format("the field {} is masked, so it cannot be a message", quote(check.message_field)));
  }
}

std::string key_that_names(const Check& check, const std::string& column) {
  const std::vector<Node>& arguments = check.spec.arguments.children;
  const auto is_the_name = [&](const Node& node) { return node.text == column; };
  for (const Node& argument : arguments) {
    const Parameter::Type type = find_parameter(*check.rule, argument.key)->type;
    const bool takes_names = type == Parameter::Type::Field || type == Parameter::Type::Fields;
    if (takes_names && (is_the_name(argument) || std::ranges::any_of(argument.children, is_the_name)))
      return argument.key;
  }
  if (std::ranges::count(column_names(check.filter), column) > 0) return "filter";
  if (is_in_to_filter(check, column)) return std::string(kToFilter);
  for (const Node& argument : arguments) {
    if (mentions_any(argument, split(column, '.'))) return argument.key;
  }
  return "";
}

}  // namespace sluice::server
