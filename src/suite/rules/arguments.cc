#include "suite/rules/arguments.h"

#include <algorithm>

#include "base/assert.h"
#include "expr/word_reading.h"
#include "suite/rules/rule.h"
#include "suite/to_filter.h"

namespace sluice {
namespace {

constexpr std::string_view kNoBound = "give `min`, `max` or both";

struct NamedKind {
  std::string_view name;
  Kind kind;
};

constexpr NamedKind kTypes[] = {{"integer", Kind::Integer}, {"number", kAnyNumber},         {"boolean", Kind::Boolean},
                                {"date", Kind::Date},       {"timestamp", Kind::Timestamp}, {"text", Kind::Text}};

/// Which result of the expression under `key` brings the check closer to failing.
Closes closing_result(const Rule& rule, std::string_view key) {
  if (!is_filter_key(key)) return Closes::WhenFalse;
  // A row that a filter selects may fail, but it moves the figure of a rule about the table either way.
  if (rule.scope == Rule::Scope::Table) return Closes::Unknown;
  const bool selected_rows_help = key == kToFilter && rule.name == "exists_in";
  return selected_rows_help ? Closes::WhenFalse : Closes::WhenTrue;
}

}  // namespace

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

std::vector<ExprPtr> Arguments::group_keys() const {
  if (find("group_by") == nullptr) return {};
  // `NA` as a missing value makes larger groups, in which more rows clash. A figure is of the group as named.
  const WordReading reading = rule_.scope == Rule::Scope::Key ? WordReading::Absent : WordReading::Text;
  std::vector<ExprPtr> keys = columns_of(fields("group_by"));
  for (ExprPtr& key : keys) key = with_words(key, reading);
  return keys;
}

const std::vector<std::string>& Arguments::choices_of(std::string_view name) const {
  const auto parameter = std::ranges::find(rule_.parameters, name, &Parameter::name);
  SLUICE_ASSERT(parameter != rule_.parameters.end());
  return parameter->choices;
}

size_t Arguments::choice(std::string_view name) const {
  return find(name) != nullptr ? get(name).as_choice(choices_of(name)) : 0;
}

const std::string& Arguments::chosen(std::string_view name) const { return choices_of(name)[choice(name)]; }

bool Arguments::flag(std::string_view name, bool otherwise) const {
  return find(name) != nullptr ? get(name).as_boolean() : otherwise;
}

ExprPtr Arguments::expression(std::string_view name) const {
  const std::string& text = get(name).as_text();
  try {
    return with_closing_words(parse_expression(text), closing_result(rule_, name));
  } catch (const Error& error) {
    get(name).fail(error.what());
  }
}

Range Arguments::range(bool optional) const {
  Range range = Range::from(arguments_, zone_, std::bind_front(Range::read_bound, zone_));
  if (range.bounds.empty() && !optional) fail(kNoBound);
  return range;
}

ShareRange Arguments::share_range() const {
  ShareRange range(arguments_);
  if (range.empty()) fail(kNoBound);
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

const std::vector<std::string>& type_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const NamedKind& type : kTypes) all.emplace_back(type.name);
    return all;
  }();
  return names;
}

Kind kind_named(const Node& node) {
  return node.text == "string" ? Kind::Text : kTypes[node.as_choice(type_names())].kind;
}

}  // namespace sluice
