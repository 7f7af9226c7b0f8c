// Every option of a run. The command's flags, help and completion, Python's keywords and their types, and the suite's
// keys all come from here.
#pragma once

#include <string_view>
#include <variant>
#include <vector>

#include "sluice/options.h"
#include "suite/option_type.h"

namespace sluice {

struct Option {
  /// Its heading in the help, which also says where it applies. `check` and Python take them all.
  enum class Group {
    Checks,   ///< Also for `sql`.
    General,  ///< Also for `sql` and `init`.
    Reading,  ///< Also for `sql` and `init`.
    Output,
    History,
  };

  /// It overrides a key of the table, through Options::settings.
  struct TableKey {
    std::string_view key;
  };
  /// It adds to Suite::extra_checks. With no `argument`, each use is a check in the rule's short form. With one, the
  /// options of a rule make one check together.
  struct CheckArgument {
    std::string_view rule;
    std::string_view argument;
  };
  using Target = std::variant<OptionMember, TableKey, CheckArgument>;

  /// Python's keyword. The command's flag has dashes for its underscores.
  std::string_view name;
  OptionType type;
  Group group;
  /// Where its value goes.
  Target target;
  /// What the help calls the value. A Switch has none.
  std::string_view value_name;
  std::string_view help;
  /// Another keyword for it.
  std::string_view alias;
  /// If there is one, it is also a key at the top of a suite.
  std::string_view suite_help;
  /// Whether the report of a command line that does not parse needs it.
  bool salvaged = false;
};

/// In the order of the help.
const std::vector<Option>& all_options();

/// Whether `sluice diff` takes it too.
bool is_option_of_diff(const Option& option);

}  // namespace sluice
