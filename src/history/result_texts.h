// Visits the texts of a result.
#pragma once

#include <functional>
#include <string>

#include "sluice/result.h"

namespace sluice::history {

using Rewrite = std::function<void(std::string&)>;

/// Each message and note about one check, in the table's anomalies too.
void rewrite_texts_of(CheckResult& check, TableResult& table, const Rewrite& rewrite);

/// Every text that may hold a path or part of the suite. Names and cells are not among them.
void rewrite_texts(Result& result, const Rewrite& rewrite);

}  // namespace sluice::history
