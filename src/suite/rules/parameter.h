#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// A key of a suite. The loader, the JSON Schema, the help and the Python builders all come from these.
struct Parameter {
  enum class Type {
    Field,
    Fields,
    Text,
    Value,
    Values,
    Count,
    Boolean,
    Share,
    Choice,
    NamesOrMap,
    BooleanOrNames,
    Texts
  };
  enum Need { Optional, Required };

  std::string_view name;
  Type type;
  Need need;
  std::string_view help;
  /// For a Choice. The first is the default.
  std::vector<std::string> choices = {};
};

}  // namespace sluice
