// A field such as `a.x` has no one value in a record whose `a` is a list, and it is not missing either.
#pragma once

#include "value/value.h"

namespace sluice {

/// Unreadable, so that no check passes over it.
inline Value inside_list() {
  Value marked = Value::unreadable(Fault::Mismatch);
  marked.exact = 1;
  return marked;
}

inline bool is_inside_list(const Value& value) { return value.kind == Kind::Unreadable && value.exact == 1; }

/// Whether a value is a list or an object, or stands for the items of a list.
inline bool is_many(const Value& value) { return value.kind == Kind::Nested || is_inside_list(value); }

}  // namespace sluice
