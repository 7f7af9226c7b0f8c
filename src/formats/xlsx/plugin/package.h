// An XLSX file is a zip archive of XML parts.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "formats/xlsx/plugin/xml.h"
#include "store/file.h"

namespace sluice {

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

  void require_sound_directory() const;
  /// Opens the entry that was just located, and gives the size that it declares.
  [[nodiscard]] int64_t open_entry(const std::string& part) const;

  const File& file_;
  std::unique_ptr<Archive> archive_;
};

}  // namespace sluice
