#include "exec/native/match/cell_comparer.h"

#include <algorithm>

#include "base/text.h"
#include "exec/native/match/infinities.h"
#include "expr/typing.h"
#include "sluice/error.h"
#include "value/convert.h"
#include "value/number.h"
#include "yaml/node.h"

namespace sluice {
namespace {

/// Whether it starts as `007` does, and so is more likely a code than a number.
bool is_padded(std::string_view text) {
  text = trim(text);
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  return text.size() > 1 && text[0] == '0' && is_digit(text[1]);
}

/// A value of `column` as one that compares with a value of `kind`, which has no bytes.
Value read_to_meet(const Value& value, const Expr& column, Kind kind) {
  if (value.kind != Kind::Text) return value;
  // Only a text file has no way to say that its `007` is text.
  if (is_number(kind) && column.type.kind != Kind::Cell && is_padded(value.text())) return value;
  Arena unused;
  const Value read = read_as(value, family_of(kind), *column.locale, unused);
  if (read.present()) return read;
  if (kind == Kind::Float) return infinity_spelled_by(value).value_or(read);
  // SQLite keeps a boolean as an integer.
  return kind == Kind::Integer ? read_as(value, Kind::Boolean, *column.locale, unused) : read;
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
  return same_if(are_same_typed(read_to_meet(ours, ours_, theirs.kind), read_to_meet(theirs, theirs_, ours.kind)));
}

Likeness CellComparer::compare_texts(const Value& ours, const Value& theirs) const {
  const bool are_untyped = is_untyped(ours_.type.kind) && is_untyped(theirs_.type.kind);
  if (ours.kind == Kind::Nested || theirs.kind == Kind::Nested) {
    // In JSON, the list [1] is not the text `[1]`.
    const bool tell_them_apart = ours_.type.kind == Kind::Any && theirs_.type.kind == Kind::Any;
    if (ours.kind != theirs.kind && tell_them_apart) return Likeness::Different;
    return same_if(ours.text() == theirs.text() || spell_same_json(ours.text(), theirs.text()));
  }
  if (ours.text() == theirs.text()) return Likeness::Same;
  if (!are_untyped) return Likeness::Different;
  const Value one = infer_kind(ours, *ours_.locale);
  if (has_bytes(one.kind)) return Likeness::Different;
  const Value other = infer_kind(theirs, *theirs_.locale);
  if (!are_same_typed(one, other)) return Likeness::Different;
  const bool is_tolerated = tolerance_ && is_number(one.kind) && !is_padded(ours.text()) && !is_padded(theirs.text());
  return is_tolerated ? Likeness::Same : Likeness::Respelled;
}

bool CellComparer::are_same_typed(const Value& ours, const Value& theirs) const {
  if (!ours.present() || !theirs.present() || has_bytes(ours.kind) || has_bytes(theirs.kind)) return false;
  if (compare(ours, theirs, *ours_.locale, false) == 0) return true;
  if (!tolerance_ || !is_number(ours.kind) || !is_number(theirs.kind)) return false;
  const Value gap = distance_between(ours, theirs);
  return gap.present() && compare_numbers(gap, *tolerance_) <= 0;
}

}  // namespace sluice
