#include "plan/planner.h"

namespace sluice {
namespace {

/// What a key's values are, as far as can be known before reading them. Missing if there is no telling.
Kind key_kind(const ExprPtr& key, const Binder& binder) {
  if (key->type.kind != Kind::Any) return key->type.kind;
  const Kind seen = binder.columns()[key->column].seen;
  return seen == Kind::Any ? Kind::Cell : is_number(seen) ? Kind::Decimal : seen;
}

}  // namespace

void unify_keys(ExprPtr& ours, Binder& table, ExprPtr& theirs, Binder& other) {
  const Kind a = key_kind(ours, table);
  const Kind b = key_kind(theirs, other);
  if (a == Kind::Missing || b == Kind::Missing) return;
  // Text in JSON stands for times too, which JSON has no other way to write.
  const auto yields = [](const ExprPtr& key, Kind own, Kind met) {
    return own == Kind::Cell || (key->type.kind == Kind::Any && own == Kind::Text && is_moment(met));
  };
  Kind common = yields(ours, a, b) ? b : a;
  if (is_number(a) && is_number(b)) {
    common = (a == Kind::Float || b == Kind::Float) && a != Kind::Integer && b != Kind::Integer ? Kind::Float
                                                                                                : Kind::Decimal;
  } else if (!yields(ours, a, b) && !yields(theirs, b, a) && a != b) {
    fail("cannot look for {} ({}) in the other table's {} ({}); `types` can read one of them as the other's type",
         column_names(ours)[0], to_string(a), column_names(theirs)[0], to_string(b));
  }
  if (has_bytes(common)) common = Kind::Text;
  const auto read = [common](const ExprPtr& key, Binder& owner) {
    return has_bytes(key->type.kind) && common == Kind::Text ? key : owner.require(key, common);
  };
  ours = read(ours, table);
  theirs = read(theirs, other);
}

}  // namespace sluice
