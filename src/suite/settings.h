// The keys of a table, other than `checks`.
#pragma once

#include <string>
#include <vector>

#include "suite/rules/parameter.h"
#include "yaml/node.h"

namespace sluice {

struct TableSpec;

struct Setting {
  enum Group { Place, Reading, Publishing };

  Parameter about;
  Group group;
  /// `base` is what a relative path in the node starts from.
  void (*apply)(const Node& node, const std::string& base, TableSpec& table);
};

const std::vector<Setting>& all_settings();

/// Throws Error, with the nearest name, if there is none.
const Setting& find_setting(const Node& entry);

/// A setting as typed on the command line, where a list is `a,b` and a map is `a=x,b=y`.
Node setting_from_text(const std::string& name, const std::string& text);

/// The keys that a suite has at its top level only.
const std::vector<Parameter>& suite_limits();

}  // namespace sluice
