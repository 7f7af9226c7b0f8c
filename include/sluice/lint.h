// Finds the errors in a suite without its data.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sluice/sluice.h"

namespace sluice {

struct LintError {
  /// The suite's file or one that it includes. `<suite>` for a text that is in no file.
  std::string file;
  /// From 1, or 0 if it is about the file as a whole.
  int line = 0;
  /// It holds no masked value and no password.
  std::string message;

  bool operator==(const LintError&) const = default;
};

/// Every error that can be known without data, in the order of files and lines. It reads the files that the suite
/// includes, but no table, database or history. A variable has its value in `vars` or its default, and never the
/// environment's. What depends on one that has neither is taken on trust.
std::vector<LintError> lint(const Suite& suite, const std::map<std::string, std::string>& vars = {});

}  // namespace sluice
