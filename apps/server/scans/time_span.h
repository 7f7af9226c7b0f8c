// A length of time that the service's user gives.
#pragma once

#include <chrono>
#include <string>

namespace sluice::server {

struct TimeSpan {
  /// Throws Error about `name` unless `text` is from a second to a year.
  static TimeSpan from(const std::string& text, const std::string& name);
  /// From a variable of the environment, if that is set.
  static TimeSpan from_variable(const char* name, const char* usual);

  std::chrono::milliseconds length;
  /// As it was written.
  std::string text;
};

}  // namespace sluice::server
