#pragma once

#include <cstring>
#include <string_view>

namespace sluice {

/// memcpy that returns the end. Texts of a key's usual size take two overlapping moves instead of a call.
[[gnu::always_inline]] inline char* copy_short(char* out, std::string_view text) {
  const size_t size = text.size();
  const auto both_ends = [&]<size_t Width>() {
    std::memcpy(out, text.data(), Width);
    std::memcpy(out + size - Width, text.data() + size - Width, Width);
  };
  if (size - 8 <= 8) {
    both_ends.operator()<8>();
  } else if (size - 16 <= 16) {
    both_ends.operator()<16>();
  } else if (size - 32 <= 32) {
    both_ends.operator()<32>();
  } else if (size - 4 <= 4) {
    both_ends.operator()<4>();
  } else if (size > 0) {
    std::memcpy(out, text.data(), size);
  }
  return out + size;
}

/// The same for comparing.
inline bool equal_short(std::string_view a, std::string_view b) {
  const size_t size = a.size();
  if (size != b.size() || size - 8 > 8) return a == b;
  return std::memcmp(a.data(), b.data(), 8) == 0 && std::memcmp(a.data() + size - 8, b.data() + size - 8, 8) == 0;
}

}  // namespace sluice
