// The editor's page. files/editor.js makes its form from the rule catalogue.
#pragma once

#include <string>

#include "server/editor/suite_checks.h"
#include "server/http/message.h"

namespace sluice::server {

Response page_to_add_check(const Request& request, const Workspace& workspace);
Response page_to_edit_check(const Request& request, const Workspace& workspace, const SuiteChecks& suite,
                            const SuiteChecks::Found& found);

/// What try_check() found, to stand in that page.
std::string html_of_trial(const Result& result);

}  // namespace sluice::server
