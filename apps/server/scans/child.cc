#include "server/scans/child.h"

#include "base/fail.h"

namespace sluice::server {

int run_child() { fail("only `sluice serve` starts this command"); }

}  // namespace sluice::server
