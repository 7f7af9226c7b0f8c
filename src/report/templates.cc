#include "report/templates.h"

#include <inja/inja.hpp>
#include <locale>
#include <map>
#include <sstream>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "report/escape.h"

namespace sluice {
namespace {

std::string without_layout(std::string_view text) {
  std::string joined;
  for (const std::string& line : split(text, '\n')) joined += trim(line);
  return joined;
}

/// inja's own escaping is not used, since it lets control characters and bad bytes through.
void escape_strings(View& view) {
  if (view.is_string()) {
    auto& text = view.get_ref<std::string&>();
    text = markup(text);
  } else if (view.is_structured()) {
    for (View& part : view) escape_strings(part);
  }
}

}  // namespace

View text_or_null(const std::string& text) { return text.empty() ? View() : View(text); }

View lines_view(std::string_view text) {
  View lines = View::array();
  while (!text.empty()) {
    const size_t end = std::min(text.find('\n'), text.size());
    std::string_view line = text.substr(0, end);
    if (end < text.size() && line.ends_with('\r')) line.remove_suffix(1);
    lines.push_back(line);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string_view embedded_text(std::string_view name, std::span<const EmbeddedFile> others) {
  for (const std::span<const EmbeddedFile> files : {report_files(), others}) {
    for (const EmbeddedFile& file : files) {
      if (file.name == name) return file.text;
    }
  }
  fail("there is no template named {}", name);
}

class Templates::Writer {
 public:
  explicit Writer(std::span<const EmbeddedFile> others) : others_(others) {
    page_.imbue(std::locale::classic());
    page_.exceptions(std::ios::badbit);
    inja_.set_search_included_templates_in_files(false);
    inja_.add_void_callback("render", 2, [this](inja::Arguments& given) { write(name_in(given), *given[1]); });
    inja_.add_void_callback("render_each", 2, [this](inja::Arguments& given) {
      for (const View& view : *given[1]) write(name_in(given), view);
    });
    inja_.add_void_callback("embed", 1, [this](inja::Arguments& given) { page_ << text_of(name_in(given)); });
  }
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  std::string page_of(const std::string& name, const View& view) {
    page_.str({});
    write(name, view);
    return std::move(page_).str();
  }

 private:
  void write(const std::string& name, const View& view) {
    if (!view.is_null()) inja_.render_to(page_, parsed(name), view);
  }

  [[nodiscard]] std::string_view text_of(std::string_view name) const { return embedded_text(name, others_); }

  static const std::string& name_in(const inja::Arguments& given) { return given[0]->get_ref<const std::string&>(); }

  const inja::Template& parsed(const std::string& name) {
    if (!templates_.contains(name)) templates_.emplace(name, inja_.parse(without_layout(text_of(name))));
    return templates_.at(name);
  }

  std::span<const EmbeddedFile> others_;
  inja::Environment inja_;
  std::map<std::string, inja::Template> templates_;
  std::ostringstream page_;
};

Templates::Templates(std::span<const EmbeddedFile> others) : writer_(std::make_unique<Writer>(others)) {}
Templates::~Templates() = default;

std::string Templates::render(const std::string& name, View view) {
  escape_strings(view);
  return guarded("cannot render " + name, [&] { return writer_->page_of(name, view); });
}

}  // namespace sluice
