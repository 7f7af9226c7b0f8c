#pragma once

#include "suite/rules/parameter.h"

namespace sluice {

/// What an option or a table's setting takes. Each interface has its own way to spell a value of each.
enum class OptionType {
  Switch,
  Count,
  Text,
  /// One of a few words.
  Choice,
  Path,
  Paths,
  /// A library's name, or its path.
  NameOrPath,
  /// Files, folders, globs or URLs.
  Locations,
  Fields,
  /// A list of names other than those of fields.
  Words,
  /// Values by name.
  Variables,
  Time,
  Duration,
  /// A number of bytes, perhaps with a unit.
  Size,
  CountOrShare,
  SwitchOrNames,
  /// A list of words, or a list for each field.
  WordsByField,
  /// One word for each field.
  WordByField,
};

/// The form that it takes in a suite.
Parameter::Type parameter_type_of(OptionType type);

}  // namespace sluice
