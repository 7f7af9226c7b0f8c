#pragma once

#include <fmt/base.h>

#include <string>
#include <string_view>

#include "sluice/error.h"

namespace sluice {

std::string vformat(fmt::string_view pattern, fmt::format_args args);

struct Formatter {
  template <typename... Args>
  std::string operator()(fmt::format_string<const Args&...> pattern, const Args&... args) const {
    return sluice::vformat(pattern.get(), fmt::make_format_args(args...));
  }
};

/// fmt::format without its heavy header. It is an object, so that no call finds std::format through its arguments.
inline constexpr Formatter format;

/// Throws Error with a formatted message.
template <typename... Args>
[[noreturn]] void fail(fmt::format_string<const Args&...> pattern, const Args&... args) {
  throw Error(sluice::vformat(pattern.get(), fmt::make_format_args(args...)));
}

/// Throws Error with `what` followed by the text of errno.
[[noreturn]] void fail_errno(std::string_view what);

/// Runs `work`, and turns what a library or a decoder throws into an Error that starts with `context`.
template <typename Work>
auto guarded(const std::string& context, Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& problem) {
    fail("{}: {}", context, std::string_view(problem.what()).substr(0, std::string_view(problem.what()).find('\n')));
  }
}

}  // namespace sluice
