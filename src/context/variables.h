#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

namespace sluice {

/// What `${NAME}` can stand for in a suite.
class Variables {
 public:
  Variables() = default;
  explicit Variables(std::map<std::string, std::string> given) : given_(std::move(given)) {}

  /// The value that the run was given, or else the environment's.
  [[nodiscard]] std::optional<std::string> find(const std::string& name) const;

 private:
  std::map<std::string, std::string> given_;
};

}  // namespace sluice
