// Puts variables' values into SQL, which takes knowing what kind of token each falls in.
#pragma once

#include <string>
#include <string_view>

#include "suite/variables.h"

namespace sluice {

class SqlBuilder {
 public:
  explicit SqlBuilder(SqlReader reader) : reader_(reader) {}

  /// What the suite's author wrote.
  void add_written(std::string_view text);
  /// Inside quotes the value stays within them. Elsewhere it is SQL, and must be whole tokens. Returns false if that
  /// cannot be ensured, and the builder is then of no use.
  [[nodiscard]] bool add_value(std::string_view value);

  [[nodiscard]] bool in_comment() const { return place_ == Place::LineComment || place_ == Place::BlockComment; }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  enum class Place {
    Code,
    Quoted,       ///< `'text'`, `"name"` or a name in backquotes.
    EscapedText,  ///< PostgreSQL's `E'text'`.
    DollarText,   ///< PostgreSQL's `$tag$text$tag$`.
    Bracketed,    ///< SQLite's `[name]`.
    LineComment,
    BlockComment,
  };

  /// Each takes the first of what has not been read, and returns how many bytes that was.
  size_t read_next(std::string_view rest);
  size_t read_code(std::string_view rest);
  size_t read_quoted(std::string_view rest);
  size_t read_comment(std::string_view rest);

  bool add_as_code(std::string_view value);
  bool add_in_quotes(std::string_view value);

  SqlReader reader_;
  std::string text_;
  /// How much of it `place_` accounts for.
  size_t read_ = 0;
  Place place_ = Place::Code;
  /// What ends the quoted stretch.
  std::string closer_;
  size_t comment_depth_ = 0;
};

}  // namespace sluice
