// The suite's `notify`: where alerts go.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "context/variables.h"
#include "result/change.h"
#include "yaml/node.h"

namespace sluice {

struct Channel {
  enum class Kind { Webhook, Slack, Teams, Email };

  /// Its kind and its place among those of that kind, as `slack 1`. Messages and the history know it by this.
  std::string name;
  /// Whether its messages may quote cells.
  bool rows = false;
  Kind kind = Kind::Webhook;
  std::vector<Event> on = {kEvents.begin(), kEvents.end()};
  /// As secret as a password.
  std::string url;
  /// What a webhook's messages are signed with, if they are.
  std::string secret;

  // For email.
  std::vector<std::string> to;
  std::string from;
  std::string user;
  std::string password;

  /// If it names any, it is only for the tables and checks that have one of them.
  std::vector<std::string> owners;
  std::vector<std::string> tags;

  [[nodiscard]] bool is_routed() const { return !owners.empty() || !tags.empty(); }
};

struct ChannelKey {
  enum class Type { Text, Texts, Boolean, Events };

  std::string_view name;
  Type type = Type::Text;
  std::string_view help;
  /// Another spelling, if it has one.
  std::string_view alias;
};

/// How one kind of channel is written.
struct ChannelForm {
  Channel::Kind kind = Channel::Kind::Webhook;
  std::string_view name;
  std::string_view help;
  /// The first is the one that the kind's own value stands for.
  std::vector<ChannelKey> keys;
};

const std::vector<ChannelForm>& channel_forms();

/// What `on` may list.
std::vector<std::string> event_names();

/// Of a suite's top level. Throws Error for a mistake in `notify`, and never quotes a URL or a secret. Unless
/// `to_send`, variables need not be set, and it gives no channel.
std::vector<Channel> read_channels(const Node& root, const Variables& given, bool to_send);

/// Throws Error if a channel names an owner or a tag that no table or check has, since it would hear nothing.
void require_known_routes(const Node& root, const Variables& variables);

}  // namespace sluice
