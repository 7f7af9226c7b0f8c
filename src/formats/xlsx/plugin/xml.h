// XML as a stream of tags, through Expat.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct XML_ParserStruct;

namespace sluice {

/// An XML start tag. Names come without their namespace prefix.
struct XmlTag {
  std::string_view name;
  const char** attributes;

  /// Empty if there is none.
  [[nodiscard]] std::string_view attribute(std::string_view wanted) const;
};

struct XmlHandlers {
  std::function<void(const XmlTag&)> open;
  /// With the element's name, and the text since the last tag.
  std::function<void(std::string_view name, std::string_view text)> close;
};

class XmlParser {
 public:
  /// The handlers must outlive it. They see nothing of `extLst`, where other namespaces reuse the usual names.
  explicit XmlParser(const XmlHandlers& handlers);
  XmlParser(const XmlParser&) = delete;

  /// Parses the next bytes of the document, or with none ends it. False if it is not well formed. Lets out what a
  /// handler throws.
  bool feed(std::string_view bytes);
  /// After feed() has returned false.
  [[nodiscard]] std::string_view problem() const;
  /// Whether a text is too long, or elements are nested too deeply.
  [[nodiscard]] bool is_past_limits() const;

 private:
  template <typename Work>
  static void call_back(void* self, Work work);
  void open(std::string_view name, const char** attributes);
  void close(std::string_view name);

  const XmlHandlers& handlers_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> expat_;
  /// Since the last tag.
  std::string text_;
  int depth_ = 0;
  int open_extension_lists_ = 0;
  std::exception_ptr failure_;
};

/// XML Schema spells a boolean as 1, 0, `true` or `false`.
std::optional<bool> xml_boolean(std::string_view text);

/// A whole number in an attribute or an element, or `otherwise`.
size_t xml_number(std::string_view text, size_t otherwise);

}  // namespace sluice
