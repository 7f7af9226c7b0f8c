// More shortcuts of the sort that kernels.h describes.
#pragma once

#include "expr/kernels.h"

namespace sluice {

/// Extract, DateTrunc, Year, Month or Day. It declines any other operator.
bool time_function_kernel(const Expr& expr, const Vector& arg, size_t count, VectorStore& out);

/// Greatest or Least, given the Truths of its comparison.
bool pick_extremes(const Vector& a, const Vector& b, const uint8_t* first_wins, size_t count, VectorStore& out);

/// The Truth of an IsDistinct, from those of its three arguments.
inline uint8_t distinct_truth(uint8_t differ, uint8_t a_is_missing, uint8_t b_is_missing) {
  if (graver_of(differ, graver_of(a_is_missing, b_is_missing)) == kUndecidable) return kUndecidable;
  const bool both_missing = a_is_missing == kTrue && b_is_missing == kTrue;
  return differ == kFalse || both_missing ? kFalse : kTrue;
}

}  // namespace sluice
