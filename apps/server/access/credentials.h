// What a request offers to say who sent it. Each is empty if it offers none.
#pragma once

#include <string>

#include "server/http/message.h"

namespace sluice::server {

std::string bearer_token(const Request& request);
std::string cookie_named(const Request& request, const std::string& name);

}  // namespace sluice::server
