#pragma once

#include <map>
#include <string>

#include "history/table_scan.h"
#include "sluice/result.h"

namespace sluice::history {

/// `secrets` are values of variables, by name. Where one stands in a text, `${NAME}` does instead.
Result without_secrets(Result result, const std::map<std::string, std::string>& secrets);

/// Whether one of them went into the check's limits, from which it could be worked out.
bool has_secret_limits(const TableScan::Check& check, const std::map<std::string, std::string>& secrets);

}  // namespace sluice::history
