// The keys of a table, other than `checks`. Each that is not of its Place is also an option: see option_catalogue.h.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "suite/option_type.h"
#include "suite/rules/parameter.h"
#include "yaml/node.h"

namespace sluice {

struct TableSpec;

struct Setting {
  enum Group { Place, Reading, Publishing };

  /// `base` is what a relative path in the node starts from.
  using Apply = void (*)(const Node& node, const std::string& base, TableSpec& table);

  Setting(Group group, std::string_view name, OptionType type, std::string_view help, Apply apply);
  Setting& one_of(std::vector<std::string> words);
  /// For a key whose own name means something else to the command.
  Setting& as_option(std::string_view name);

  Parameter about;
  Group group;
  OptionType type;
  Apply apply;
  std::string_view option_name;
};

const std::vector<Setting>& all_settings();

/// Throws Error, with the nearest name, if there is none.
const Setting& find_setting(const Node& entry);

/// A setting as typed on the command line, where a list is `a,b` and a map is `a=x,b=y`.
Node setting_from_text(const std::string& name, const std::string& text);

/// The keys at the top level of a suite that are about all of it, and not about a table.
const std::vector<Parameter>& suite_keys();

}  // namespace sluice
