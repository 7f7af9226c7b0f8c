// The two uses of Op::Read that are more than a conversion.
#pragma once

#include <memory>
#include <utility>

#include "expr/expr.h"

namespace sluice {

inline ExprPtr special_read(Mark use, ExprPtr arg) {
  auto read = std::make_shared<Expr>(*call(Op::Read, {std::move(arg)}));
  read->mark = use;
  return read;
}

}  // namespace sluice
