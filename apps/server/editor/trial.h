// Looks at the data on behalf of a check that is not in the suite.
#pragma once

#include "server/editor/suite_checks.h"
#include "server/service.h"

namespace sluice::server {

/// Tries a check on its table's data, by itself. It saves, records and writes nothing, and refuses what a save would
/// refuse of the check itself. `replaced` is null for a new check.
Result try_check(Service& service, const SuiteChecks& suite, const TableChecks& table, const CheckSpec& spec,
                 const SuiteCheck* replaced);

/// Throws HttpError (400) if a check that has been vetted names a column that its table lacks, unless `replaced` did.
void require_columns(Service& service, const SuiteChecks& suite, const TableChecks& table, const Check& check,
                     const SuiteCheck* replaced);

}  // namespace sluice::server
