// What the handlers share, and where each set of routes is added.
#pragma once

#include <string>

#include "server/answers.h"
#include "server/http/router.h"
#include "server/past/workspace.h"
#include "server/scans/queue.h"
#include "server/scans/trials.h"

namespace sluice::server {

struct Service {
  explicit Service(const ServeOptions& options)
      : workspace(options.suite), scans(workspace, options.scans), trials(workspace, options.scans) {}

  Workspace workspace;
  ScanQueue scans;
  Trials trials;
  Answers answers{workspace};
};

/// `/api/v1` but for the next, and `/healthz` and `/metrics`.
void add_api(Routes& routes, Service& service);
/// `/api/v1/rules`, `/api/v1/checks` and the editor's pages.
void add_editor(Routes& routes, Service& service);
/// The other pages, and `/assets`.
void add_pages(Routes& routes, Service& service);

}  // namespace sluice::server
