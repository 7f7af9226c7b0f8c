// Block Kit, for an incoming webhook. Every text is `plain_text`, in which Slack reads no markup.
#include "base/json_writer.h"
#include "base/text.h"
#include "notify/payloads.h"
#include "notify/prose.h"
#include "report/escape.h"

namespace sluice {
namespace {

// Slack's limits. Those on texts are in characters, so as many bytes always fit.
constexpr size_t kLongestHeader = 150;
constexpr size_t kLongestText = 3000;
constexpr size_t kMostBlocks = 50;
static_assert(kMostItems + 4 <= kMostBlocks);

/// Slack decodes those three entities, and no others.
std::string escaped(std::string_view text) { return inert(with_entities(std::string(text))); }

void write_block(JsonWriter& json, std::string_view type, std::string_view text, size_t longest) {
  json.begin_object().key("type").string(type);
  json.key("text").begin_object().key("type").string("plain_text");
  json.key("text").string(clipped(escaped(text), longest));
  json.key("emoji").boolean(false);
  json.end_object().end_object();
}

void write_section(JsonWriter& json, const std::vector<std::string>& lines) {
  write_block(json, "section", join(lines, "\n"), kLongestText);
}

}  // namespace

std::string slack_payload(const Message& message) {
  Prose prose = prose_of(message);
  JsonWriter json;
  json.begin_object();
  // What a notification shows.
  json.key("text").string(escaped(prose.subject));
  json.key("mrkdwn").boolean(false).key("unfurl_links").boolean(false).key("unfurl_media").boolean(false);
  json.key("blocks").begin_array();
  write_block(json, "header", prose.title, kLongestHeader);
  write_section(json, prose.opening);
  json.begin_object().key("type").string("divider").end_object();
  for (Prose::Paragraph& paragraph : prose.paragraphs) {
    paragraph.lines.insert(paragraph.lines.begin(), paragraph.heading);
    write_section(json, paragraph.lines);
  }
  write_section(json, prose.closing);
  return json.end_array().end_object().take();
}

}  // namespace sluice
