#pragma once

#include <string>
#include <utility>

#include "sluice/error.h"

namespace sluice::history {

/// An Error that is the fault of what was asked for, and not of the database.
class Refusal : public Error {
 public:
  Refusal(std::string key, const std::string& message) : Error(message), key_(std::move(key)) {}

  /// The member of the request that is at fault, or nothing.
  [[nodiscard]] const std::string& key() const { return key_; }

 private:
  std::string key_;
};

[[noreturn]] inline void refuse(std::string key, const std::string& message) { throw Refusal(std::move(key), message); }

/// Returns what `work` does, whose every Error is the fault of `key`. So it must not use the database.
template <typename Work>
auto blaming(const std::string& key, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    refuse(key, error.what());
  }
}

}  // namespace sluice::history
