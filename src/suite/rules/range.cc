#include "suite/rules/range.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "expr/apply.h"
#include "value/number.h"

namespace sluice {
namespace {

Kind bound_kind(const Value& value) {
  if (is_number(value.kind)) return kAnyNumber;
  return is_moment(value.kind) ? Kind::Timestamp : value.kind;
}

std::string_view words_for_amount(const Range::Bound& bound) {
  if (bound.is_lower()) return bound.is_inclusive() ? "at least" : "above";
  return bound.is_inclusive() ? "at most" : "below";
}

std::string_view words_for_time(const Range::Bound& bound) {
  if (bound.is_lower()) return bound.is_inclusive() ? "on or after" : "after";
  return bound.is_inclusive() ? "on or before" : "before";
}

void require_agreement(const Range::Bound& earlier, const Range::Bound& later, const Node& node, const Zone& zone) {
  if (bound_kind(earlier.value) != bound_kind(later.value)) node.fail("the bounds must be all numbers or all times");
  if (earlier.is_lower() && !later.is_lower() && compare(earlier.value, later.value, {.zone = zone}) > 0)
    node.fail(format("`{}` is below the lower bound, so nothing could pass", node.key));
}

}  // namespace

Value parse_figure(std::string_view text, const Zone& zone) {
  for (const Value& value : {parse_number(text), parse_moment(text, zone), parse_time_of_day(text)}) {
    if (value.present()) return value;
  }
  return parse_duration(text);
}

Range Range::from(const Node& arguments, const Zone& zone, const std::function<Bound(const Node&, Op)>& read) {
  Range range;
  for (const auto& [name, op] : {std::pair{"min", Op::GreaterEqual},
                                 {"exclusive_min", Op::Greater},
                                 {"max", Op::LessEqual},
                                 {"exclusive_max", Op::Less}}) {
    const Node* node = arguments.find(name);
    if (node == nullptr) continue;
    Bound bound = read(*node, op);
    for (const Bound& earlier : range.bounds) require_agreement(earlier, bound, *node, zone);
    range.bounds.push_back(std::move(bound));
  }
  return range;
}

Range::Bound Range::read_bound(const Zone& zone, const Node& node, Op op) {
  std::string text = node.as_text();
  if (!node.quoted) std::erase(text, '_');
  if (const Value value = parse_figure(text, zone); value.present()) return {op, node.text, value};
  node.fail(format("`{}` must be a number or an ISO 8601 time, not {}", node.key, quote(node.text)));
}

Kind Range::kind() const { return bound_kind(bounds.at(0).value); }

ExprPtr Range::holds(const ExprPtr& value) const {
  std::vector<ExprPtr> tests(bounds.size());
  std::ranges::transform(bounds, tests.begin(),
                         [&](const Bound& bound) { return call(bound.op, {value, literal(bound.value)}); });
  return all_of(std::move(tests));
}

bool Range::holds(const Value& value, const Locale& locale) const {
  return std::ranges::all_of(bounds, [&](const Bound& bound) {
    const auto order = compare(value, bound.value, locale);
    return order && satisfies(bound.op, *order);
  });
}

Side Range::side_of(const Value& value, const Locale& locale) const {
  Range floor = *this;
  std::erase_if(floor.bounds, [](const Bound& bound) { return !bound.is_lower(); });
  return floor.holds(value, locale) ? Side::Above : Side::Below;
}

std::optional<double> Range::distance_of(const Value& value, const Locale& locale) const {
  const auto size_of = [](const Value& figure) {
    return is_number(figure.kind) ? to_double(figure) : static_cast<double>(figure.exact) / kNanosPerSecond;
  };
  if (!value.present()) return std::numeric_limits<double>::infinity();
  for (const Bound& bound : bounds) {
    const bool are_numbers = is_number(value.kind) && is_number(bound.value.kind);
    const std::optional<int> order =
        are_numbers ? compare_numbers(value, bound.value) : compare(value, bound.value, locale);
    if (!order) return std::numeric_limits<double>::infinity();
    if (!satisfies(bound.op, *order)) return std::abs(size_of(value) - size_of(bound.value));
  }
  return std::nullopt;
}

Passing Range::passing() const {
  Passing passing;
  for (const Bound& bound : bounds)
    passing = passing.within(bound.is_lower() ? Passing{.lowest = bound.value} : Passing{.highest = bound.value});
  return passing;
}

std::string Range::describe() const {
  if (bounds.size() == 2 && bounds[0].op == Op::GreaterEqual && bounds[1].op == Op::LessEqual) {
    return bounds[0].text == bounds[1].text ? bounds[0].text
                                            : format("between {} and {}", bounds[0].text, bounds[1].text);
  }
  const bool are_amounts = kind() == kAnyNumber || kind() == Kind::Duration;
  std::vector<std::string> parts;
  for (const Bound& bound : bounds)
    parts.push_back(format("{} {}", are_amounts ? words_for_amount(bound) : words_for_time(bound), bound.text));
  return join_words(parts);
}

}  // namespace sluice
