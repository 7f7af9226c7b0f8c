// A message as each kind of channel takes it.
#pragma once

#include <cstddef>
#include <ctime>
#include <string>

#include "notify/message.h"

namespace sluice {

/// A payload is shorter than this.
inline constexpr size_t kPayloadLimit = 12000;

/// The message, shortened until it fits. `now` dates an email.
std::string payload_of(const Channel& channel, const Message& message, std::time_t now);

// These are of any length.
std::string webhook_payload(const Message& message);
std::string slack_payload(const Message& message);
std::string teams_payload(const Message& message);
std::string email_payload(const Message& message, const Channel& channel, std::time_t now);

}  // namespace sluice
