// Changes to a YAML or JSON text, gathered and then made at once. They follow the layout that they find.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "server/editor/spans.h"
#include "yaml/node.h"

namespace sluice::server {

/// Each Span is one below root(). One collection must not both gain and lose items in one Rewrite. A comment inside
/// what is replaced or removed moves to a line above it.
class Rewrite {
 public:
  enum class OwnComments { Stay, GoWithIt };

  /// `text` is as for spans_of(), and must outlive it.
  explicit Rewrite(std::string_view text);

  [[nodiscard]] const Span& root() const { return spans_.root; }

  void replace(const Span& span, const Node& value);
  /// Before the item at that position, or at the end. The items of a map have keys.
  void insert(const Span& collection, bool is_map, size_t position, const std::vector<Node>& items);
  /// `positions` are in order. A block collection that loses every item becomes null.
  void remove(const Span& collection, const std::vector<size_t>& positions, OwnComments comments);

  // These two write a block list of one item into a block map. `step` is how much further it is indented.
  void start_list_at(const Span& null_value, const Node& item, size_t step);
  void start_list_in(const Span& map, const std::string& key, const Node& item, size_t step);

  [[nodiscard]] std::string result() const;

 private:
  [[nodiscard]] std::string text_of(const Node& value, bool follows_dash) const;
  [[nodiscard]] std::string text_of_item(const Span& collection, bool is_map, const Node& item) const;
  [[nodiscard]] std::string line_at(size_t column) const;
  [[nodiscard]] size_t column_of(size_t position) const;
  [[nodiscard]] bool starts_line(size_t position) const;
  [[nodiscard]] bool ends_line(size_t position) const;
  [[nodiscard]] size_t after_spaces(size_t position) const;
  [[nodiscard]] size_t after_line_break(size_t position) const;
  [[nodiscard]] size_t end_of_line_above(size_t position) const;
  [[nodiscard]] size_t after_comma(const Span& item) const;
  [[nodiscard]] size_t end_of_lines(size_t end, size_t column) const;

  void insert_in_block(const Span& collection, size_t position, const std::vector<std::string>& texts);
  void insert_in_flow(const Span& collection, size_t position, const std::vector<std::string>& texts);
  void remove_item(const Span& collection, size_t position, OwnComments comments);
  void erase_lines(size_t begin, size_t end);
  void erase(size_t begin, size_t end);
  void move_comments_up(size_t begin, size_t end, size_t above);

  std::string_view text_;
  Spans spans_;
  bool is_json_;
  std::string line_break_;
  std::vector<bool> erased_;
  /// Each goes before the byte at its position.
  std::map<size_t, std::string> inserted_;
};

}  // namespace sluice::server
