#include "suite/batch_keys.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "suite/check_spec.h"
#include "suite/choices.h"
#include "suite/variables.h"

namespace sluice {
namespace {

constexpr WordsFor<Period, 4> kPeriods = {
    {{"hour", Period::Hour}, {"day", Period::Day}, {"week", Period::Week}, {"month", Period::Month}}};

void require_check_to_fit(const CheckSpec& check, const std::optional<Batching>& batching, const Node& root) {
  const Node* across = check.arguments.find("across");
  if (across != nullptr && lower(across->text) == "rows") return;
  if (!batching && (across != nullptr || check.rule == kExpectEvery)) {
    check.arguments.fail(format("`{}` needs the table's `batch`, as in `batch: DAY`",
                                across != nullptr ? "across: batches" : kExpectEvery));
  }
  const Node* filter = check.arguments.find("filter");
  if (across != nullptr && filter != nullptr && depends_on_variable(*filter, batching.value().variable, root))
    filter->fail(format("with `across`, the filter also picks the rows of other batches, so it cannot use {}",
                        batching.value().mention()));
}

void require_variable_in_paths(const Node& keys, const Batching& batching, const Node& root) {
  for (const char* key : {"publish", "quarantine"}) {
    const Node* path = keys.find(key);
    if (path == nullptr || depends_on_variable(*path, batching.variable, root)) continue;
    path->fail(format("`{}` must hold {}, or each batch would replace the last", key, batching.mention()));
  }
  const Node* source = keys.find("source");
  if (source == nullptr) return;
  const auto holds_it = [&](const char* key) {
    return keys.find(key) != nullptr && depends_on_variable(*keys.find(key), batching.variable, root);
  };
  const bool picks_rows = std::ranges::any_of(std::array{"source", "query", "table", "sheet"}, holds_it);
  if (batching.column.empty() && !picks_rows) {
    source->fail(
        format("`source` must hold {}, which names the batch; to split one source by its rows' times, write "
               "`batch: {{column: NAME, every: day}}`",
               batching.mention()));
  }
  if (!batching.column.empty() && picks_rows)
    source->fail(format("the batches come from the column {}, so what is read cannot depend on {}",
                        quote(batching.column), batching.mention()));
}

}  // namespace

Batching read_batching(const Node& node) {
  if (node.is_scalar() && is_name_of_variable(node.text)) return {.variable = node.text};
  const Node* column = node.find("column");
  const Node* every = node.find("every");
  if (column == nullptr || every == nullptr || node.children.size() != 2 || column->as_text().empty())
    node.fail("`batch` takes a variable's name, as in `batch: DAY`, or `{column: created_at, every: day}`");
  return {.variable = "BATCH", .column = column->text, .period = value_chosen_by(*every, kPeriods)};
}

bool depends_on_variable(const Node& node, const std::string& variable, const Node& root) {
  std::set<std::string> used = variables_in(node);
  if (const Node* vars = root.find("vars")) {
    // Each can use only those before it.
    for (const Node& defined : vars->children | std::views::reverse) {
      if (used.contains(defined.key)) used.merge(variables_in(defined));
    }
  }
  return used.contains(variable);
}

void require_fit_for_batches(const Node& keys, const Node& root) {
  std::optional<Batching> batching;
  if (const Node* node = keys.find(kBatchKey)) batching = read_batching(*node);
  if (batching) require_variable_in_paths(keys, *batching, root);
  if (const Node* span = keys.find(kExpectEvery); span != nullptr && !batching)
    span->fail("`expect_every` needs the table's `batch`, as in `batch: DAY`");
  const Node* checks = keys.find("checks");
  if (checks == nullptr) return;
  for (const Node& entry : checks->children) {
    if (const std::optional<CheckSpec> check = check_if_readable(entry)) require_check_to_fit(*check, batching, root);
  }
}

}  // namespace sluice
