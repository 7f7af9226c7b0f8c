#include "server/editor/json_nodes.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "value/number.h"

namespace sluice::server {
namespace {

constexpr size_t kDeepest = 8;

bool is_json_literal(const std::string& text) {
  if (text == "true" || text == "false") return true;
  // A reader takes `-0` for the integer 0, and so loses its spelling.
  const bool may_be_number = !text.empty() && (is_digit(text.front()) || text.front() == '-') && is_digit(text.back());
  return may_be_number && text != "-0" && nlohmann::json::accept(text);
}

Node node_of_string(std::string text) {
  constexpr std::array<std::string_view, 8> kTruths = {"true", "false", "yes", "no", "on", "off", "y", "n"};
  Node node = Node::scalar(std::move(text));
  node.quoted = is_json_literal(node.text) || parse_number(node.text).present() ||
                std::ranges::count(kTruths, lower(node.text)) > 0;
  return node;
}

class NodeBuilder : public nlohmann::json_sax<nlohmann::json> {
 public:
  Node root;

  bool null() override { return add({.text = "null"}); }
  bool boolean(bool truth) override { return add(Node::scalar(truth ? "true" : "false")); }
  bool number_integer(int64_t number) override { return add(Node::scalar(std::to_string(number))); }
  bool number_unsigned(uint64_t number) override { return add(Node::scalar(std::to_string(number))); }
  bool number_float(double /*number*/, const std::string& spelled) override { return add(Node::scalar(spelled)); }
  bool string(std::string& text) override { return add(node_of_string(std::move(text))); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(Node::Type::Map); }
  bool start_array(size_t /*size*/) override { return open(Node::Type::List); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    const bool is_new = open_.back().keys.insert(name).second;
    if (!is_new) fail("the key {} is repeated", quote(name));
    open_.back().next_key = std::move(name);
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*problem*/) override {
    fail("the body is not valid JSON, at byte {}", position);
  }

 private:
  struct Open {
    Node node;
    std::set<std::string> keys;
    std::string next_key;
  };

  bool open(Node::Type type) {
    if (open_.size() == kDeepest) fail("the body is nested deeper than the limit of {}", kDeepest);
    open_.push_back({.node = {.type = type}});
    return true;
  }

  bool close() {
    Node node = std::move(open_.back().node);
    open_.pop_back();
    return add(std::move(node));
  }

  bool add(Node node) {
    if (open_.empty()) {
      root = std::move(node);
      return true;
    }
    node.key = std::exchange(open_.back().next_key, {});
    open_.back().node.children.push_back(std::move(node));
    return true;
  }

  std::vector<Open> open_;
};

void write_scalar(JsonWriter& json, const Node& node) {
  if (!node.quoted && is_json_literal(node.text)) {
    json.raw(node.text);
  } else {
    json.string(escape_bad_bytes(node.text));
  }
}

/// In a list, `~` and `NULL` are values like any other.
void write_item(JsonWriter& json, const Node& item, JsonWriter::Layout layout) {
  if (item.is_null() && !item.text.empty() && item.text != "null") {
    json.string(item.text);
  } else {
    write_node(json, item, layout);
  }
}

}  // namespace

Node node_of_json(std::string_view json) {
  NodeBuilder builder;
  nlohmann::json::sax_parse(json, &builder);
  return std::move(builder.root);
}

void write_node(JsonWriter& json, const Node& node, JsonWriter::Layout layout) {
  switch (node.type) {
    case Node::Type::Null:
      json.null();
      return;
    case Node::Type::Scalar:
      write_scalar(json, node);
      return;
    case Node::Type::List:
      json.begin_array(layout);
      for (const Node& item : node.children) write_item(json, item, layout);
      json.end_array();
      return;
    case Node::Type::Map:
      json.begin_object(layout);
      for (const Node& entry : node.children) write_node(json.key(escape_bad_bytes(entry.key)), entry, layout);
      json.end_object();
      return;
  }
  unreachable();
}

}  // namespace sluice::server
