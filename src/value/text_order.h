// The order of texts whose source does not say what they are.
#pragma once

#include "value/convert.h"

namespace sluice {

/// Two texts in the order of what they spell: an Integer that is negative, zero or positive, or Unreadable if they
/// spell numbers or times that cannot be read or compared. Against ordinary text, a number or a time is text too,
/// unless `strict`, when it is Unreadable.
Value order_texts(const Value& a, const Value& b, const Locale& locale, bool strict);

/// Whether a text spells a number or a time, in any form.
bool spells_quantity(const Value& text, const Locale& locale);

/// The value, or Unreadable if it is a text that has no place in an order.
Value as_rank(const Value& value, const Locale& locale);
/// The same, but a text that spells a number, a time or a time of day becomes that.
Value rank_spelled_by(const Value& value, const Locale& locale);

}  // namespace sluice
