#include "measure/statistics/order_keys.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/vectorised.h"

namespace sluice {
namespace {

/// Turns a float's bits into its key, and back. The further a negative one is from zero, the lower it must be.
int64_t flipped_if_negative(int64_t bits) { return bits ^ ((bits >> 63) & INT64_MAX); }

int64_t key_of_float(double number) { return flipped_if_negative(std::bit_cast<int64_t>(number)); }

uint64_t magnitude_of(int64_t number) {
  const auto sign = static_cast<uint64_t>(number >> 63);
  return (static_cast<uint64_t>(number) ^ sign) - sign;
}

/// At least the magnitude of each item that is taken, and less than twice that of the greatest.
SLUICE_VECTORISED uint64_t bound_of(const int64_t* items, const uint8_t* take, size_t size) {
  uint64_t bound = 0;
  for (size_t row = 0; row < size; ++row) bound |= magnitude_of(items[row]) & -static_cast<uint64_t>(take[row] == 1);
  return bound;
}

/// Any row's key is computed, so that the loop has no branch.
template <typename KeyAt>
size_t write_taken(const uint8_t* take, size_t size, int64_t* keys, KeyAt key_at) {
  size_t count = 0;
  for (size_t row = 0; row < size; ++row) {
    keys[count] = key_at(row);
    count += take[row] == 1 ? 1 : 0;
  }
  return count;
}

/// As interpolate() has it, a float stands for its shortest decimal.
int compare_exact_with_float(const Value& exact, double real) {
  if (std::isinf(real)) return real > 0 ? -1 : 1;
  if (const double nearest = to_double(exact); nearest != real) return order_of(nearest, real);
  return compare_numbers(exact, parse_number(number_to_text(Value::floating(real))));
}

}  // namespace

KeyForm KeyForm::like(const Value& value, uint64_t times) {
  KeyForm form;
  form.kind_ = is_exact(value.kind) ? Kind::Decimal : value.kind;
  form.single_ = value.single;
  if (value.kind == Kind::Float) return form;
  const auto digits = static_cast<int64_t>(value.exact);
  const bool fits = digits == value.exact && !__builtin_mul_overflow(magnitude_of(digits), times, &form.furthest_) &&
                    form.furthest_ <= INT64_MAX;
  if (fits && value.scale >= 0 && value.scale <= kMostPlaces && !value.in_months) {
    form.scale_ = value.scale;
  } else {
    form.kind_ = Kind::Any;
  }
  return form;
}

void KeyForm::include(const KeyForm& other) {
  if (other.kind_ == Kind::Missing || !has_keys()) return;
  if (kind_ == Kind::Missing) {
    *this = other;
    return;
  }
  const int our_scale = scale_;
  scale_ = std::max(scale_, other.scale_);
  const Int128 furthest =
      std::max(Int128{furthest_} * factor_from(our_scale), Int128{other.furthest_} * factor_from(other));
  furthest_ = static_cast<uint64_t>(furthest);
  if (kind_ != other.kind_ || single_ != other.single_ || furthest > INT64_MAX) kind_ = Kind::Any;
}

void KeyForm::include(const Value& value) {
  if (kind_ == Kind::Float && value.kind == Kind::Float && value.single == single_) return;
  if (kind_ == Kind::Decimal && is_exact(value.kind) && value.scale >= 0 && value.scale <= scale_) {
    const auto digits = static_cast<int64_t>(value.exact);
    if (digits == value.exact && Int128{magnitude_of(digits)} * factor_from(value.scale) <= furthest_) return;
  }
  include(like(value));
}

void KeyForm::include(const TakenValues& batch) {
  if (!has_keys() || batch.count() == 0) return;
  const Vector& values = *batch.values;
  switch (values.layout) {
    case Layout::Integers:
      return include(like(value_of(1, values.type), bound_of(values.integers(), batch.take, batch.size)));
    case Layout::Floats:
      return include(like(Value::floating(0, values.type.single)));
    case Layout::Values:
      return batch.for_each([this](size_t /*row*/, const Value& value) { include(value); });
    case Layout::Texts:
      break;
  }
  unreachable();
}

size_t KeyForm::write_keys(const TakenValues& batch, int64_t* keys) const {
  const Vector& values = *batch.values;
  if (values.layout == Layout::Floats) {
    return write_taken(batch.take, batch.size, keys,
                       [items = values.floats()](size_t row) { return key_of_float(items[row]); });
  }
  if (values.layout == Layout::Integers) {
    const Value one = value_of(1, values.type);
    // Unsigned, since the item of a row that is not taken may overflow.
    const auto factor = static_cast<uint64_t>(one.exact * factor_from(one.scale));
    return write_taken(batch.take, batch.size, keys, [items = values.integers(), factor](size_t row) {
      return static_cast<int64_t>(static_cast<uint64_t>(items[row]) * factor);
    });
  }
  size_t count = 0;
  batch.for_each([&](size_t /*row*/, const Value& value) {
    keys[count++] =
        kind_ == Kind::Float ? key_of_float(value.real) : static_cast<int64_t>(value.exact) * factor_from(value.scale);
  });
  return count;
}

Value KeyForm::value_of_key(int64_t key) const {
  if (kind_ == Kind::Float) return Value::floating(std::bit_cast<double>(flipped_if_negative(key)), single_);
  return Value::of(kind_, key, scale_);
}

bool comes_before(const Value& a, const Value& b) {
  // Of equal values, an exact number comes first, then a double, then a 32-bit float.
  if (a.kind == Kind::Float && b.kind == Kind::Float) return a.real != b.real ? a.real < b.real : b.single && !a.single;
  if (b.kind == Kind::Float) return compare_exact_with_float(a, b.real) <= 0;
  if (a.kind == Kind::Float) return compare_exact_with_float(b, a.real) > 0;
  return a.scale == b.scale ? a.exact < b.exact : compare_numbers(a, b) < 0;
}

}  // namespace sluice
