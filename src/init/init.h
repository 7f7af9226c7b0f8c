// `sluice init`: a profile of the data, and a first suite that passes on it.
#pragma once

#include <string>
#include <vector>

#include "init/keys.h"
#include "sluice/options.h"
#include "sluice/report.h"

namespace sluice {

struct FirstSuite {
  std::string profile;
  std::string yaml;
};

/// Files with the same columns make one table, and `NAME=DATA` names one. Sources in the suite are relative to
/// `suite_path`, or as they were typed if that is empty.
FirstSuite first_suite(const std::vector<std::string>& locations, const Options& options, const std::string& suite_path,
                       const Terminal& terminal);

}  // namespace sluice
