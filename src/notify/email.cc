// A plain-text mail, in short lines of ASCII.
#include <fmt/chrono.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "notify/payloads.h"
#include "notify/prose.h"

namespace sluice {
namespace {

/// RFC 2045 and RFC 2047 allow 76 characters in a line.
constexpr size_t kLongestLine = 76;

bool is_visible_ascii(char c) { return c > ' ' && c <= '~'; }

std::string hex_escape(char c) { return format("={:02X}", static_cast<unsigned char>(c)); }

/// One line as quoted-printable, with its ending.
std::string encoded_line(std::string_view line) {
  std::string out;
  size_t width = 0;
  for (const char& c : line) {
    const bool is_inner_space = c == ' ' && &c != &line.back();
    const bool stays = (is_visible_ascii(c) && c != '=') || is_inner_space;
    const std::string piece = stays ? std::string(1, c) : hex_escape(c);
    if (width + piece.size() >= kLongestLine) {
      out += "=\r\n";
      width = 0;
    }
    out += piece;
    width += piece.size();
  }
  return out + "\r\n";
}

/// One character in RFC 2047's Q encoding.
std::string encoded_character(std::string_view character) {
  if (character == " ") return "_";
  std::string out;
  for (const char c : character) {
    const bool stays = is_visible_ascii(c) && c != '=' && c != '?' && c != '_';
    out += stays ? std::string(1, c) : hex_escape(c);
  }
  return out;
}

/// Text that only looks encoded is encoded too, so that a reader does not decode it.
std::string encoded_subject(std::string_view subject) {
  const bool is_ascii = std::ranges::all_of(subject, [](char c) { return c == ' ' || is_visible_ascii(c); });
  if (is_ascii && subject.find("=?") == std::string_view::npos) return std::string(subject);
  constexpr size_t kLongestWord = kLongestLine - std::string_view("Subject: =?utf-8?Q?").size() - 2;
  std::vector<std::string> words(1);
  while (!subject.empty()) {
    const std::string_view character = first_code_points(subject, 1);
    const std::string piece = encoded_character(character);
    if (words.back().size() + piece.size() > kLongestWord) words.emplace_back();
    words.back() += piece;
    subject.remove_prefix(character.size());
  }
  return format("=?utf-8?Q?{}?=", join(words, "?=\r\n =?utf-8?Q?"));
}

std::string body_of(const Prose& prose) {
  std::string body = encoded_line(prose.title);
  for (const std::string& line : prose.opening) body += encoded_line(line);
  for (const Prose::Paragraph& paragraph : prose.paragraphs) {
    body += "\r\n" + encoded_line(paragraph.heading);
    for (const std::string& line : paragraph.lines) body += encoded_line("  " + line);
  }
  body += "\r\n";
  for (const std::string& line : prose.closing) body += encoded_line(line);
  return body;
}

}  // namespace

std::string email_payload(const Message& message, const Channel& channel, std::time_t now) {
  const Prose prose = prose_of(message);
  const std::vector<std::string> headers = {format("Date: {:%a, %d %b %Y %H:%M:%S} +0000", fmt::gmtime(now)),
                                            format("From: Sluice <{}>", channel.from),
                                            "To: " + join(channel.to, ",\r\n "),
                                            "Subject: " + encoded_subject("[Sluice] " + prose.subject),
                                            format("Message-ID: <{}@{}>", message.id, split(channel.from, '@').back()),
                                            "Auto-Submitted: auto-generated",
                                            "MIME-Version: 1.0",
                                            "Content-Type: text/plain; charset=utf-8",
                                            "Content-Transfer-Encoding: quoted-printable"};
  return format("{}\r\n\r\n{}", join(headers, "\r\n"), body_of(prose));
}

}  // namespace sluice
