#include "expr/text_origin.h"

namespace sluice {

Kind original_kind(const Expr& value) {
  if (value.type.kind != Kind::Text) return value.type.kind;
  if (value.mark == Mark::ReadWhole || value.mark == Mark::DeclaredText) return Kind::Text;
  for (const ExprPtr& arg : value.args) {
    if (arg->op == Op::Literal) continue;
    const Kind kind = original_kind(*arg);
    if (kind == Kind::Cell || kind == Kind::Any) return kind;
  }
  return Kind::Text;
}

}  // namespace sluice
