#pragma once

#include <string>

#include "sluice/error.h"

namespace sluice {

/// An Arrow stream failed. The text is its producer's, and so may quote a value.
class StreamError : public Error {
 public:
  StreamError(int code, const std::string& text) : Error(text), code_(code) {}

  /// A value of errno.
  [[nodiscard]] int code() const { return code_; }

 private:
  int code_;
};

}  // namespace sluice
