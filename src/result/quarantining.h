#pragma once

#include "sluice/result.h"

namespace sluice {

/// Whether it has checks that are Quarantined though no row was set aside: it is of a dry run, or of a service that
/// does not publish.
bool only_would_quarantine(const Result& result);

}  // namespace sluice
