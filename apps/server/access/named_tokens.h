// What `sluice token` does. Each throws Error.
#pragma once

#include <string>
#include <vector>

#include "server/entry.h"

namespace sluice::server {

std::string add_named_token(const SuiteOptions& suite, const std::string& name, const std::string& role);
std::vector<history::Token> list_named_tokens(const SuiteOptions& suite);
void remove_named_token(const SuiteOptions& suite, const std::string& name);

}  // namespace sluice::server
