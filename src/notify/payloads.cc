#include "notify/payloads.h"

#include <numeric>

#include "base/assert.h"

namespace sluice {
namespace {

std::string whole_payload(const Channel& channel, const Message& message, std::time_t now) {
  switch (channel.kind) {
    case Channel::Kind::Webhook:
      return webhook_payload(message);
    case Channel::Kind::Slack:
      return slack_payload(message);
    case Channel::Kind::Teams:
      return teams_payload(message);
    case Channel::Kind::Email:
      return email_payload(message, channel, now);
  }
  unreachable();
}

}  // namespace

std::string payload_of(const Channel& channel, const Message& message, std::time_t now) {
  // Searches for the most parts that fit.
  size_t fits = 0;
  size_t too_many = message.parts() + 1;
  while (too_many - fits > 1) {
    const size_t parts = std::midpoint(fits, too_many);
    if (whole_payload(channel, message.cut_to(parts), now).size() < kPayloadLimit) {
      fits = parts;
    } else {
      too_many = parts;
    }
  }
  return whole_payload(channel, message.cut_to(fits), now);
}

}  // namespace sluice
