#pragma once

#include <stdexcept>

namespace sluice {

/// The one exception that Sluice throws: something could not run. Its text names the file, the place and the cause,
/// and holds no masked value and no password. Data that fails a check is a Result, never an Error.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace sluice
