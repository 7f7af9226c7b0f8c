// Which tables each of a run's tables refers to, directly or through others, even ones that the run leaves out.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "suite/suite.h"

namespace sluice {

struct References {
  /// For each of the run's tables: the names of the others that it reaches. Empty for one that is only looked in.
  std::vector<std::set<std::string>> reached;
  /// Those of them that no run checks.
  std::set<std::string> disabled;
};

/// `variables` are the run's, and a table that is left out needs no values for its own. It finds none if the suite has
/// one gate and no table has a stand-in, since nothing then depends on them.
References references_in(const LoadedSuite& loaded, const ParsedSuite& suite, const Variables& variables);

}  // namespace sluice
