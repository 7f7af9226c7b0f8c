// Keeps users' text as text, wherever it is shown.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sluice {

/// With control characters, and those that reorder or hide text, spelled as escapes such as `\n` and `\x1b`.
std::string printable(std::string_view text);

/// The same for a whole document, whose line feeds and tabs stay.
std::string printable_lines(std::string_view text);

/// The same for JSON, which keeps its meaning.
std::string printable_json(std::string_view json);

/// With `&`, `<` and `>` as entities.
std::string with_entities(std::string text);

/// Printable, for HTML or XML: in an element, or in an attribute in double quotes.
std::string markup(std::string_view text);

/// The columns that printable text takes in a terminal.
size_t display_width(std::string_view text);
/// The longest start of it that fits.
std::string_view fitting_prefix(std::string_view text, size_t width);

}  // namespace sluice
