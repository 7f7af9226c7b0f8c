#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sluice/report.h"

namespace sluice {

enum class Ink { Plain, Faint, Strong, Good, Bad, Warning, Fault };

/// Text for a terminal. All that goes in is made printable.
class Page {
 public:
  struct Span {
    std::string text;
    Ink ink = Ink::Plain;
  };

  explicit Page(const Terminal& terminal) : terminal_(terminal) {}

  /// A line, wrapped at spaces if the terminal has a width. What is wrapped starts at `hang`.
  void line(size_t indent, const std::vector<Span>& spans, size_t hang = 0);
  void gap() { text_ += '\n'; }

  /// Aligned columns under the first row. If they do not fit, long cells are cut and the last columns that are not
  /// `essential` are left out.
  void grid(size_t indent, std::vector<std::vector<Span>> rows, const std::vector<bool>& essential);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void put(std::string_view text, Ink ink);
  void put_row(size_t indent, const std::vector<Span>& row, const std::vector<size_t>& widths);
  /// The columns of a line, or `of_a_pipe` if there is no terminal.
  [[nodiscard]] size_t width_or(size_t of_a_pipe) const;

  Terminal terminal_;
  std::string text_;
};

Ink ink_of(Status status);

}  // namespace sluice
