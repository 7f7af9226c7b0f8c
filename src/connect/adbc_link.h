#pragma once

#include <arrow-adbc/adbc.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "connect/driver_errors.h"

namespace sluice {

/// How long a new connection may take by default.
inline constexpr std::chrono::seconds kConnectTimeout{30};

DriverFailure failure_of(AdbcStatusCode code, const AdbcError& error);

/// A driver's connection. A session shares it with each call in the background, which may outlive the session.
struct AdbcLink {
  AdbcLink(std::string driver_library, std::string location, DriverErrors wording);
  AdbcLink(const AdbcLink&) = delete;
  AdbcLink& operator=(const AdbcLink&) = delete;
  ~AdbcLink();

  void connect();
  /// A driver need not tell.
  void ask_driver_name();

  /// Makes a call into the driver, and throws if it fails.
  void check(const std::function<AdbcStatusCode(AdbcError*)>& call) const;
  [[noreturn]] void raise(const DriverFailure& failure) const;
  /// The message for a time-out.
  [[nodiscard]] std::string no_answer(std::chrono::seconds waited) const;

  std::string library;
  std::string uri;
  DriverErrors errors;
  AdbcDatabase database{};
  AdbcConnection connection{};
  bool is_connected = false;
  std::string driver_name;

  // Only the thread that waits uses these.
  std::optional<std::chrono::seconds> timeout;
  bool watches_for_freezing = false;
  /// Why nothing more can be asked, once a call has been left behind.
  std::string lost;
};

}  // namespace sluice
