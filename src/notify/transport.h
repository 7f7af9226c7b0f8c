// One try at sending a payload. It is libcurl's work, and so is done in libsluice_notify.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "base/resources.h"
#include "suite/channels.h"

namespace sluice {

struct Parcel {
  std::string payload;
  /// For HTTP, each as `Name: value`.
  std::vector<std::string> headers;
};

struct SendFault {
  /// It holds nothing of the URL, and of the server's answer only the status.
  std::string reason;
  /// Whether another try might do better.
  bool may_pass = false;
  /// How long the server asked to be left alone.
  std::chrono::seconds retry_after{0};
};

/// What libsluice_notify exports as `sluice_transport`.
struct Transport {
  /// Gives up after `limit`, and lets out what the heartbeat throws.
  std::optional<SendFault> (*send)(const Channel& channel, const Parcel& parcel, std::chrono::milliseconds limit,
                                   Heartbeat& heartbeat);
};

}  // namespace sluice
