#pragma once

#include <map>
#include <string>

#include "sluice/result.h"

namespace sluice::history {

/// `secrets` are values of variables, by name. Where one stands in a text, `${NAME}` does instead.
Result without_secrets(Result result, const std::map<std::string, std::string>& secrets);

}  // namespace sluice::history
