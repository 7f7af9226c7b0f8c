// What runs in a child process of the service.
#pragma once

namespace sluice::server {

/// Does the one task that the service sends it, as `sluice serve-child`. Returns its exit status.
int run_child();

}  // namespace sluice::server
