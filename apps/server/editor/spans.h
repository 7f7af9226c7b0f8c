// Where each node and comment of a YAML document stands in its text. yaml-cpp tells where a node starts, and its end is
// found from its value.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace sluice::server {

/// Positions count bytes, and an end is one past the last.
struct Span {
  enum class Style {
    Scalar,
    Absent,  ///< A null that is not spelled. It is empty, just after its dash or colon.
    Alias,
    Block,
    Flow,
    Pair,  ///< A map of one entry with no braces, in a flow list.
  };

  Style style = Style::Scalar;
  /// Where its item starts: at the dash or the key, if it has one.
  size_t lead = 0;
  /// After its anchor and its tag.
  size_t begin = 0;
  size_t end = 0;
  /// Just after its key's colon. 0 unless it is an entry of a map.
  size_t after_colon = 0;
  bool has_dash = false;
  /// Whether it is a map with a `<<`.
  bool has_merge = false;
  /// One for each of its Node's first children. The rest of those come from a merge, or through an alias.
  std::vector<Span> children;
};

struct Stretch {
  size_t begin = 0;
  size_t end = 0;
};

struct Spans {
  Span root;
  /// In order, each from its `#` to its line's end.
  std::vector<Stretch> comments;
};

/// For a text that parse_yaml() takes, less its byte order mark. In rare forms of YAML, such as keys marked with `?`, a
/// span may be wrong, though it lies within the text. So whatever is made from them must be proved.
Spans spans_of(std::string_view text);

/// Of the line that the position is in. Its end is before its line break.
size_t line_start(std::string_view text, size_t position);
size_t line_end(std::string_view text, size_t position);
/// The first position from this one that is neither white space nor in a comment.
size_t next_token(std::string_view text, size_t position);

}  // namespace sluice::server
