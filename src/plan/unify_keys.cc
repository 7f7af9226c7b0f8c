#include "expr/single_values.h"
#include "plan/planner.h"

namespace sluice {
namespace {

/// Whether a key of this kind takes the type of the key that it meets.
bool yields(Kind kind) { return kind == Kind::Cell || kind == Kind::Any; }

Kind common_number(Kind a, Kind b) {
  const bool either_float = a == Kind::Float || b == Kind::Float;
  // A float cannot hold every integer.
  const bool either_integer = a == Kind::Integer || b == Kind::Integer;
  return either_float && !either_integer ? Kind::Float : kAnyNumber;
}

}  // namespace

void unify_keys(ExprPtr& ours, Binder& table, ExprPtr& theirs, Binder& other) {
  const Kind a = ours->type.kind;
  const Kind b = theirs->type.kind;
  if (a == Kind::Nested) fail_not_single(ours);
  if (b == Kind::Nested) fail_not_single(theirs);
  if (a == Kind::Missing || b == Kind::Missing) return;
  // Where neither has a type, the executor types each value.
  if (yields(a) && yields(b)) return;
  Kind common = yields(a) ? b : a;
  const auto may_be_number = [](Kind kind) { return is_number(kind) || kind == Kind::Any; };
  if (may_be_number(a) && may_be_number(b)) {
    common = common_number(a, b);
  } else if (!yields(a) && !yields(b) && a != b) {
    fail("cannot look for {} ({}) in the other table's {} ({}); `types` can read one of them as the other's type",
         column_names(ours)[0], to_string(a), column_names(theirs)[0], to_string(b));
  }
  if (has_bytes(common)) common = Kind::Text;
  const auto fits = [common](Kind kind) { return has_bytes(kind) && common == Kind::Text; };
  if (!fits(a)) ours = table.require_key(ours, common);
  if (!fits(b)) theirs = other.require(theirs, common);
}

}  // namespace sluice
