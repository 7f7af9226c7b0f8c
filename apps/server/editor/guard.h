// Keeps an editor from learning a masked value or a variable's by way of a check.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "plan/masked_uses.h"

namespace sluice::server {

/// A `table` is a key of SuiteState::masks. Each refusal is an HttpError that names the key at fault.
class Guard {
 public:
  using MasksByTable = std::map<std::string, std::vector<std::string>>;

  /// Unset if there is no telling. Then any field may be masked.
  explicit Guard(std::optional<MasksByTable> masks) : masks_(std::move(masks)) {}

  [[nodiscard]] bool knows_masks() const { return masks_.has_value(); }
  /// For no table, or one that the suite does not have, those of all its tables.
  [[nodiscard]] std::vector<std::string> fields_masked_in(const std::optional<std::string>& table) const;
  [[nodiscard]] Masks masks_of(const std::string& table) const { return Masks(fields_masked_in(table)); }

  /// Of a check in the suite. `check` is what its entry builds with the variables' values, if it does.
  [[nodiscard]] std::vector<MaskedUse> uses_in(const std::string& table, const CheckSpec& written,
                                               const std::optional<Check>& check) const;
  /// Empty if an editor may change or remove it.
  [[nodiscard]] std::string why_read_only(const Node& entry, const std::vector<MaskedUse>& uses) const;

  // Of a check that an editor has written, before and after it is built.
  static void refuse_variables(const CheckSpec& spec);
  void refuse_masked_uses(const std::string& table, const Check& check) const;

 private:
  std::optional<MasksByTable> masks_;
};

/// The key of the argument that names this column, or else of the first that mentions it, or nothing.
std::string key_that_names(const Check& check, const std::string& column);

}  // namespace sluice::server
