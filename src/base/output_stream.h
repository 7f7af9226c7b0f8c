#pragma once

#include <string_view>

namespace sluice {

/// Where a writer's bytes go, in order. It cannot seek or be read, so it need not be a file.
class OutputStream {
 public:
  virtual ~OutputStream() = default;
  /// Throws Error. It is not buffered, so give it large pieces.
  virtual void write(std::string_view bytes) = 0;
};

}  // namespace sluice
