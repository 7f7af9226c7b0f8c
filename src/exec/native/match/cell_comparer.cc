#include "exec/native/match/cell_comparer.h"

#include <algorithm>

#include "base/text.h"
#include "exec/native/match/floats.h"
#include "exec/native/match/readings.h"
#include "expr/typing.h"
#include "sluice/error.h"
#include "value/codes.h"
#include "value/convert.h"
#include "value/number.h"
#include "yaml/node.h"

namespace sluice {
namespace {

/// A value of `column` as one that compares with a value of `kind`, which has no bytes.
Value read_to_meet(const Value& value, const Expr& column, Kind kind) {
  if (value.kind != Kind::Text) return value;
  if (is_number(kind) && is_code_beside(value.text(), kind)) return value;
  if (kind == Kind::Boolean && column.type.kind != Kind::Cell && !is_true_or_false(value.text())) return value;
  Arena unused;
  const Value read = read_as(value, family_of(kind), *column.locale, unused);
  return read.present() || kind != Kind::Float ? read : infinity_spelled_by(value).value_or(read);
}

bool is_number_or_boolean(Kind kind) { return is_number(kind) || kind == Kind::Boolean; }

/// `exact` is of this column.
bool equals_float(const Value& exact, const Expr& column, const Value& real) {
  return is_number(column.type.kind) ? float_keeps(real, exact) : float_prints_as(real, exact);
}

bool are_same_json(const Node& a, const Node& b) {
  if (a.type != b.type || a.quoted != b.quoted || a.children.size() != b.children.size()) return false;
  if (a.is_list()) return std::ranges::equal(a.children, b.children, are_same_json);
  if (a.is_map()) {
    return std::ranges::all_of(a.children, [&](const Node& member) {
      const Node* counterpart = b.find(member.key);
      return counterpart != nullptr && are_same_json(member, *counterpart);
    });
  }
  if (a.text == b.text || a.quoted) return a.text == b.text;
  const Value one = parse_number(a.text);
  const Value other = parse_number(b.text);
  return one.present() && other.present() && compare_numbers(one, other) == 0;
}

/// Whatever their spacing, the order of their members and the spelling of their numbers.
bool spell_same_json(std::string_view a, std::string_view b) {
  try {
    return are_same_json(parse_yaml(a, ""), parse_yaml(b, ""));
  } catch (const Error&) {
    return false;
  }
}

Likeness same_if(bool are_same) { return are_same ? Likeness::Same : Likeness::Different; }

}  // namespace

Likeness CellComparer::compare_cells(const Value& ours, const Value& theirs) const {
  if (!ours.present() || !theirs.present()) return same_if(ours.missing() && theirs.missing());
  if (has_bytes(ours.kind) && has_bytes(theirs.kind)) return compare_texts(ours, theirs);
  const bool are_of_one_family = family_of(ours.kind) == family_of(theirs.kind);
  // In JSON, 1 is not the text `1`. But it has no other way to hold a time.
  const bool has_changed_type = !are_of_one_family && both_know_each_type() &&
                                (is_number_or_boolean(ours.kind) || is_number_or_boolean(theirs.kind));
  if (!has_changed_type &&
      are_same_typed(read_to_meet(ours, ours_, theirs.kind), read_to_meet(theirs, theirs_, ours.kind)))
    return Likeness::Same;
  const bool has_float = ours.kind == Kind::Float || theirs.kind == Kind::Float;
  const bool is_respelled = !are_of_one_family && !has_float && compare(ours, theirs, *ours_.locale, false) == 0;
  return is_respelled ? Likeness::Respelled : Likeness::Different;
}

bool CellComparer::both_know_each_type() const {
  return ours_.type.kind == Kind::Any && theirs_.type.kind == Kind::Any;
}

Likeness CellComparer::compare_texts(const Value& ours, const Value& theirs) const {
  const bool are_untyped = is_untyped(ours_.type.kind) && is_untyped(theirs_.type.kind);
  if (ours.kind == Kind::Nested || theirs.kind == Kind::Nested) {
    // In JSON, the list [1] is not the text `[1]`.
    if (ours.kind != theirs.kind && both_know_each_type()) return Likeness::Different;
    return same_if(ours.text() == theirs.text() || spell_same_json(ours.text(), theirs.text()));
  }
  if (ours.text() == theirs.text()) return Likeness::Same;
  if (!are_untyped) return Likeness::Different;
  const Value one = infer_kind(ours, *ours_.locale);
  if (has_bytes(one.kind)) return Likeness::Different;
  const Value other = infer_kind(theirs, *theirs_.locale);
  if (!are_same_typed(one, other)) return Likeness::Different;
  const bool is_tolerated =
      tolerance_ && is_number(one.kind) && !is_code(trim(ours.text())) && !is_code(trim(theirs.text()));
  return is_tolerated ? Likeness::Same : Likeness::Respelled;
}

bool CellComparer::are_same_typed(const Value& ours, const Value& theirs) const {
  if (!ours.present() || !theirs.present() || has_bytes(ours.kind) || has_bytes(theirs.kind)) return false;
  if (family_of(ours.kind) != family_of(theirs.kind)) return false;
  if (is_number(ours.kind)) return are_equal_numbers(ours, theirs) || are_within_tolerance(ours, theirs);
  return compare(ours, theirs, *ours_.locale) == 0;
}

bool CellComparer::are_equal_numbers(const Value& ours, const Value& theirs) const {
  if (is_exact(ours.kind) == is_exact(theirs.kind)) return compare_numbers(ours, theirs) == 0;
  return is_exact(ours.kind) ? equals_float(ours, ours_, theirs) : equals_float(theirs, theirs_, ours);
}

bool CellComparer::are_within_tolerance(const Value& ours, const Value& theirs) const {
  // A gap that is taken in floating point may be 0 between numbers that differ.
  if (!tolerance_ || tolerance_->exact == 0) return false;
  const Value gap = gap_between_cells(ours, theirs);
  return gap.present() && compare_numbers(gap, *tolerance_) <= 0;
}

}  // namespace sluice
