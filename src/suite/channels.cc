#include "suite/channels.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "suite/labels.h"
#include "suite/shared_keys.h"
#include "suite/variables.h"

namespace sluice {
namespace {

constexpr size_t kLongestAddress = 254;
/// The recipients are named in a message, and must leave room for the rest of it.
constexpr size_t kMostBytesOfRecipients = 3000;

std::vector<ChannelForm> make_forms() {
  using Type = ChannelKey::Type;
  const ChannelKey url = {"url", Type::Text, "Where to post, as `${NAME}` since it is a secret."};
  // YAML 1.1 reads the key `on` as true, and so writes it back.
  const ChannelKey on = {"on", Type::Events, "What to tell of. The default is everything.", "true"};
  const ChannelKey rows = {"rows", Type::Boolean, "Whether messages may quote cells. By default they do not."};
  const ChannelKey secret = {"secret", Type::Text, "The key with which each message is signed."};
  const ChannelKey owner = {"owner", Type::Texts, "Tell only of the tables and checks of these owners.", "owners"};
  const ChannelKey tags = {"tags", Type::Texts, "Tell only of the tables and checks with one of these tags.", "tag"};
  return {
      {Channel::Kind::Webhook, "webhook", "Posts JSON.", {url, secret, on, rows, owner, tags}},
      {Channel::Kind::Slack, "slack", "Posts to an incoming webhook of Slack.", {url, on, rows, owner, tags}},
      {Channel::Kind::Teams, "teams", "Posts to a Workflows webhook of Microsoft Teams.", {url, on, rows, owner, tags}},
      {Channel::Kind::Email,
       "email",
       "Sends plain text through an SMTP server.",
       {{"to", Type::Texts, "One address or several."},
        {"smtp", Type::Text, "The server, as `smtp://host:587` or `smtps://host:465`.", "url"},
        {"from", Type::Text, "The sender's address. The default is the first of `to`."},
        {"user", Type::Text, "Who to log in as.", "username"},
        {"password", Type::Text, "That user's password, as `${NAME}`."},
        on,
        rows,
        owner,
        tags}}};
}

std::vector<std::string> names_of(const auto& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

/// A slip can put a URL where a word belongs, so only a plain word is repeated.
[[noreturn]] void fail_unknown(const Node& place, std::string_view what, const std::string& word,
                               const std::vector<std::string>& known) {
  static const RE2 plain("[A-Za-z_-]{1,20}");
  // In `{password: a,b}`, the rest of the password is read as a key with no value.
  const bool may_repeat = RE2::FullMatch(word, plain) && !place.is_null();
  place.fail(format("unknown {}{}{}", what, may_repeat ? " " + quote(word) : "", did_you_mean(word, known)));
}

bool is_address(const std::string& text) {
  static const RE2 address(R"([\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*@[[:alnum:]-]+(\.[[:alnum:]-]+)*)");
  return text.size() <= kLongestAddress && RE2::FullMatch(text, address);
}

/// `scheme` may also have an `s` after it.
bool is_url_of_scheme(const std::string& text, std::string_view scheme) {
  static const RE2 url(R"(([a-z]+?)s?://[^/?#:\pZ\pC][^\pZ\pC]*)");
  std::string found;
  return is_utf8(text) && RE2::FullMatch(lower(text), url, &found) && found == scheme;
}

/// The items of a list, or of one text with commas, which is all that a variable can give.
std::vector<std::string> words_in_setting(const Node& node) {
  std::vector<std::string> words;
  for (const std::string& text : node.as_texts()) {
    for (const std::string& word : split(text, ',')) words.emplace_back(trim_unicode(word));
  }
  if (words.empty()) node.fail(format("`{}` lists nothing", node.key));
  return words;
}

const ChannelForm* form_named(const std::string& name) {
  const auto found = std::ranges::find(channel_forms(), name, &ChannelForm::name);
  return found != channel_forms().end() ? &*found : nullptr;
}

/// The entry of an item that names its kind.
const Node& head_of_channel(const Node& item) {
  if (!item.is_map() || item.children.empty())
    item.fail("a channel is webhook, slack, teams or email with its settings, as in `- slack: ${SLACK_URL}`");
  const auto names_kind = [](const Node& entry) { return form_named(entry.key) != nullptr; };
  if (std::ranges::count_if(item.children, names_kind) > 1)
    item.fail("one item of `notify` names two channels; start each with its own `-`");
  const auto found = std::ranges::find_if(item.children, names_kind);
  if (found == item.children.end())
    fail_unknown(item.children[0], "channel", item.children[0].key, names_of(channel_forms()));
  return *found;
}

/// Reads one item of `notify`.
class ChannelReader {
 public:
  ChannelReader(const Node& item, const Variables& variables, bool to_send)
      : head_(head_of_channel(item)), form_(*form_named(head_.key)), variables_(variables), to_send_(to_send) {
    for (const Node& sibling : item.children) {
      if (&sibling != &head_) add(sibling);
    }
    if (head_.is_map()) {
      for (const Node& entry : head_.children) add(entry);
    } else if (!head_.is_null()) {
      add_own_value();
    }
  }

  [[nodiscard]] Channel read() const {
    Channel channel{.name = std::string(form_.name), .kind = form_.kind};
    if (const std::optional<Node> on = value_of("on")) channel.on = events_in(*on);
    if (const std::optional<Node> rows = value_of("rows")) channel.rows = truth_of(*rows);
    channel.owners = labels_at("owner");
    channel.tags = labels_at("tags");
    if (form_.kind == Channel::Kind::Email) {
      read_email(channel);
    } else {
      channel.url = url_at("url", "http");
      channel.secret = text_at("secret");
    }
    return channel;
  }

  [[nodiscard]] bool is_routed() const { return has("owner") || has("tags"); }

  void require_routes_among(const Labels& known) const {
    require_among("owner", "owner", known.owners);
    require_among("tags", "tag", known.tags);
  }

 private:
  void require_among(std::string_view key, std::string_view kind, const std::set<std::string>& known) const {
    for (const std::string& label : labels_at(key)) {
      if (!known.contains(label)) entries_.at(key).fail(say_nothing_has(kind, label, known));
    }
  }

  /// They are no secrets, and are checked in every run, so their variables must be set.
  [[nodiscard]] std::vector<std::string> labels_at(std::string_view name) const {
    if (!has(name)) return {};
    Node value = entries_.at(name);
    expand_variables(value, variables_);
    std::vector<std::string> labels = labels_in(value);
    if (labels.empty()) value.fail(format("`{}` lists nothing", name));
    return labels;
  }

  void add(const Node& entry) {
    const std::string spelled = lower(entry.key);
    const auto key = std::ranges::find_if(form_.keys, [&](const ChannelKey& each) {
      return each.name == entry.key || (!each.alias.empty() && each.alias == spelled);
    });
    if (key == form_.keys.end()) fail_unknown(entry, format("{} key", form_.name), entry.key, names_of(form_.keys));
    add_as(key->name, entry);
  }

  /// Beside a `to`, what follows `email:` is the server.
  void add_own_value() { add_as(has("to") && !has("smtp") ? "smtp" : form_.keys[0].name, head_); }

  void add_as(std::string_view name, Node entry) {
    if (has(name)) entry.fail(format("`{}` is given twice", name));
    entry.key = name;
    entries_.emplace(name, std::move(entry));
  }

  [[nodiscard]] bool has(std::string_view name) const { return entries_.contains(name); }

  void require(std::string_view name) const {
    if (!has(name)) head_.fail(format("{} needs `{}`", form_.name, name));
  }

  /// Nothing if it is absent, or has variables that need not be set.
  [[nodiscard]] std::optional<Node> value_of(std::string_view name) const {
    if (!has(name)) return std::nullopt;
    Node value = entries_.at(name);
    if (!to_send_ && may_hold_variables(value)) return std::nullopt;
    expand_variables(value, variables_);
    return value;
  }

  [[nodiscard]] std::string text_at(std::string_view name) const {
    const std::optional<Node> value = value_of(name);
    if (!value) return "";
    if (value->is_null() || value->as_text().empty()) value->fail(format("`{}` is empty", name));
    return value->text;
  }

  [[nodiscard]] std::string url_at(std::string_view name, std::string_view scheme) const {
    require(name);
    const std::string text = text_at(name);
    std::string url(trim_unicode(text));
    if (!text.empty() && !is_url_of_scheme(url, scheme)) {
      entries_.at(name).fail(format("{0} needs a URL that starts with {1}:// or {1}s:// and a host, and has no spaces",
                                    form_.name, scheme));
    }
    return url;
  }

  void read_email(Channel& channel) const {
    require("to");
    channel.url = url_at("smtp", "smtp");
    if (const std::optional<Node> to = value_of("to")) {
      channel.to = addresses_in(*to);
      channel.from = channel.to[0];
    }
    if (const std::optional<Node> from = value_of("from")) {
      const std::vector<std::string> senders = addresses_in(*from);
      if (senders.size() > 1) from->fail("`from` must be one address");
      channel.from = senders[0];
    }
    if (has("user") != has("password")) head_.fail("email needs both `user` and `password`, or neither");
    channel.user = text_at("user");
    channel.password = text_at("password");
  }

  static std::vector<std::string> addresses_in(const Node& node) {
    std::vector<std::string> addresses = words_in_setting(node);
    if (!std::ranges::all_of(addresses, is_address))
      node.fail(
          format("each address in `{}` must be like name@example.com, in ASCII and with nothing around it", node.key));
    if (join(addresses, ", ").size() > kMostBytesOfRecipients)
      node.fail(format("`{}` is longer than the limit of {} characters", node.key, kMostBytesOfRecipients));
    return addresses;
  }

  static std::vector<Event> events_in(const Node& node) {
    std::vector<Event> events;
    for (const std::string& word : words_in_setting(node)) {
      const auto* const found = std::ranges::find(kEvents, lower(word), [](Event event) { return to_string(event); });
      if (found == kEvents.end()) fail_unknown(node, "event", word, event_names());
      events.push_back(*found);
    }
    return events;
  }

  /// Node::as_boolean() repeats what it refuses.
  static bool truth_of(const Node& node) {
    try {
      return node.as_boolean();
    } catch (const Error&) {
      node.fail(format("`{}` must be true or false", node.key));
    }
  }

  const Node& head_;
  const ChannelForm& form_;
  const Variables& variables_;
  bool to_send_;
  /// By the name of their key, however that was spelled.
  std::map<std::string_view, Node> entries_;
};

std::span<const Node> items_of_notify(const Node& root) {
  const Node* notify = root.find("notify");
  if (notify == nullptr || notify->is_null()) return {};
  return items_of(*notify);
}

}  // namespace

const std::vector<ChannelForm>& channel_forms() {
  static const std::vector<ChannelForm> forms = make_forms();
  return forms;
}

std::vector<std::string> event_names() {
  std::vector<std::string> names;
  names.reserve(kEvents.size());
  for (const Event event : kEvents) names.emplace_back(to_string(event));
  return names;
}

std::vector<Channel> read_channels(const Node& root, const Variables& given, bool to_send) {
  const Variables variables = variables_of_suite(root, given);
  std::vector<Channel> channels;
  for (const Node& item : items_of_notify(root)) {
    Channel channel = ChannelReader(item, variables, to_send).read();
    channel.name += format(" {}", std::ranges::count(channels, channel.kind, &Channel::kind) + 1);
    channels.push_back(std::move(channel));
  }
  if (!to_send) channels.clear();
  return channels;
}

void require_known_routes(const Node& root, const Variables& variables) {
  std::optional<Labels> known;
  for (const Node& item : items_of_notify(root)) {
    const ChannelReader reader(item, variables, false);
    if (!reader.is_routed()) continue;
    if (!known) {
      known.emplace();
      for (const TableEntry& entry : choose_tables(root, {}, {}).all) known->add_table(entry, variables);
    }
    reader.require_routes_among(*known);
  }
}

}  // namespace sluice
