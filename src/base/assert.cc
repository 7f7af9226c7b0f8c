#include "base/assert.h"

#include <cstdio>
#include <cstdlib>

#include "sluice/error.h"

namespace sluice {

void assertion_failed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: an invariant does not hold: %s\n", file, line, condition);
  std::abort();
}

void unreachable() { throw Error("a fault in Sluice itself: a case that cannot arise did"); }

}  // namespace sluice
