// The suite's `notify`: where alerts go.
#pragma once

#include <string>
#include <vector>

#include "context/variables.h"
#include "yaml/node.h"

namespace sluice {

struct Channel {
  /// Its kind and its place among those of that kind, as `slack 1`. Messages and the history know it by this.
  std::string name;
  /// Whether its messages may quote cells.
  bool rows = false;
};

/// Of a suite's top level. Throws Error for a mistake in `notify`, and never quotes a URL or a secret. Unless
/// `to_send`, variables need not be set, and it gives no channel.
std::vector<Channel> read_channels(const Node& root, const Variables& variables, bool to_send);

}  // namespace sluice
