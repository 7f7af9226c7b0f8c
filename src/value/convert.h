// How a value of one kind is read as, or compared with, another.
#pragma once

#include <optional>
#include <string>

#include "base/buffer.h"
#include "value/time.h"
#include "value/value.h"

namespace sluice {

/// How a table spells its numbers and times.
struct Locale {
  std::string decimal = ".";
  std::string thousands;
  std::string date_format;
  Zone zone;

  [[nodiscard]] bool plain_numbers() const { return decimal == "." && thousands.empty(); }
};

/// The value as `kind`, with nothing lost, or Unreadable. Missing stays missing. Text that it makes goes in `arena`.
/// As Kind::Any, text becomes the moment that it spells, and all else stays as it is.
Value read_as(const Value& value, Kind kind, const Locale& locale, Arena& arena);

/// Text as the number or the time that it spells, else as Text. Other values are returned as they are.
Value infer_kind(const Value& value, const Locale& locale);

/// Negative, zero or positive, for two present values. Text that meets a typed value is read as that type; two Cells
/// compare as numbers or as times if both are. Empty if they cannot be compared. With `ordering` false only zero or
/// not zero is meant, so a Cell that is a number differs from one that is not.
std::optional<int> compare(const Value& a, const Value& b, const Locale& locale, bool ordering = true);

/// The kind that stands for all that compare with `kind`: kAnyNumber, Timestamp, Text, or itself.
Kind family_of(Kind kind);

/// The Fault of a value that could not be read as `kind`.
Fault fault_of(Kind kind);

}  // namespace sluice
