// How the command spells the options of the catalogue, and reads their values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "suite/check_spec.h"
#include "suite/option_catalogue.h"

namespace sluice {

/// The names in `a,b`.
std::vector<std::string> fields_in(const std::string& list);

/// `--dry-run` for `dry_run`.
std::string flag_of(const Option& option);

/// Throws Error, naming the flag, unless the text is a whole number from 0 up.
int64_t whole_number(const std::string& flag, const std::string& text);
/// The same for the number of a scan or an anomaly, which may be written `#12`.
int64_t serial_number(const std::string& flag, const std::string& text);

/// What the flags of the catalogue have said so far.
class OptionFlags {
 public:
  /// One use of a flag. A switch's text is `true` or `false`. Throws Error for a value that does not suit it.
  void take(const Option& option, const std::string& text);

  /// For Suite::extra_checks.
  [[nodiscard]] std::vector<std::string> checks() const;

  Options options;

 private:
  void take_setting(const Option& option, const Option::TableKey& setting, const std::string& text);
  void take_argument(const Option& option, const Option::CheckArgument& check, const std::string& text);

  /// One for each use of a flag.
  std::vector<CheckSpec> whole_checks_;
  /// One for each rule whose flags each give an argument.
  std::vector<CheckSpec> joint_checks_;
};

}  // namespace sluice
