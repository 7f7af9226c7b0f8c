// An Adaptive Card, for a Workflows webhook. Every text is a TextRun, since a TextBlock would be read as Markdown.
#include "base/json_writer.h"
#include "notify/payloads.h"
#include "notify/prose.h"

namespace sluice {
namespace {

struct Style {
  /// Whether a rule is drawn above it.
  bool starts_part = false;
  bool is_bold = false;
  /// Only the title has one.
  std::string_view title_colour;
};

void write_line(JsonWriter& json, std::string_view text, const Style& style = {}) {
  json.begin_object().key("type").string("RichTextBlock");
  if (style.starts_part) {
    json.key("separator").boolean(true);
  } else {
    json.key("spacing").string("None");
  }
  json.key("inlines").begin_array().begin_object().key("type").string("TextRun").key("text").string(inert(text));
  if (style.is_bold) json.key("weight").string("Bolder");
  if (!style.title_colour.empty()) json.key("size").string("Large").key("color").string(style.title_colour);
  json.end_object().end_array().end_object();
}

void write_body(JsonWriter& json, const Message& message) {
  const Prose prose = prose_of(message);
  write_line(json, prose.title, {.is_bold = true, .title_colour = message.gate_is_open ? "Good" : "Attention"});
  for (const std::string& line : prose.opening) write_line(json, line);
  for (const Prose::Paragraph& paragraph : prose.paragraphs) {
    write_line(json, paragraph.heading, {.starts_part = true, .is_bold = true});
    for (const std::string& line : paragraph.lines) write_line(json, line);
  }
  for (const std::string& line : prose.closing) write_line(json, line, {.starts_part = &line == prose.closing.data()});
}

}  // namespace

std::string teams_payload(const Message& message) {
  JsonWriter json;
  json.begin_object().key("type").string("message");
  json.key("attachments").begin_array().begin_object();
  json.key("contentType").string("application/vnd.microsoft.card.adaptive");
  // The workflow's trigger refuses an attachment without this key.
  json.key("contentUrl").null();
  json.key("content").begin_object();
  json.key("$schema").string("http://adaptivecards.io/schemas/adaptive-card.json");
  json.key("type").string("AdaptiveCard").key("version").string("1.2");
  json.key("msteams").begin_object().key("width").string("Full").end_object();
  json.key("body").begin_array();
  write_body(json, message);
  json.end_array().end_object();
  return json.end_object().end_array().end_object().take();
}

}  // namespace sluice
