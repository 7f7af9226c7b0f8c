#pragma once

#include "store/store.h"

namespace sluice {

/// The file system of this machine.
const Store& local_store();

}  // namespace sluice
