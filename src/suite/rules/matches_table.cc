#include "measure/match.h"
#include "suite/rules/rule.h"
#include "value/number.h"

namespace sluice {
namespace {

constexpr size_t kMostColumnsNamed = 25;

std::optional<Value> tolerance_of(const Node* node) {
  if (node == nullptr) return std::nullopt;
  const Value amount = parse_number(node->as_text());
  if (!amount.present() || amount.exact < 0) node->fail("`tolerance` must be an amount such as 0.01");
  return amount;
}

std::string changed_rows(const Differences& found) {
  std::vector<std::string> columns;
  for (const auto& [name, rows] : found.changed_columns()) columns.push_back(format("{} in {}", name, rows));
  if (columns.empty()) return "0 changed";
  return format("{} changed ({})", found.changed, list_of(columns, kMostColumnsNamed));
}

std::string failure_of(const Differences& found, const std::string& other) {
  const MatchTerms& terms = *found.terms;
  std::vector<std::string> clauses = {format("the table differs from {}: {} added, {} removed, {} and {} unchanged",
                                             other, found.added, found.removed, changed_rows(found), found.unchanged)};
  if (found.repeated_keys > 0)
    clauses.push_back(
        format("{} {} repeated", counted(found.repeated_keys, "key"), found.repeated_keys == 1 ? "is" : "are"));
  if (!terms.only_ours.empty())
    clauses.push_back(format("{} lacks {}", other, list_of(terms.only_ours, kMostColumnsNamed)));
  if (!terms.only_theirs.empty())
    clauses.push_back(format("only {} has {}", other, list_of(terms.only_theirs, kMostColumnsNamed)));
  return join(clauses, "; ");
}

std::string note_on(const Differences& found) {
  std::vector<std::string> notes;
  if (found.unreadable_keys > 0) {
    notes.push_back(format("the key or the filter cannot be read in {}, counted as added or removed",
                           counted(found.unreadable_keys, "row")));
  }
  std::vector<std::string> respelled;
  for (size_t column = 0; column < found.respelled_cells.size(); ++column) {
    const uint64_t rows = found.respelled_cells[column];
    if (rows > 0) respelled.push_back(format("{} in {}", found.terms->values[column].ours, counted(rows, "row")));
  }
  if (!respelled.empty()) {
    notes.push_back(format("some cells would be the same as numbers, times or booleans ({}); `types` can read them so",
                           list_of(respelled, kMostColumnsNamed)));
  }
  return join(notes, "; ");
}

/// A waiver for so many rows covers no column that comes or goes later.
Extent extent_of(const Differences& found) {
  std::vector<std::string> columns;
  for (const std::string& name : found.terms->only_ours) columns.push_back("added " + name);
  for (const std::string& name : found.terms->only_theirs) columns.push_back("removed " + name);
  return {.kind = extents::kFailedRows,
          .figure = std::to_string(found.rows_at_fault()),
          .faults = extent_of_faults(columns).faults};
}

Judgement judge(const std::string& other, const Facts& facts) {
  const Differences& found = *differences_in(*facts.metrics[0]);
  const Observed observed = Observed::count(found.rows_at_fault());
  const bool has_same_columns = found.terms->only_ours.empty() && found.terms->only_theirs.empty();
  Judgement judgement = found.rows_at_fault() == 0 && has_same_columns
                            ? Judgement::passed(observed)
                            : Judgement::failed(observed, Side::Above, failure_of(found, other));
  judgement.passing = {.highest = Value::integer(0)};
  judgement.extent = extent_of(found);
  judgement.note = note_on(found);
  judgement.failed_rows = found.rows_at_fault();
  judgement.counts = {{"added", found.added},
                      {"removed", found.removed},
                      {"changed", found.changed},
                      {"unchanged", found.unchanged},
                      {"repeated_keys", found.repeated_keys}};
  return judgement;
}

Claim build(const Arguments& arguments) {
  Claim claim{arguments.fields("key")};
  MatchTerms terms{.tolerance = tolerance_of(arguments.find("tolerance"))};
  if (const Node* ignored = arguments.find("ignore")) terms.ignored = ignored->as_texts();
  OtherTable other{.name = arguments.get("table").as_text(), .keys = columns_of(claim.fields)};
  if (arguments.find("filter") != nullptr) other.filter = arguments.expression("filter");
  claim.judge = std::bind_front(judge, other.name);
  claim.measures = {{Match{.keys = columns_of(claim.fields),
                           .other = std::move(other),
                           .terms = std::make_shared<const MatchTerms>(std::move(terms))}}};
  return claim;
}

}  // namespace

Rule matches_table_rule() {
  using enum Parameter::Type;
  return {.name = "matches_table",
          .scope = Rule::Scope::Table,
          .summary = "The rows are those of another table.",
          .explanation =
              "Rows are paired by their key, and counted as `added`, `removed`, `changed` or `unchanged`. Missing "
              "equals missing. A repeated key fails, and so does a column that only one table has. A `filter` applies "
              "to both tables, and so does a mask on either. `sluice diff` does the same without a suite.",
          .parameters = {{"table", Text, Parameter::Required, "The old table: one of the suite, of any source."},
                         {"key", Fields, Parameter::Required, "The column or columns that tell rows apart."},
                         {"ignore", Fields, Parameter::Optional, "Columns to leave out, of either table."},
                         threshold("tolerance", Value, "How far apart two numbers may lie, such as `0.01`.")},
          .example = {"matches_table: {table: other, key: id}", "id,total\n1,5\n2,7\n3,9\n",
                      "the table differs from other: 1 added, 0 removed, 1 changed (total in 1) and 1 unchanged",
                      "id,total\n1,5\n2,8\n"},
          .build = build,
          .takes_groups = false};
}

}  // namespace sluice
