#pragma once

#include "report/template_files.h"

namespace sluice {

/// Those in server/files: the pages' templates, styles and scripts, and the API's description.
std::span<const EmbeddedFile> server_files();

}  // namespace sluice
