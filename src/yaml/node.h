// A YAML or JSON document that keeps each scalar's spelling and each node's place.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

struct Node {
  enum class Type { Null, Scalar, List, Map };

  Type type = Type::Null;
  /// A scalar as typed, or a null's spelling.
  std::string text;
  bool quoted = false;
  /// The items of a list, or the entries of a map in their order.
  std::vector<Node> children;
  /// Set on the entries of a map.
  std::string key;
  /// Where it stands: for an entry of a map, where its key does. No file for what was not typed in one.
  std::shared_ptr<const std::string> file;
  int line = 0;

  /// A scalar that is not in quotes.
  static Node scalar(std::string text);

  [[nodiscard]] bool is_null() const { return type == Type::Null; }
  [[nodiscard]] bool is_scalar() const { return type == Type::Scalar; }
  [[nodiscard]] bool is_list() const { return type == Type::List; }
  [[nodiscard]] bool is_map() const { return type == Type::Map; }
  /// The entry of a map, or null.
  [[nodiscard]] const Node* find(std::string_view name) const;

  // Each of these throws Error, naming the place, if the node is not of that form.
  [[nodiscard]] const std::string& as_text() const;
  [[nodiscard]] bool as_boolean() const;
  [[nodiscard]] uint64_t as_count() const;
  /// A list of scalars, or one scalar.
  [[nodiscard]] std::vector<std::string> as_texts() const;
  /// The position of the scalar among `choices`.
  [[nodiscard]] size_t as_choice(const std::vector<std::string>& choices) const;

  /// `suite.yaml, line 3: `, or nothing.
  [[nodiscard]] std::string place() const;
  /// Throws Error with the place before the message.
  [[noreturn]] void fail(std::string_view message) const;
};

/// Parses one document, expanding aliases and `<<` merges. Throws Error for bad syntax, a repeated key, a second
/// document, or one past kMaxNesting or kMaxSuiteBytes. `file` names it in messages, and may be empty.
Node parse_yaml(std::string_view text, const std::string& file);

/// Text as a YAML scalar that keeps its spelling, in quotes only if it needs them.
std::string yaml_scalar(std::string_view text);
/// The node that yaml_scalar() of the text is read as, and a list of such nodes.
Node text_node(std::string text);
Node list_node(const std::vector<std::string>& texts);

/// The node on one line, with `[]` and `{}`. A scalar keeps its quotes, and gains them only if it cannot do without.
/// Throws Error for an item of a list that has no value, which cannot be written so.
std::string flow_yaml(const Node& node);

}  // namespace sluice
