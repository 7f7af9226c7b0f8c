#include "plan/masked_uses.h"

#include <algorithm>
#include <utility>

#include "base/assert.h"
#include "measure/grouping.h"
#include "suite/rules/catalogue.h"
#include "suite/to_filter.h"
#include "table/source.h"

namespace sluice {
namespace {

/// Whether its argument may be a value of the writer's own, rather than a name or a pick from a list.
bool takes_free_value(const Parameter& parameter) {
  switch (parameter.type) {
    case Parameter::Type::Field:
    case Parameter::Type::Fields:
    case Parameter::Type::Boolean:
    case Parameter::Type::Choice:
    case Parameter::Type::NamesOrMap:
    case Parameter::Type::BooleanOrNames:
      return false;
    case Parameter::Type::Text:
    case Parameter::Type::Texts:
    case Parameter::Type::Value:
    case Parameter::Type::Values:
    case Parameter::Type::Count:
    case Parameter::Type::Share:
      return parameter.name != "table";
  }
  unreachable();
}

bool asks_for_presence(const Expr& node) {
  const bool is_such_a_test = node.op == Op::IsMissing || node.op == Op::IsEmpty || node.op == Op::IsBlank;
  return is_such_a_test && node.args[0]->op == Op::Column;
}

bool asks_for_form(const Expr& node) {
  if (node.op == Op::Matches) return node.args[0]->op == Op::Column;
  return node.op == Op::IsReadable && node.args[0]->op == Op::Read && node.args[0]->args[0]->op == Op::Column;
}

class UseFinder {
 public:
  UseFinder(const Check& check, const MasksOfTable& masks_of) : check_(check), masks_of_(masks_of) {}

  std::vector<MaskedUse> find() && {
    add(MaskedUse::Kind::Filtered, check_.filter, masks_of_(""));
    if (const std::optional<ToFilter> other = to_filter_of(check_))
      add(MaskedUse::Kind::Filtered, other->condition, masks_of_(other->table));
    for (const Measure& measure : all_measures()) {
      add_uses_of(measure);
      if (measure.grouping) add_uses_of(*measure.grouping);
    }
    for (const ExprPtr& fault : check_.claim.at_fault) add(MaskedUse::Kind::Compared, fault, masks_of_(""));
    return std::move(uses_);
  }

 private:
  using enum MaskedUse::Kind;

  [[nodiscard]] std::vector<Measure> all_measures() const {
    const Claim& claim = check_.claim;
    // A rule reads most of a column that has no type.
    std::vector<Column> untyped_columns;
    for (const std::string& field : claim.fields) untyped_columns.push_back({field, {Kind::Cell}});
    std::vector<Measure> measures = claim.measures_for ? claim.measures_for(untyped_columns) : claim.measures;
    measures.insert(measures.end(), claim.further_measures.begin(), claim.further_measures.end());
    return measures;
  }

  void add_uses_of(const Grouping& grouping) {
    for (const ExprPtr& key : grouping.keys) add(MaskedUse::Kind::Grouped, key, masks_of_(""));
    for (const Measure& part : grouping.alongside) add_uses_of(part);
    if (!grouping.other) return;
    const Masks masks = masks_of_(grouping.other->name);
    for (const ExprPtr& key : grouping.other->keys) add(MaskedUse::Kind::Grouped, key, masks);
    add_uses_of(grouping.measure_of_other());
  }

  void add_uses_of(const Measure& measure) {
    const Masks masks = masks_of_(measure.table_name);
    std::visit([&](const auto& kind) { add_uses_of(kind, masks); }, measure.kind);
  }

  void add_uses_of(const Predicate& predicate, const Masks& masks) {
    const bool has_fixed_form = std::ranges::none_of(check_.rule->parameters, takes_free_value);
    if (!has_fixed_form || !asks_for_form(*predicate.holds)) add(Compared, predicate.holds, masks);
    add(Compared, predicate.tally, masks);
  }

  void add_uses_of(const Uniqueness& uniqueness, const Masks& masks) {
    for (const ExprPtr& key : uniqueness.keys) {
      if (key->op != Op::Column) add(Compared, key, masks);
      if (check_.filter) add(AmongFiltered, key, masks);
      if (uniqueness.group_parts > 0) add(Grouped, key, masks);
    }
    add(Ordered, uniqueness.order_by, masks);
  }

  void add_uses_of(const Lookup& lookup, const Masks& masks) {
    for (const ExprPtr& key : lookup.keys) add(LookedUp, key, masks);
    for (const ExprPtr& key : lookup.other.keys) add(LookedUp, key, masks_of_(lookup.other.name));
  }

  void add_uses_of(const Aggregate& aggregate, const Masks& masks) {
    const bool counts_a_column =
        aggregate.statistic == &count_statistic() && aggregate.value && aggregate.value->op == Op::Column;
    if (!counts_a_column) add(Compared, aggregate.value, masks);
  }

  void add_uses_of(const Sequence& sequence, const Masks& masks) {
    for (const ExprPtr& key : sequence.within) add(Compared, key, masks);
    for (const ExprPtr& value : sequence.values) add(Ordered, value, masks);
  }

  void add_uses_of(const Match& match, const Masks& masks) {
    const Masks masks_of_other = masks_of_(match.other.name);
    add(Filtered, match.other.filter, masks_of_other);
    if (!masks.empty() || !masks_of_other.empty()) uses_.push_back({Matched});
  }

  void add_uses_of(const Query& query, const Masks& /*masks*/) {
    const auto has_masks = [&](const OtherTable& table) { return !masks_of_(table.name).empty(); };
    if (std::ranges::any_of(query.tables, has_masks)) uses_.push_back({Compared, ""});
  }

  static void add_uses_of(const WellFormed& /*kind*/, const Masks& /*masks*/) {}

  /// One use for each masked field on whose value the expression depends. It may be null.
  void add(MaskedUse::Kind kind, const ExprPtr& expr, const Masks& masks) {
    if (!expr || masks.empty()) return;
    const auto add_if_masked = [&](const ExprPtr& operand) {
      if (operand->op == Op::Column && masks.touches(operand->text)) uses_.push_back({kind, operand->text});
    };
    add_if_masked(expr);
    walk(expr, [&](const Expr& node) {
      if (!asks_for_presence(node)) std::ranges::for_each(node.args, add_if_masked);
    });
  }

  const Check& check_;
  const MasksOfTable& masks_of_;
  std::vector<MaskedUse> uses_;
};

void hide(Node& node) {
  Node hidden = text_node(std::string(kMasked));
  if (node.is_list()) hidden = list_node({hidden.text});
  hidden.key = node.key;
  node = std::move(hidden);
}

bool may_hold_compared_value(const Rule& rule, const std::string& key) {
  const auto own = std::ranges::find(rule.parameters, key, &Parameter::name);
  return own != rule.parameters.end() && takes_free_value(*own);
}

}  // namespace

std::vector<MaskedUse> masked_uses_in(const Check& check, const MasksOfTable& masks_of) {
  return UseFinder(check, masks_of).find();
}

CheckSpec without_masked_values(CheckSpec spec, const std::vector<MaskedUse>& uses) {
  const auto has = [&](MaskedUse::Kind kind) { return std::ranges::count(uses, kind, &MaskedUse::kind) > 0; };
  const Rule& rule = find_rule(spec.rule);
  // In a list that has lost its brackets, each value but the first is a key.
  const auto is_unknown = [&](const Node& argument) { return find_parameter(rule, argument.key) == nullptr; };
  if (!uses.empty()) std::erase_if(spec.arguments.children, is_unknown);
  for (Node& argument : spec.arguments.children) {
    const bool is_hidden = is_filter_key(argument.key)
                               ? has(MaskedUse::Kind::Filtered)
                               : has(MaskedUse::Kind::Compared) && may_hold_compared_value(rule, argument.key);
    if (is_hidden) hide(argument);
  }
  return spec;
}

std::vector<MaskedUse> possible_uses_in(const CheckSpec& spec, const std::vector<std::string>& masked) {
  // A query can reach a field without its name.
  if (spec.rule == "sql" && !masked.empty()) return any_use();
  std::vector<MaskedUse> uses;
  for (const std::string& field : masked) {
    // Any part, since a check may name the field's parent, or put each part in quotes.
    if (!mentions_any(spec.arguments, split(field, '.'))) continue;
    uses.push_back({MaskedUse::Kind::Compared, field});
    uses.push_back({MaskedUse::Kind::Filtered, field});
  }
  return uses;
}

std::vector<MaskedUse> any_use() { return {{MaskedUse::Kind::Compared, ""}, {MaskedUse::Kind::Filtered, ""}}; }

}  // namespace sluice
