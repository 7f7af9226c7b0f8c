#include "notify/alert.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <thread>

#include "base/digest.h"
#include "base/fail.h"
#include "notify/payloads.h"
#include "notify/routing.h"
#include "notify/transport.h"
#include "store/plugin_library.h"

namespace sluice {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

/// For one message, with all its tries.
constexpr milliseconds kTimeLimit{10000};
/// Before each try but the first.
constexpr std::array kPauses = {milliseconds(200), milliseconds(500)};
/// A try with less time than this is not worth making.
constexpr milliseconds kShortestTry{1000};

Parcel parcel_of(const Channel& channel, const Alert& alert) {
  const Message message = message_of(channel, alert);
  Parcel parcel{.payload = payload_of(channel, message, std::time(nullptr))};
  if (channel.kind == Channel::Kind::Webhook) parcel.headers.push_back("X-Sluice-Delivery: " + message.id);
  if (!channel.secret.empty())
    parcel.headers.push_back("X-Sluice-Signature: sha256=" + keyed_digest(channel.secret, parcel.payload));
  return parcel;
}

void wait_until(Clock::time_point end, Heartbeat& heartbeat) {
  while (Clock::now() < end) {
    heartbeat.beat(0);
    std::this_thread::sleep_for(milliseconds(20));
  }
}

std::optional<std::string> send_with_retries(const Channel& channel, const Parcel& parcel, const Resources& resources) {
  const auto* transport = static_cast<const Transport*>(plugin_table(Plugin::Notify, "sluice_transport"));
  Heartbeat heartbeat(resources, "");
  const Clock::time_point deadline = Clock::now() + kTimeLimit;
  for (size_t tries = 1;; ++tries) {
    const milliseconds left = std::max(std::chrono::ceil<milliseconds>(deadline - Clock::now()), kShortestTry);
    const std::optional<SendFault> fault = transport->send(channel, parcel, left, heartbeat);
    if (!fault) return std::nullopt;
    std::string reason = tries == 1 ? fault->reason : format("{} (tried {} times)", fault->reason, tries);
    if (!fault->may_pass || tries > kPauses.size()) return reason;
    const Clock::time_point next = Clock::now() + std::max<milliseconds>(kPauses[tries - 1], fault->retry_after);
    if (next + kShortestTry > deadline) return reason;
    wait_until(next, heartbeat);
  }
}

}  // namespace

std::vector<Change> changes_for(const Channel& channel, std::vector<Change> changes) {
  const auto lists = [&](Event event) { return std::ranges::count(channel.on, event) > 0; };
  const auto hears = [&](Event event) { return lists(event) || (event == Event::Error && lists(Event::Closed)); };
  const auto heard_start_of = [&](const Change& change) {
    return std::ranges::any_of(
        kEvents, [&](Event event) { return hears(event) && std::ranges::count(change.ends, to_string(event)) > 0; });
  };
  const bool hears_only_recoveries =
      std::ranges::all_of(channel.on, [](Event event) { return event == Event::Recovered; });
  std::erase_if(changes, [&](const Change& change) {
    if (!hears(change.event) || !is_for(channel, change)) return true;
    return !change.ends.empty() && !hears_only_recoveries && !heard_start_of(change);
  });
  return changes;
}

std::optional<std::string> deliver(const Channel& channel, const Alert& alert, const Resources& resources) {
  try {
    return send_with_retries(channel, parcel_of(channel, alert), resources);
  } catch (const std::exception& problem) {
    return problem.what();
  }
}

}  // namespace sluice
