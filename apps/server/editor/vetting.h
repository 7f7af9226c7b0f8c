// What a check that an editor has written must pass. Each throws HttpError, which names the key at fault as the API
// spells it.
#pragma once

#include <optional>
#include <string>

#include "server/editor/suite_checks.h"
#include "server/http/message.h"
#include "server/scans/trials.h"
#include "suite/check.h"

namespace sluice::server {

/// Builds it, if the guard lets it through and it suits its table. `replaced` is null for a new check.
Check vetted(const SuiteChecks& suite, const TableChecks& table, const CheckSpec& spec, const SuiteCheck* replaced);

/// The refusal of a column that its table does not list, unless `replaced` named it too. A table that cannot be read
/// may have any.
std::optional<HttpError> refusal_of_unlisted_column(Trials& trials, const SuiteChecks& suite, const TableChecks& table,
                                                    const Check& check, const SuiteCheck* replaced);

/// Throws HttpError (409) unless the whole of this state of the suite loads.
void require_loads(const Workspace& workspace, const SuiteState& state);

}  // namespace sluice::server
