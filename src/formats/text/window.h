#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "store/file.h"

namespace sluice {

/// A stretch of a file's text in memory, followed by kPadding zeros so that SIMD code may read past its end.
class Window {
 public:
  static constexpr size_t kPadding = 128;

  explicit Window(Bytes& bytes) : bytes_(bytes) {}

  void load(uint64_t offset, size_t size);
  /// Doubles it.
  void grow();
  /// From `offset` on. If the file's last line has no line end, this has one.
  [[nodiscard]] std::string_view from(uint64_t offset) const;
  /// The offset of the end of the file, if the window reaches it.
  [[nodiscard]] std::optional<uint64_t> end() const { return end_; }

 private:
  void read(size_t size);

  Bytes& bytes_;
  Buffer<char> buffer_;
  /// Unused bytes before the text.
  size_t lead_ = 0;
  uint64_t offset_ = 0;
  size_t size_ = 0;
  std::optional<uint64_t> end_;
};

}  // namespace sluice
