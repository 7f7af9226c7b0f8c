#include <algorithm>
#include <utility>

#include "rules/rule.h"
#include "source/names.h"

namespace sluice {
namespace {

struct Expected {
  std::string name;
  std::optional<Kind> kind;
};

bool is_of_kind(Kind has, Kind wanted) {
  return has == wanted || has == Kind::Missing || (wanted == Kind::Decimal && is_number(has));
}

Kind stored_kind(const Column& column) { return column.type.kind == Kind::Any ? column.seen : column.type.kind; }

/// A text file has no types, and JSON none for times or whole numbers, so there the values decide.
bool judged_by_value(const Expected& field, const Column& column) {
  const Kind stored = stored_kind(column);
  if (!field.kind || column.type.kind != Kind::Any) return field.kind && stored == Kind::Cell;
  return stored == Kind::Text ? is_moment(*field.kind) : stored == Kind::Decimal && field.kind == Kind::Integer;
}

/// One for each field, which fails the values that are not of its type.
std::vector<Measure> measures_for(const std::vector<Expected>& expected, const std::vector<Column>& columns) {
  std::vector<Measure> measures;
  for (const Expected& field : expected) {
    const std::vector<size_t> found = matching_columns(columns, field.name);
    const bool reads = found.size() == 1 && judged_by_value(field, columns[found[0]]);
    measures.push_back(
        reads ? Measure{.value = call(Op::IsReadable, {convert(Op::Read, column(field.name), *field.kind)})}
              : aggregate_of(Statistic::Count));
  }
  return measures;
}

std::string type_problem(const Expected& field, const Column& column, uint64_t unreadable) {
  if (unreadable > 0)
    return format("{} is not {} in {}", field.name, with_article(*field.kind), counted(unreadable, "record"));
  if (!field.kind || judged_by_value(field, column) || is_of_kind(stored_kind(column), *field.kind)) return "";
  return format("{} is {}, not {}", field.name, to_string(stored_kind(column)), with_article(*field.kind));
}

Judgement judge(const std::vector<Expected>& expected, bool allow_extra, bool ordered, const Facts& facts) {
  std::vector<std::string> problems;
  std::vector<bool> named(facts.columns.size());
  size_t previous = 0;
  for (const Expected& field : expected) {
    const std::vector<size_t> found = matching_columns(facts.columns, field.name);
    for (const size_t position : found) named[position] = true;
    if (found.size() != 1) {
      problems.push_back(field.name + (found.empty() ? " is absent" : " is repeated"));
      continue;
    }
    if (ordered && std::exchange(previous, found[0]) > found[0]) problems.push_back(field.name + " is misplaced");
    std::string problem =
        type_problem(field, facts.columns[found[0]], facts.measured[&field - expected.data()]->failed);
    if (!problem.empty()) problems.push_back(std::move(problem));
  }
  for (size_t i = 0; i < named.size() && !allow_extra; ++i) {
    const Column& column = facts.columns[i];
    const bool has_named_child =
        std::ranges::any_of(expected, [&](const Expected& field) { return field.name.starts_with(column.name + "."); });
    if (!named[i] && !column.child && !has_named_child) problems.push_back(column.name + " is extra");
  }
  return {problems.empty() ? "" : "the schema differs: " + list_of(problems, 25),
          Value::integer(std::ranges::count(facts.columns, false, &Column::child)), true};
}

Claim build(const Arguments& arguments) {
  const Node& fields = arguments.get("fields");
  Claim claim;
  std::vector<Expected> expected;
  for (const Node& item : fields.is_scalar() ? std::vector{fields} : fields.children) {
    const bool typed = fields.is_map() || (item.is_map() && item.children.size() == 1);
    const Node& entry = fields.is_map() || !typed ? item : item.children[0];
    Expected& field = expected.emplace_back(typed ? entry.key : entry.as_text());
    claim.fields.push_back(field.name);
    if (typed && !entry.is_null()) field.kind = kind_named(entry);
  }
  if (expected.empty()) fields.fail("`fields` names no field");
  claim.measures_for = std::bind_front(measures_for, expected);
  claim.judge =
      std::bind_front(judge, expected, arguments.flag("allow_extra", false), arguments.flag("ordered", false));
  return claim;
}

}  // namespace

Rule schema_rule() {
  using enum Parameter::Type;
  return {
      "schema",
      Rule::Scope::Table,
      "The table has the expected columns.",
      "The types are those of the `type` rule. A typed source must store the column as that type; in a text file, "
      "every value must be readable as it. `observed` is the number of columns.",
      {{"fields", NamesOrMap, Parameter::Required, "A list of names, or a map from name to type."},
       {"allow_extra", Boolean, Parameter::Optional, "Whether other columns may be there too. The default is false."},
       {"ordered", Boolean, Parameter::Optional, "Whether they must come in this order. The default is false."}},
      {"schema: {fields: {id: integer, total: number}}", "id,amount\n1,5\n",
       "the schema differs: total is absent, amount is extra"},
      build};
}

}  // namespace sluice
