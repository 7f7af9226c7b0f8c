#include "suite/rules/arguments.h"

#include <algorithm>

#include "expr/apply.h"
#include "expr/word_reading.h"
#include "suite/rules/rule.h"
#include "value/number.h"

namespace sluice {
namespace {

Kind bound_kind(const Value& value) {
  return is_number(value.kind) ? Kind::Decimal : is_moment(value.kind) ? Kind::Timestamp : value.kind;
}

Value parse_bound(const Node& node, const Zone& zone) {
  std::string text = node.as_text();
  if (!node.quoted) std::erase(text, '_');
  for (const Value& value :
       {parse_number(text), parse_moment(text, zone), parse_time_of_day(text), parse_duration(text)}) {
    if (value.present()) return value;
  }
  node.fail(format("`{}` must be a number or an ISO 8601 time, not {}", node.key, quote(node.text)));
}

}  // namespace

Share Share::from(const Node& node, bool at_most_all) {
  const std::string_view text = trim(node.as_text());
  const bool percent = text.ends_with('%');
  Value fraction = parse_number(text.substr(0, text.size() - (percent ? 1 : 0)));
  if (fraction.present())
    fraction = normalise(Value::of(Kind::Decimal, fraction.exact, fraction.scale + (percent ? 2 : 0)));
  if (!fraction.present() || fraction.exact < 0 || fraction.exact > power_of_ten(19) || std::abs(fraction.scale) > 18 ||
      ((at_most_all || !percent) && compare_numbers(fraction, Value::integer(1)) > 0)) {
    node.fail(format("`{}` must be a share such as 0.995 or 99.5%, not {}", node.key, quote(text)));
  }
  return {fraction, std::string(text)};
}

int Share::compare(const Value& part, const Value& whole) const {
  const Value amount = multiply_numbers(whole, fraction);
  return compare_numbers(part, amount.present() ? amount : Value::floating(to_double(whole) * to_double(fraction)));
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

std::string Range::describe() const {
  if (bounds.size() == 2 && bounds[0].op == Op::GreaterEqual && bounds[1].op == Op::LessEqual) {
    return bounds[0].text == bounds[1].text ? bounds[0].text
                                            : format("between {} and {}", bounds[0].text, bounds[1].text);
  }
  const bool time = kind() != Kind::Decimal && kind() != Kind::Duration;
  std::vector<std::string> parts;
  for (const Bound& bound : bounds) {
    const bool low = bound.op == Op::GreaterEqual || bound.op == Op::Greater;
    const char* strict = time ? (low ? "after" : "before") : (low ? "above" : "below");
    const char* inclusive = time ? (low ? "on or after" : "on or before") : (low ? "at least" : "at most");
    parts.push_back(format("{} {}", satisfies(bound.op, 0) ? inclusive : strict, bound.text));
  }
  return join_words(parts);
}

std::vector<std::string> Arguments::fields(std::string_view name) const {
  std::vector<std::string> names = get(name).as_texts();
  if (names.empty()) get(name).fail(format("`{}` names no field", name));
  for (auto field = names.begin(); field != names.end(); ++field) {
    if (std::find(names.begin(), field, *field) != field)
      get(name).fail(format("the field {} is named twice", quote(*field)));
  }
  return names;
}

std::vector<std::string> Arguments::values() const {
  std::vector<std::string> values = get("values").as_texts();
  if (values.empty()) get("values").fail("`values` is empty");
  return values;
}

size_t Arguments::choice(std::string_view name) const {
  return find(name) != nullptr
             ? get(name).as_choice(std::ranges::find(rule_.parameters, name, &Parameter::name)->choices)
             : 0;
}

bool Arguments::flag(std::string_view name, bool otherwise) const {
  return find(name) != nullptr ? get(name).as_boolean() : otherwise;
}

ExprPtr Arguments::expression(std::string_view name) const {
  const std::string& text = get(name).as_text();
  // A row that a filter selects may fail, but it moves the figure of a rule about the table either way.
  Closes closes = Closes::WhenFalse;
  if (name == "filter") closes = rule_.scope == Rule::Scope::Table ? Closes::Unknown : Closes::WhenTrue;
  try {
    return with_closing_words(parse_expression(text), closes);
  } catch (const Error& error) {
    get(name).fail(error.what());
  }
}

Range Arguments::range(bool optional) const {
  Range range;
  for (const auto& [name, op] : {std::pair{"min", Op::GreaterEqual},
                                 {"exclusive_min", Op::Greater},
                                 {"max", Op::LessEqual},
                                 {"exclusive_max", Op::Less}}) {
    const Node* node = find(name);
    if (node == nullptr) continue;
    const Value value = parse_bound(*node, zone_);
    for (const Range::Bound& earlier : range.bounds) {
      if (bound_kind(earlier.value) != bound_kind(value)) node->fail("the bounds must be all numbers or all times");
      if (satisfies(op, -1) && satisfies(earlier.op, 1) && compare(earlier.value, value, {.zone = zone_}) > 0) {
        node->fail(format("`{}` is below the lower bound, so nothing could pass", name));
      }
    }
    range.bounds.push_back({op, node->text, value});
  }
  if (range.bounds.empty() && !optional) fail("give `min`, `max` or both");
  return range;
}

void Arguments::fail(std::string_view message) const { arguments_.fail(format("{}: {}", rule_.name, message)); }

std::vector<ExprPtr> columns_of(const std::vector<std::string>& fields) {
  std::vector<ExprPtr> columns(fields.size());
  std::ranges::transform(fields, columns.begin(), column);
  return columns;
}

std::string key_name(const std::vector<std::string>& fields) {
  return fields.size() == 1 ? fields[0] : "(" + join(fields, ", ") + ")";
}

std::string list_of(const std::vector<std::string>& names, size_t most) {
  if (names.size() <= most) return join(names, ", ");
  return format("{} and {}", join({names.begin(), names.begin() + most}, ", "), counted(names.size() - most, "other"));
}

const std::vector<std::string>& type_names() {
  static const std::vector<std::string> names = {"integer", "number", "boolean", "date", "timestamp", "text"};
  return names;
}

Kind kind_named(const Node& node) {
  constexpr Kind kKinds[] = {Kind::Integer, Kind::Decimal, Kind::Boolean, Kind::Date, Kind::Timestamp, Kind::Text};
  return node.text == "string" ? Kind::Text : kKinds[node.as_choice(type_names())];
}

}  // namespace sluice
