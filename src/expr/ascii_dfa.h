#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace sluice {

/// A pattern as a table of states, which decides ASCII text without RE2's cost for each call.
class AsciiDfa {
 public:
  enum Answer : uint8_t { kNoMatch = 0, kMatch = 1, kNotAscii = 2 };

  /// Null if the pattern is too unusual or too large for a table. `whole` asks that it match the whole text.
  static std::unique_ptr<AsciiDfa> build(std::string_view pattern, bool whole);

  void run(const std::string_view* texts, size_t count, uint8_t* answers) const;

 private:
  // A state is the offset of its row, which has an entry for each byte. The first two rows lead only to themselves.
  static constexpr uint16_t kRowSize = 256;
  static constexpr uint16_t kDead = 0;
  static constexpr uint16_t kUndecided = kRowSize;
  static constexpr uint16_t kStart = 2 * kRowSize;

  std::vector<uint16_t> next_;
  std::vector<uint8_t> answers_;
};

}  // namespace sluice
