#pragma once

#include <string>
#include <string_view>

#include "sluice/error.h"

namespace sluice {

/// What Node::fail() throws.
class NodeError : public Error {
 public:
  NodeError(const std::string& place, const std::string& problem) : Error(place + problem), place_size_(place.size()) {}

  /// The message without its place.
  [[nodiscard]] std::string_view problem() const { return std::string_view(what()).substr(place_size_); }

 private:
  size_t place_size_;
};

}  // namespace sluice
