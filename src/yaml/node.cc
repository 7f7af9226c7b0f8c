#include "yaml/node.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/suggest.h"
#include "base/text.h"
#include "value/number.h"
#include "yaml/node_error.h"

namespace sluice {
namespace {

std::string subject(const Node& node) { return node.key.empty() ? "this" : "`" + node.key + "`"; }

}  // namespace

Node Node::scalar(std::string text) {
  Node node;
  node.type = Type::Scalar;
  node.text = std::move(text);
  return node;
}

const Node* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Node::key);
  return is_map() && found != children.end() ? &*found : nullptr;
}

const std::string& Node::as_text() const {
  if (is_null() && text.empty()) fail(subject(*this) + " has no value");
  if (is_list() || is_map()) fail(format("{} must be one value, not a {}", subject(*this), is_list() ? "list" : "map"));
  return text;
}

bool Node::as_boolean() const {
  const std::string word = lower(as_text());
  if (word == "true" || word == "yes") return true;
  if (word != "false" && word != "no") fail(format("{} must be true or false, not {}", subject(*this), quote(text)));
  return false;
}

uint64_t Node::as_count() const {
  std::string digits = as_text();
  std::erase(digits, '_');
  const Value number = parse_number(digits);
  const Value whole = number.present() ? normalise(number) : number;
  if (whole.kind != Kind::Integer || whole.exact < 0 || whole.exact > INT64_MAX) {
    fail(format("{} must be a whole number from 0 up, not {}", subject(*this), quote(text)));
  }
  return static_cast<uint64_t>(whole.exact);
}

std::vector<std::string> Node::as_texts() const {
  if (!is_list()) return {as_text()};
  std::vector<std::string> texts(children.size());
  std::ranges::transform(children, texts.begin(), &Node::as_text);
  return texts;
}

size_t Node::as_choice(const std::vector<std::string>& choices) const {
  const auto found = std::ranges::find(choices, lower(as_text()));
  if (found == choices.end()) {
    fail(format("{} must be {}, not {}{}", subject(*this), join_words(choices, "or"), quote(text),
                offer_near_name(text, choices)));
  }
  return found - choices.begin();
}

std::string Node::place() const { return file ? format("{}, line {}: ", *file, line) : ""; }

void Node::fail(std::string_view message) const { throw NodeError(place(), hide_passwords(message)); }

}  // namespace sluice
