// Records are split as UTF-8, so a file in another encoding has to be encoded again, to the bytes that it had.
#pragma once

#include <string>
#include <string_view>

#include "base/resources.h"
#include "store/file.h"

namespace sluice {

/// How to write text as one file has it.
struct ExactEncoding {
  /// Judges by the file's start. `stated` is the table's `encoding`, which may leave the byte order to the file.
  static ExactEncoding of(const File& file, const std::string& stated, const Resources& resources);

  /// Empty for UTF-8.
  std::string name;
  /// In UTF-8: the byte order mark, if reading drops it.
  std::string_view mark;
};

/// Whether all of the file comes back byte for byte. Some encodings have two ways to write one character.
bool survives_encoding(const File& file, const std::string& stated, const Resources& resources);

}  // namespace sluice
