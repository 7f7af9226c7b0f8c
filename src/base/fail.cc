#include "base/fail.h"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

namespace sluice {

std::string vformat(fmt::string_view pattern, fmt::format_args args) { return fmt::vformat(pattern, args); }

void fail_errno(std::string_view what) { fail("{}: {}", what, std::generic_category().message(errno)); }

}  // namespace sluice
