// A call into a driver may never return, so each has a thread that can be left behind.
#pragma once

#include <chrono>
#include <functional>
#include <future>

#include "base/resources.h"

namespace sluice {

using PendingCall = std::shared_future<void>;

/// `work` must own all that it uses.
PendingCall in_background(std::function<void()> work);

bool ends_within(const PendingCall& call, std::chrono::milliseconds time);
bool has_ended(const PendingCall& call);

/// Waits with the heartbeat going. False if it stopped because `is_too_long` said so of the time gone by.
bool await(const PendingCall& call, const Resources& resources,
           const std::function<bool(std::chrono::seconds)>& is_too_long);

/// A limit of zero is never past.
bool is_past(std::chrono::seconds waited, std::chrono::seconds limit);

}  // namespace sluice
