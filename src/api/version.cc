#include "sluice/sluice.h"

namespace sluice {

std::string_view version() { return SLUICE_VERSION; }

}  // namespace sluice
