// The parts of a time that EXTRACT takes out, and the units that date_trunc cuts to.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/expr.h"
#include "value/time.h"

namespace sluice {

enum class TimePart : uint8_t {
  Year,
  Quarter,
  Month,
  Week,  ///< Of ISO 8601: it starts on Monday, and the first holds the year's first Thursday.
  Day,
  Hour,
  Minute,
  Second,      ///< With its fraction.
  Weekday,     ///< Sunday is 0.
  IsoWeekday,  ///< Monday is 1, and Sunday 7.
  DayOfYear,
  Epoch,
};

/// By any of its spellings, in lower case.
std::optional<TimePart> time_part_named(std::string_view name);
/// As PostgreSQL spells it.
std::string_view to_string(TimePart part);
/// Whether date_trunc takes it.
bool is_unit(TimePart part);
/// Hour, Minute and Second.
bool is_clock_part(TimePart part);
/// The names of those that an Extract or a DateTrunc takes.
std::vector<std::string> time_part_names(Op op);

/// An Extract or a DateTrunc.
ExprPtr time_function(Op op, TimePart part, ExprPtr time);
/// Of one of those, or of a Year, a Month or a Day.
TimePart time_part_of(const Expr& expr);

/// Whether values of the kind have the part.
bool has_part(Kind kind, TimePart part);

// These two count whole seconds since 1970, on the wall clock.
int64_t whole_part(TimePart part, int64_t wall);
int64_t start_of_unit(TimePart unit, int64_t wall);

/// Of a present value. Unreadable if it has no such part.
Value extract_part(TimePart part, const Value& time, const Zone& zone);
/// The Timestamp at which the unit that holds a moment starts.
Value truncate_to(TimePart unit, const Value& moment, const Zone& zone);

}  // namespace sluice
