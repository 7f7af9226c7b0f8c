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
  /// What it says of a check, which decides its part in the check's id. A history stores ids, so a parameter that has
  /// been released keeps its role.
  enum class Role {
    Subject,    ///< What is measured.
    Threshold,  ///< How much of it passes.
    Action,     ///< What a failure does.
    Wording,    ///< How reports speak of it.
  };

  std::string_view name;
  Type type;
  Need need;
  std::string_view help;
  /// For a Choice. The first is the default.
  std::vector<std::string> choices = {};
  Role role = Role::Subject;
  /// For a Choice that takes more texts than can be listed: a regular expression for those.
  std::string_view other_choices = {};
};

/// A limit, which can be changed without making its check another one.
inline Parameter threshold(std::string_view name, Parameter::Type type, std::string_view help,
                           Parameter::Need need = Parameter::Optional) {
  return {.name = name, .type = type, .need = need, .help = help, .role = Parameter::Role::Threshold};
}

}  // namespace sluice
