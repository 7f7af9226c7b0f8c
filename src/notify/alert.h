// Tells a channel what a scan has changed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/resources.h"
#include "result/change.h"
#include "sluice/result.h"
#include "suite/channels.h"

namespace sluice {

struct Alert {
  /// Unless the channel has `rows`, it quotes no cell. Its `scan` has the suite's name, the env, the user and the host.
  Result result;
  /// Never empty.
  std::vector<Change> changes;
  /// Whether the scan is in a history, so that `sluice show` finds it.
  bool is_recorded = true;
};

/// Those for the channel that its `on` asks for. An error closes the gate, so `closed` takes it too. A channel
/// hears of the end only of what it would have heard of, unless it asks for nothing but ends.
std::vector<Change> changes_for(const Channel& channel, std::vector<Change> changes);

/// Sends one message. Returns why it could not, in words that hold no URL or secret. It throws only what `resources`
/// does to cancel it.
std::optional<std::string> deliver(const Channel& channel, const Alert& alert, const Resources& resources);

}  // namespace sluice
