#include "judge/neighbour_faults.h"

#include <algorithm>
#include <optional>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "expr/row_evaluator.h"
#include "judge/spelling_note.h"
#include "value/convert.h"
#include "value/number.h"
#include "value/spelling.h"

namespace sluice {
namespace {

using Demand = SequenceTerms::Demand;

/// How the start of one range lies to the end of another. An open one lies before. Empty if they cannot be compared.
std::optional<int> start_against_end(const Record& starting, const Record& ending, const Sequence& sequence) {
  RowEvaluator first(starting);
  RowEvaluator second(ending);
  const Value start = first.value(*sequence.values[0]);
  const Value end = second.value(*sequence.values[1]);
  if (start.missing() || end.missing()) return -1;
  if (!start.present() || !end.present()) return std::nullopt;
  return compare(start, end, *sequence.values[0]->locale);
}

std::optional<Int128> integer_in(const Record* row, const Expr& expr) {
  if (row == nullptr) return std::nullopt;
  RowEvaluator evaluator(*row);
  const Value value = infer_kind(evaluator.value(is_read_as_spelled(expr) ? *expr.args[0] : expr), *expr.locale);
  if (!is_number(value.kind)) return std::nullopt;
  Arena arena;
  const Value whole = read_as(value, Kind::Integer, *expr.locale, arena);
  return whole.present() ? std::optional(Int128{whole.exact}) : std::nullopt;
}

/// The first and the last number of each gap.
std::set<std::pair<Int128, Int128>> gaps_before(const std::vector<RowAtOdds>& pairs, const Sequence& sequence) {
  const Int128 step = sequence.terms->step_size(true);
  std::set<std::pair<Int128, Int128>> gaps;
  if (sequence.terms->step.kind == Kind::Duration) return gaps;
  for (const RowAtOdds& pair : pairs) {
    const std::optional<Int128> from = integer_in(pair.neighbour, *sequence.values[0]);
    const std::optional<Int128> to = integer_in(pair.row, *sequence.values[0]);
    Int128 distance = 0;
    if (!from || !to || __builtin_sub_overflow(*to, *from, &distance) || distance <= step) continue;
    gaps.emplace(*from + step, *from + (distance - 1) / step * step);
  }
  return gaps;
}

}  // namespace

std::string role_of(const RowAtOdds& pair, const Sequence& sequence) {
  const char* usual = pair.neighbour != nullptr ? "failing" : "";
  if (sequence.terms->demand != Demand::NoOverlap) return usual;
  if (start_against_end(*pair.row, *pair.row, sequence) > 0) return "ends before start";
  const std::optional<int> side =
      pair.neighbour != nullptr ? start_against_end(*pair.row, *pair.neighbour, sequence) : std::nullopt;
  if (!side) return usual;
  return *side > 0 ? "after a gap" : "overlapping";
}

std::string note_missing_values(const std::vector<RowAtOdds>& pairs, const Sequence& sequence, const Neighbours& found,
                                const Masks& masks) {
  if (sequence.terms->demand != Demand::NoGaps || found.gaps == 0) return "";
  if (masks.touches(column_names(sequence.values[0]).at(0))) return counted(found.gaps, "gap");
  std::string counts =
      format("{}, with {} missing", counted(found.gaps, "gap"), counted(found.missing_values, "value"));
  std::vector<std::string> named;
  for (const auto& [first, last] : gaps_before(pairs, sequence))
    named.push_back(to_text(Value::integer(first)) + (first == last ? "" : " to " + to_text(Value::integer(last))));
  if (named.empty()) return counts;
  return format("{}{} {}", counts, named.size() < found.gaps ? ", such as" : ":", join(named, ", "));
}

std::string note_unread_value(const Record& row, const Sequence& sequence, const Masks& masks) {
  const RowEvaluator evaluator(row);
  for (const ExprPtr& value : sequence.values) {
    const std::string column = column_names(value).at(0);
    const Record::Field* field = evaluator.field(column);
    if (field == nullptr || !is_text(field->value.kind) || !is_read_as_spelled(*value)) continue;
    const bool is_time =
        sequence.terms->step.kind == Kind::Duration || !spellings_of({field->value.text()}, Kind::Timestamp).empty();
    const Fault fault = is_time ? Fault::NotATime : Fault::NotANumber;
    if (std::string note = note_other_spellings(*value, fault, column, field->value, masks); !note.empty()) return note;
  }
  return "";
}

}  // namespace sluice
