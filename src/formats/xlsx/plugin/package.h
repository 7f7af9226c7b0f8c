// An XLSX file is a zip archive of XML parts.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "store/file.h"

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

class Package {
 public:
  /// Throws Error if it is no zip archive.
  explicit Package(const File& file);
  ~Package();

  /// Streams a part through the handlers. False if there is no such part.
  bool read(const std::string& part, const XmlHandlers& handlers);

  [[noreturn]] void fail_damaged(std::string_view problem) const;

 private:
  struct Archive;
  const File& file_;
  std::unique_ptr<Archive> archive_;
};

}  // namespace sluice
