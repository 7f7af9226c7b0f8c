// Reads YAML into nodes, within the limits on size and depth.
#include <re2/re2.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <sstream>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "yaml/node.h"

namespace sluice {
namespace {

/// Python's JSON spells a character past U+FFFF as two escapes, which YAML knows only as one.
std::string with_surrogates_joined(std::string_view json) {
  static const RE2 pair(R"(\\u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2}))");
  std::string text;
  while (!json.empty()) {
    uint32_t high = 0;
    uint32_t low = 0;
    if (json[0] == '\\' && RE2::Consume(&json, pair, RE2::Hex(&high), RE2::Hex(&low))) {
      text += format("\\U{:08X}", 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF));
      continue;
    }
    const std::string_view next = json.substr(0, json[0] == '\\' ? 2 : 1);
    text += next;
    json.remove_prefix(next.size());
  }
  return text;
}

/// Builds nodes from the parser's events, which unlike its tree let the limits be applied as the document grows.
class Builder : public YAML::EventHandler {
 public:
  Builder(std::string_view text, const std::string& file)
      : text_(text), file_(file.empty() ? nullptr : std::make_shared<const std::string>(file)) {}

  Node root;

  [[nodiscard]] Node node_at(const YAML::Mark& mark, Node::Type type = Node::Type::Null) const {
    Node node;
    node.type = type;
    node.file = file_;
    node.line = mark.line + 1;
    return node;
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (!root.is_null()) node_at(mark).fail("a second YAML document starts here; a file holds only one");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Node node = node_at(mark);
    // The mark of an empty value is that of whatever follows it, which may be the key `null_values`.
    const std::string_view rest = text_.substr(std::min<size_t>(mark.pos, text_.size()));
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n,]}"));
    if (word == "null" || word == "Null" || word == "NULL" || word == "~") node.text = word;
    add({std::move(node), kNodeCost, 0}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = node_at(mark, Node::Type::Scalar);
    node.text = value;
    node.quoted = tag != "?";
    add({std::move(node), kNodeCost + value.size(), 0}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) node_at(mark).fail("an alias refers to a node that contains it");
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(node_at(mark, Node::Type::List), anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(node_at(mark, Node::Type::Map), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  /// What a node counts for besides its text, so that the limit bounds memory too.
  static constexpr size_t kNodeCost = 8;

  struct Sized {
    Node node;
    size_t bytes;
    size_t depth;
  };
  struct Open {
    Sized sized;
    YAML::anchor_t anchor;
  };

  void check_depth(const Node& node, size_t below) const {
    if (open_.size() + below > kMaxNesting) node.fail(format("nesting is deeper than the limit of {}", kMaxNesting));
  }

  void open(Node node, YAML::anchor_t anchor) {
    check_depth(node, 1);
    open_.push_back({{std::move(node), kNodeCost, 1}, anchor});
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    // Its children were counted as they came, and are now counted again as part of it.
    total_ -= closed.sized.bytes - kNodeCost;
    if (closed.sized.node.is_map()) pair_up(closed.sized.node);
    add(std::move(closed.sized), closed.anchor);
  }

  /// Adds the entries of what follows a `<<`.
  static void gather_merged(Node value, std::vector<Node>& merged) {
    std::vector<Node> maps;
    if (value.is_list()) {
      maps = std::move(value.children);
    } else {
      maps.push_back(std::move(value));
    }
    for (Node& map : maps) {
      if (!map.is_map()) map.fail("`<<` merges a map, or a list of maps");
      std::ranges::move(map.children, std::back_inserter(merged));
    }
  }

  /// Turns alternating keys and values into entries.
  static void pair_up(Node& map) {
    std::vector<Node> flat = std::exchange(map.children, {});
    std::vector<Node> merged;
    std::set<std::string> keys;
    for (size_t i = 0; i + 1 < flat.size(); i += 2) {
      const Node& key = flat[i];
      Node& value = flat[i + 1];
      if (key.is_list() || key.is_map()) key.fail("a key must be plain text; quote text that starts with `{` or `[`");
      if (key.text == "<<" && !key.quoted) {
        gather_merged(std::move(value), merged);
        continue;
      }
      const bool is_new = keys.insert(key.text).second;
      if (!is_new) key.fail(format("the key `{}` is repeated", key.text));
      value.key = key.text;
      value.line = key.line;
      map.children.push_back(std::move(value));
    }
    for (Node& entry : merged) {
      const bool is_new = keys.insert(entry.key).second;
      if (is_new) map.children.push_back(std::move(entry));
    }
  }

  void add(Sized sized, YAML::anchor_t anchor) {
    check_depth(sized.node, sized.depth);
    total_ += sized.bytes;
    if (anchor != YAML::NullAnchor) anchored_ += sized.bytes;
    // An anchor's node is kept a second time, and again in each anchored node that holds it.
    if (total_ > kMaxSuiteBytes || anchored_ / 2 > kMaxSuiteBytes) {
      sized.node.fail(format("with its aliases, the file is larger than the limit of {} MiB", kMaxSuiteBytes >> 20));
    }
    if (anchor != YAML::NullAnchor) anchors_.insert_or_assign(anchor, sized);
    if (open_.empty()) {
      root = std::move(sized.node);
      return;
    }
    Sized& parent = open_.back().sized;
    parent.bytes += sized.bytes;
    parent.depth = std::max(parent.depth, sized.depth + 1);
    parent.node.children.push_back(std::move(sized.node));
  }

  std::string_view text_;
  std::shared_ptr<const std::string> file_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Sized> anchors_;
  size_t total_ = 0;
  size_t anchored_ = 0;
};

/// The text with what the parser would misread put in a form that it knows.
std::string for_parser(std::string_view text) {
  const bool may_have_surrogates = trim_unicode(text).starts_with('{') && text.find("\\u") != std::string_view::npos;
  std::string whole = may_have_surrogates ? with_surrogates_joined(text) : std::string(text);
  const bool has_line_feeds = whole.find('\n') != std::string::npos;
  if (!has_line_feeds) std::ranges::replace(whole, '\r', '\n');
  return whole;
}

/// A zero byte is refused too, as the sign of UTF-16.
void require_utf8(std::string_view text, const Builder& builder) {
  const size_t good = std::min(utf8_prefix(text), text.find('\0'));
  if (good == text.size()) return;
  YAML::Mark mark;
  mark.line = static_cast<int>(std::ranges::count(text.substr(0, good), '\n'));
  builder.node_at(mark).fail("the text is not UTF-8; save the file as UTF-8");
}

/// The likely cause of a syntax error, or nothing.
std::string_view hint_at(const YAML::Mark& mark, std::string_view text) {
  const size_t at = mark.pos > 0 ? std::min<size_t>(mark.pos, text.size()) : 0;
  if (text.substr(at).starts_with("[]")) return R"(; inside {…} or […], put such a field in quotes, as in "tags[]")";
  if (text.substr(0, at).ends_with('$') && text.substr(at).starts_with('{'))
    return R"(; inside {…} or […], put a value that has a variable in quotes, as in "${ROOT}/orders")";
  return text.find("\n\t") != std::string_view::npos ? "; indent with spaces, not tabs" : "";
}

}  // namespace

Node parse_yaml(std::string_view text, const std::string& file) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  const std::string whole = for_parser(text);
  Builder builder(whole, file);
  require_utf8(text, builder);
  std::istringstream stream(whole);
  try {
    YAML::Parser parser(stream);
    // Some stray tokens make the parser report empty documents without end.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents > 8) throw YAML::ParserException(YAML::Mark(), "unexpected text outside any key");
    }
  } catch (const YAML::Exception& problem) {
    builder.node_at(problem.mark).fail(format("invalid YAML: {}{}", problem.msg, hint_at(problem.mark, whole)));
  }
  return std::move(builder.root);
}

}  // namespace sluice
