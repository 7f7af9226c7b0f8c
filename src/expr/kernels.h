// Shortcuts for the commonest operators on the commonest layouts. Each gives what apply() gives row by row, or
// declines by returning false. One difference remains: numbers that are read from text get the scale of the finest in
// their batch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "base/buffer.h"
#include "expr/expr.h"
#include "expr/pattern.h"
#include "value/vector.h"

namespace sluice {

/// A predicate's result for one row.
enum Truth : uint8_t { kFalse = 0, kTrue = 1, kUnknown = 2, kUndecidable = 3 };

// These are arithmetic on the bytes, so that loops over them are vectorised.
static_assert(uint8_t{kPresent} == kFalse && kMissing + 1 == kUnknown && kUnreadable + 1 == kUndecidable);
static_assert(kPresent < kMissing && kMissing < kUnreadable && kFalse < kUnknown && kTrue < kUnknown);

/// Whether a Truth is kFalse or kTrue.
inline bool is_decided(uint8_t truth) { return truth < kUnknown; }
/// kUnknown for a missing row, kUndecidable for an unreadable one, and else kFalse.
inline uint8_t truth_of_state(uint8_t state) { return state + (state != kPresent ? 1 : 0); }
inline uint8_t state_of_truth(uint8_t truth) { return is_decided(truth) ? kPresent : truth - 1; }
/// Of two States or two Truths: unreadable before missing, and missing before present.
inline uint8_t graver_of(uint8_t a, uint8_t b) { return std::max(a, b); }

inline bool holds_texts(const Vector& vector) { return vector.layout == Layout::Texts && is_text(vector.type.kind); }
/// Whether 10^scale is an int64_t.
inline bool is_narrow_scale(int scale) { return scale >= 0 && scale <= 18; }
/// The type of exact numbers with so many digits after the point.
inline Type exact_type(int scale) { return {scale > 0 ? Kind::Decimal : Kind::Integer, static_cast<int16_t>(scale)}; }

/// The memory behind one node's Vector.
class VectorStore {
 public:
  template <typename T>
  T* items(size_t count) {
    return reinterpret_cast<T*>(items_.room(count * sizeof(T)));
  }
  uint8_t* states(size_t count) { return states_.room(count); }
  /// The states, starting as those of `from`.
  uint8_t* copy_states(const Vector& from, size_t count);

  Vector vector;

 private:
  Buffer<char> items_;
  Buffer<uint8_t> states_;
};

/// What a kernel keeps for one node from batch to batch.
struct KernelMemory {
  /// For a comparison with a constant: the least item that is not below it, and the least that is above it.
  struct Thresholds {
    Type type;
    Layout layout;
    Int128 equal_from;
    Int128 greater_from;
  };
  std::optional<Thresholds> thresholds;
  std::unique_ptr<Pattern> pattern;
};

/// A Column node: without its dictionary, with NaN and null words missing, and with a state for every missing Value.
/// Adds to `word_counts` the times that each null word was met. True if it looked for null words and found nothing
/// like one, so that the result is the same for every reading of them.
bool prepare_column(const Expr& column, const Vector& stored, size_t count, VectorStore& out,
                    std::vector<uint64_t>& word_counts);

/// A predicate of one vector, and of constants if it has more arguments. Comparisons are for the next two.
bool unary_predicate(const Expr& expr, const Vector& arg, size_t count, KernelMemory& memory, uint8_t* out);
bool compare_with_constant(const Expr& expr, const Vector& arg, size_t count, KernelMemory& memory, uint8_t* out);
bool compare_vectors(Op op, const Vector& a, const Vector& b, size_t count, uint8_t* out);
void negate_truths(const uint8_t* truths, size_t count, uint8_t* out);
/// AND or OR of `out` and `next`, into `out`.
void connect_truths(Op op, const uint8_t* next, size_t count, uint8_t* out);

/// Read, Length, Lower or Upper.
bool unary_function(const Expr& expr, const Vector& arg, size_t count, VectorStore& out);
/// An arithmetic operator. A null vector stands for the argument's constant.
bool arithmetic(const Expr& expr, const Vector* a, const Vector* b, size_t count, VectorStore& out);

}  // namespace sluice
