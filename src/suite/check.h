// A check that has been built from its spec, and can be planned.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "suite/check_spec.h"
#include "suite/rules/rule.h"

namespace sluice {

enum class OnFail { Fail, Warn, Quarantine };

struct Check {
  /// As it was written, before variables were expanded.
  CheckSpec spec;
  const Rule* rule = nullptr;
  Claim claim;
  std::string name;
  std::string description;
  ExprPtr filter;
  std::string filter_text;
  OnFail on_fail = OnFail::Fail;
  /// An explicit `false` also lets a filter miss by case or space alone.
  std::optional<bool> require_rows;
  /// Set only below 100%.
  std::optional<Share> coverage;
  std::optional<uint64_t> max_failed_rows;
  std::string message_field;
  /// Its own, besides its table's.
  std::string owner;
  std::vector<std::string> tags;
  /// Added by Sluice, and listed only if it fails.
  bool added = false;
  /// `suite.yaml, line 3: `, or nothing.
  std::string place;
};

/// Whether one of the names stands anywhere in the node's texts, in any case.
bool mentions_any(const Node& node, const std::vector<std::string>& fields);

/// Takes the spec's texts as they stand, so its variables must have been expanded. Throws Error if the arguments do not
/// suit the rule; if they name one of the `masked` fields, it repeats none of their values.
Check build_check(CheckSpec spec, const Zone& zone, const std::vector<std::string>& masked = {});

}  // namespace sluice
