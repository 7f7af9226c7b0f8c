#include "cli/formats.h"

#include <unistd.h>

#include "base/fail.h"
#include "base/text.h"
#include "cli/console.h"
#include "report/renderers.h"
#include "suite/choices.h"
#include "yaml/node.h"

namespace sluice {
namespace {

constexpr WordsFor<Format, 5> kFormats = {{{"text", Format::Text},
                                           {"json", Format::Json},
                                           {"junit", Format::Junit},
                                           {"markdown", Format::Markdown},
                                           {"html", Format::Html}}};

}  // namespace

Format report_format_named(const std::string& name) {
  Node node = Node::scalar(name);
  node.key = "--format";
  return value_chosen_by(node, kFormats);
}

Format listing_format_named(const std::string& name) {
  if (name != "text" && name != "json") fail("--format must be text or json, not {}", quote(name));
  return report_format_named(name);
}

std::string report_to_print(const Result& result, Format format, bool is_unfolded) {
  const Terminal terminal = terminal_of(STDOUT_FILENO);
  if (is_unfolded && format == Format::Text) return render_unfolded_text(result, terminal);
  return render(result, format, terminal);
}

}  // namespace sluice
