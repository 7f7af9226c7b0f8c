// Spark 2, and a later Spark if asked to, counts the days before 15 October 1582 by the Julian calendar.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "formats/parquet/cursor.h"

namespace sluice {

enum class Calendar : uint8_t { Gregorian, Julian, Unknown };

/// How the file counts the days of a column of this type. Gregorian for what is not a date or an instant.
Calendar calendar_of(const Footer& footer, const Type& type, PhysicalType physical);

/// What becomes of a value whose meaning the file leaves open.
enum class Ambiguous { Fail, ShowAsUnreadable };

/// Gives the dates and times of `stored` as Spark reads them. `column` is what an error calls it.
std::unique_ptr<ColumnCursor> gregorian_cursor(std::unique_ptr<ColumnCursor> stored, Calendar calendar,
                                               const Footer& footer, std::string column, Ambiguous ambiguous);

}  // namespace sluice
