#include "base/memory.h"

#include "base/os/pages.h"
#include "base/os/process.h"

namespace sluice {

void return_freed_memory(const Resources& resources) {
  if (os::resident_memory().all > reader_budget(resources)) os::trim_heap();
}

}  // namespace sluice
