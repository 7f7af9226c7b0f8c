// The HTML templates in report/templates, which are built into the library. They are inja's, with these rules:
//
// - Every string of a view is escaped with markup() before a template sees it, so a view cannot hold HTML.
// - A template's line breaks and indents are dropped. `{{ "\n" }}` puts a line break in the page.
// - To `if`, every string is true. A view has null for what is absent.
// - `render("a.html", view)` puts in another template, or nothing for null, and `render_each("a.html", views)` does
//   so for each of a list. Use them, not `include`, which copies the variable of every loop around it.
// - `embed("a.css")` puts in a file as it is.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "report/template_files.h"

namespace sluice {

/// What a template shows.
using View = nlohmann::json;

/// Null for an empty text.
View text_or_null(const std::string& text);

/// The lines of a text, for `{{ join(lines, "<br>") }}`. An empty text has none, which is false to `if`.
View lines_view(std::string_view text);

/// The report's templates, and any others that use them. It parses each when that is first needed, and is for one
/// thread.
class Templates {
 public:
  explicit Templates(std::span<const EmbeddedFile> others = {});
  Templates(const Templates&) = delete;
  Templates& operator=(const Templates&) = delete;
  ~Templates();

  std::string render(const std::string& name, View view);

 private:
  class Writer;
  std::unique_ptr<Writer> writer_;
};

/// One of the report's files, or of `others`. Throws Error if there is none.
std::string_view embedded_text(std::string_view name, std::span<const EmbeddedFile> others = {});

}  // namespace sluice
