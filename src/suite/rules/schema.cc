#include <algorithm>
#include <map>
#include <unordered_set>

#include "base/assert.h"
#include "suite/rules/rule.h"
#include "table/names.h"
#include "table/table.h"

namespace sluice {
namespace {

struct Expected {
  std::string name;
  std::optional<Kind> kind;
};

struct Schema {
  std::vector<Expected> fields;
  bool allow_extra = false;
  bool ordered = false;
};

bool is_of_kind(Kind has, Kind wanted) {
  return has == wanted || has == Kind::Missing || (wanted == kAnyNumber && is_number(has));
}

Kind stored_kind(const Column& column) { return column.type.kind == Kind::Any ? column.seen : column.type.kind; }

/// A text file has no types, and JSON none for times or whole numbers, so there the values decide.
bool judged_by_value(const Expected& field, const Column& column) {
  const Kind stored = stored_kind(column);
  if (!field.kind) return false;
  if (column.type.kind != Kind::Any) return stored == Kind::Cell;
  if (stored == Kind::Text) return is_moment(*field.kind);
  return stored == Kind::Decimal && field.kind == Kind::Integer;
}

/// One for each field, which fails the values that are not of its type. Where none has to be read, it only counts rows.
std::vector<Measure> measures_for(const std::vector<Expected>& expected, const std::vector<Column>& columns) {
  std::vector<Measure> measures;
  const ColumnIndex index(columns);
  for (const Expected& field : expected) {
    const std::vector<size_t> found = index.matching(field.name);
    const bool reads = found.size() == 1 && judged_by_value(field, columns[found[0]]);
    measures.push_back(
        reads ? Measure{Predicate{call(Op::IsReadable, {convert(Op::Read, column(field.name), *field.kind)})}}
              : aggregate_of(count_statistic()));
  }
  return measures;
}

std::string type_problem(const Expected& field, const Column& column, uint64_t unreadable) {
  if (unreadable > 0)
    return format("{} is not {} in {}", field.name, with_article(*field.kind), counted(unreadable, "record"));
  if (!field.kind || judged_by_value(field, column) || is_of_kind(stored_kind(column), *field.kind)) return "";
  return format("{} is {}, not {}", field.name, to_string(stored_kind(column)), with_article(*field.kind));
}

/// `total is absent`, in two parts so that a file's name can follow.
struct Difference {
  enum class Type { Absent, Repeated, Misplaced, Misspelled, Extra };
  std::string column;
  Type type;

  auto operator<=>(const Difference&) const = default;
};

std::string_view to_string(Difference::Type type) {
  switch (type) {
    case Difference::Type::Absent:
      return "absent";
    case Difference::Type::Repeated:
      return "repeated";
    case Difference::Type::Misplaced:
      return "misplaced";
    case Difference::Type::Misspelled:
      return "spelled otherwise";
    case Difference::Type::Extra:
      return "extra";
  }
  unreachable();
}

/// The columns that a field such as `user.id` lies inside.
std::unordered_set<std::string> parents_of(const std::vector<Expected>& fields) {
  std::unordered_set<std::string> parents;
  for (const Expected& field : fields) {
    for (size_t dot = field.name.find('.'); dot != std::string::npos; dot = field.name.find('.', dot + 1))
      parents.insert(field.name.substr(0, dot));
  }
  return parents;
}

std::vector<Difference> differences(const Schema& schema, const std::vector<Column>& columns, bool exact_names) {
  using enum Difference::Type;
  const ColumnIndex index(columns);
  std::vector<Difference> found;
  std::vector<bool> named(columns.size());
  size_t previous = 0;
  for (const Expected& field : schema.fields) {
    const std::vector<size_t> positions = index.matching(field.name);
    for (const size_t position : positions) named[position] = true;
    if (positions.size() != 1) {
      found.push_back({field.name, positions.empty() ? Absent : Repeated});
      continue;
    }
    if (exact_names && columns[positions[0]].name != field.name) found.push_back({field.name, Misspelled});
    if (schema.ordered && previous > positions[0]) found.push_back({field.name, Misplaced});
    previous = positions[0];
  }
  if (schema.allow_extra) return found;
  const std::unordered_set<std::string> parents = parents_of(schema.fields);
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!named[i] && !columns[i].child && !parents.contains(columns[i].name)) found.push_back({columns[i].name, Extra});
  }
  return found;
}

/// A file's own columns, and then those that its folders supply.
std::vector<Column> columns_of(const Table::Part& part) {
  std::vector<Column> columns = part.source->columns();
  const ColumnIndex stored(part.source->columns());
  for (const auto& [key, value] : part.partition) {
    if (stored.matching(key).empty()) columns.push_back({key, {Kind::Cell}});
  }
  return columns;
}

bool has_rows(const Table& table, const Table::Part& part) {
  bool found = false;
  table.scan_part(&part - table.parts().data(), {}, [&found](const Batch& /*batch*/) { found = true; });
  return found;
}

/// Each file must have the schema, since a loader takes them one by one. A difference names the first file that has
/// it, unless all do.
std::vector<std::string> differences_in_files(const Schema& schema, const Table& table, bool exact_names) {
  struct Files {
    const Table::Part* first;
    size_t count = 0;
  };
  std::vector<Difference> in_order;
  std::map<Difference, Files> files_with;
  size_t compared = 0;
  for (const Table::Part& part : table.parts()) {
    // JSON with no records says nothing of its columns.
    const bool says_nothing = table.parts().size() > 1 && part.source->columns().empty() && !has_rows(table, part);
    if (says_nothing) continue;
    ++compared;
    for (const Difference& difference : differences(schema, columns_of(part), exact_names)) {
      const auto [entry, is_new] = files_with.try_emplace(difference, &part);
      if (is_new) in_order.push_back(difference);
      ++entry->second.count;
    }
  }
  if (compared == 0) in_order = differences(schema, table.columns(), exact_names);
  std::vector<std::string> problems;
  for (const Difference& difference : in_order) {
    std::string& problem = problems.emplace_back(format("{} is {}", difference.column, to_string(difference.type)));
    const Files& files = files_with[difference];
    const bool is_in_every_file = files.count >= compared;
    if (is_in_every_file) continue;
    problem += format(" {} {}", difference.type == Difference::Type::Absent ? "from" : "in", files.first->file->name);
    if (files.count > 1) problem += " and " + counted(files.count - 1, "other file");
  }
  return problems;
}

Judgement judge(const Schema& schema, const Facts& facts) {
  const std::vector<Column>& columns = facts.table.columns();
  std::vector<std::string> absent;
  std::vector<std::string> problems = differences_in_files(schema, facts.table, facts.options.exact_names);
  const ColumnIndex index(columns);
  for (size_t i = 0; i < schema.fields.size(); ++i) {
    const Expected& field = schema.fields[i];
    const std::vector<size_t> found = index.matching(field.name);
    if (found.empty()) absent.push_back(field.name);
    if (found.size() != 1) continue;
    std::string problem = type_problem(field, columns[found[0]], facts.metrics[i]->failed);
    if (!problem.empty()) problems.push_back(std::move(problem));
  }
  const Observed top_level = Observed::count(std::ranges::count(columns, false, &Column::child));
  Judgement judgement = problems.empty()
                            ? Judgement::passed(top_level)
                            : Judgement::failed(top_level, Side::Below, "the schema differs: " + list_of(problems, 25));
  judgement.extent = extent_of_faults(problems);
  const bool header_may_be_a_row = absent.size() == schema.fields.size();
  if (header_may_be_a_row) {
    judgement.failure_without_cells = "the schema differs: none of the expected columns is there";
    judgement.extent.reset();
  }
  judgement.absent_fields = std::move(absent);
  return judgement;
}

/// From `name: type`, where the type may be left out.
Expected typed_field(const Node& entry) {
  if (entry.is_null()) return {entry.key};
  return {entry.key, kind_named(entry)};
}

/// From a name, a map from names to types, or a list of names and such maps of one entry.
std::vector<Expected> expected_in(const Node& fields) {
  if (fields.is_scalar()) return {{fields.as_text()}};
  std::vector<Expected> expected;
  for (const Node& item : fields.children) {
    if (fields.is_map()) {
      expected.push_back(typed_field(item));
    } else if (item.is_map() && item.children.size() == 1) {
      expected.push_back(typed_field(item.children[0]));
    } else {
      expected.push_back({item.as_text()});
    }
  }
  return expected;
}

Claim build(const Arguments& arguments) {
  const Node& fields = arguments.get("fields");
  const std::vector<Expected> expected = expected_in(fields);
  Claim claim{.is_about_columns = true};
  for (const Expected& field : expected) claim.fields.push_back(field.name);
  if (expected.empty()) fields.fail("`fields` names no field");
  claim.measures_for = std::bind_front(measures_for, expected);
  claim.judge =
      std::bind_front(judge, Schema{expected, arguments.flag("allow_extra", false), arguments.flag("ordered", false)});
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
      "every value must be readable as it. In a table of many files it holds for each, and names one that differs. "
      "`observed` is the number of columns.",
      {{"fields", NamesOrMap, Parameter::Required, "A list of names, or a map from name to type."},
       {"allow_extra", Boolean, Parameter::Optional, "Whether other columns may be there too. The default is false."},
       {"ordered", Boolean, Parameter::Optional, "Whether they must come in this order. The default is false."}},
      {"schema: {fields: {id: integer, total: number}}", "id,amount\n1,5\n",
       "the schema differs: total is absent, amount is extra"},
      build,
      /*takes_groups=*/false};
}

}  // namespace sluice
