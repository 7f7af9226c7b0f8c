// Writes JSON. A number goes out as it is spelled, so that it keeps every digit.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

struct Cell;

/// Appends `text` in double quotes, as both JSON and YAML read it. Bytes that are not UTF-8 stay as they are.
void append_json_string(std::string& out, std::string_view text);

/// Puts the commas, colons and spaces between what it is given. In an object, each value follows a key().
class JsonWriter {
 public:
  /// Of one object or array, and not of those inside it.
  enum class Layout {
    Compact,  ///< `[1,2]`
    Spaced,   ///< `[1, 2]`
    Lines,    ///< Each item on a line, two spaces in for each level.
  };

  JsonWriter& begin_object(Layout layout = Layout::Compact);
  JsonWriter& end_object();
  JsonWriter& begin_array(Layout layout = Layout::Compact);
  JsonWriter& end_array();
  JsonWriter& key(std::string_view name);

  JsonWriter& null();
  JsonWriter& boolean(bool truth);
  JsonWriter& number(int64_t number);
  JsonWriter& number(uint64_t number);
  JsonWriter& string(std::string_view text);
  /// A value that is JSON already, such as a number of any length.
  JsonWriter& raw(std::string_view json);
  /// The value that a cell shows.
  JsonWriter& cell(const Cell& cell);

  /// Ends the line after a whole value. Another may follow, as in JSON Lines.
  JsonWriter& end_line();

  /// All that was written. The writer is then empty.
  [[nodiscard]] std::string take();

 private:
  struct Container {
    Layout layout;
    bool is_object;
    bool is_empty = true;
  };

  void begin_item();
  void begin_value();
  void end_container(char bracket);
  void break_line();

  std::string text_;
  std::vector<Container> open_;
  bool follows_key_ = false;
};

inline constexpr JsonWriter::Layout kLines = JsonWriter::Layout::Lines;
inline constexpr JsonWriter::Layout kSpaced = JsonWriter::Layout::Spaced;

}  // namespace sluice
