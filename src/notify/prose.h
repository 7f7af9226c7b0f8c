// A message in words, for the channels that people read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "notify/message.h"

namespace sluice {

/// Each text is one printable line.
struct Prose {
  struct Paragraph {
    std::string heading;
    std::vector<std::string> lines;
  };

  /// `Gate closed: orders (prod)`.
  std::string title;
  /// The title with what changed, for a subject or a notification.
  std::string subject;
  /// Which scan it was, and how it went.
  std::vector<std::string> opening;
  std::vector<Paragraph> paragraphs;
  /// What is left out, and how to see it.
  std::vector<std::string> closing;
};

Prose prose_of(const Message& message);

/// With a zero-width space inside whatever a chat program might take for a mention, a tag, a link or a function.
std::string inert(std::string_view text);

}  // namespace sluice
