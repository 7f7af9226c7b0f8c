// The styles, scripts and images that pages load: the service's own, and those of the report.
#pragma once

#include <string>

#include "server/http/message.h"

namespace sluice::server {

/// It holds a digest of the file, so a browser need never ask for it twice. Throws HttpError if there is no such file.
std::string url_of_asset(const std::string& name);

/// Answers `/assets/{name}`.
Response asset_response(const Request& request);

}  // namespace sluice::server
