// A block is its size and then elements, each a tag byte that announces either literal bytes or a copy of earlier
// output.
#include "formats/parquet/snappy.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace sluice {
namespace {

enum Kind : uint8_t { kLiteral, kNearCopy, kCopy, kFarCopy };

struct Element {
  uint8_t size;
  /// The bytes after the tag that hold a copy's distance, or a long literal's size.
  uint8_t extra;
  /// The part of a near copy's distance that is in the tag.
  uint16_t distance;
};

constexpr auto kElements = [] {
  std::array<Element, 256> elements{};
  for (unsigned tag = 0; tag < 256; ++tag) {
    const auto size = static_cast<uint8_t>((tag >> 2) + 1);
    const std::array<Element, 4> by_kind = {
        {{size, static_cast<uint8_t>(size > 60 ? size - 60 : 0), 0},
         {static_cast<uint8_t>((tag >> 2 & 7) + 4), 1, static_cast<uint16_t>(tag >> 5 << 8)},
         {size, 2, 0},
         {size, 4, 0}}};
    elements[tag] = by_kind[tag & 3];
  }
  return elements;
}();

size_t take_size(std::string_view& block) {
  size_t size = 0;
  for (int shift = 0; shift < 35 && !block.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(block[0]);
    block.remove_prefix(1);
    size |= size_t{byte & 127U} << shift;
    if (byte < 128) return size;
  }
  return SIZE_MAX;
}

void move_16(char* to, const char* from) { std::memmove(to, from, 16); }

/// Any element, with every bound checked.
bool careful_element(const char*& in, const char* in_end, const char* start, char*& out, const char* out_end) {
  if (in == in_end) return false;
  const auto tag = static_cast<uint8_t>(*in++);
  const Element element = kElements[tag];
  if (element.extra > in_end - in) return false;
  size_t extra = 0;
  for (size_t i = 0; i < element.extra; ++i) extra |= size_t{static_cast<uint8_t>(*in++)} << (8 * i);
  const bool literal = (tag & 3) == kLiteral;
  const size_t size = literal && element.extra > 0 ? extra + 1 : element.size;
  const size_t distance = element.distance + extra;
  if (size > static_cast<size_t>(out_end - out)) return false;
  if (literal ? size > static_cast<size_t>(in_end - in) : distance - 1 >= static_cast<size_t>(out - start))
    return false;
  if (literal) {
    std::memcpy(out, in, size);
    in += size;
  } else {
    // A copy may overlap its own output. The part that is already right doubles each time.
    for (size_t done = 0; done < size; done += done + distance) {
      for (size_t at = 0; at < std::min(done + distance, size - done); at += 16)
        move_16(out + done + at, out - distance + at);
    }
  }
  out += size;
  return true;
}

}  // namespace

std::optional<size_t> snappy_size(std::string_view block) {
  // Three bytes make at most 64.
  const size_t size = take_size(block);
  return size / 22 <= block.size() ? std::optional(size) : std::nullopt;
}

bool snappy_decompress(std::string_view block, size_t wanted, char* out) {
  const size_t size = take_size(block);
  const char* in = block.data();
  const char* const in_end = in + block.size();
  const char* const start = out;
  const char* const out_end = start + size;
  const char* const goal = start + std::min(wanted, size);
  constexpr ptrdiff_t kMargin = 66;
  while (out < goal) {
    // Whether a short element is a literal or a copy cannot be predicted, so this loop does not branch on it.
    while (in_end - in > kMargin && goal - out > kMargin) {
      const size_t tag = static_cast<uint8_t>(in[0]);
      const size_t kind = tag & 3;
      const size_t length = kElements[tag].size;
      uint16_t extra = 0;
      std::memcpy(&extra, in + 1, 2);
      const size_t distance =
          kElements[tag].distance + (extra & static_cast<uint16_t>(0xFFFF00FF0000ULL >> (kind * 16)));
      const size_t literal = size_t{0} - static_cast<size_t>(kind == kLiteral);
      // A far copy gets the distance 0 here, and so fails the test, as does one that overlaps or starts too early.
      const size_t misfit =
          (static_cast<size_t>(distance < length) | static_cast<size_t>(distance > static_cast<size_t>(out - start))) &
          ~literal;
      if ((misfit | static_cast<size_t>(length > 60)) != 0) [[unlikely]]
        break;
      const char* from = out - distance + ((in + 1 - out) & static_cast<ptrdiff_t>(literal));
      move_16(out, from);
      if (length > 16) [[unlikely]] {
        for (size_t at = 16; at < 64; at += 16) move_16(out + at, from + at);
      }
      out += length;
      in += 1 + kind + (((tag >> 2) + 1) & literal);
    }
    if (!careful_element(in, in_end, start, out, out_end)) return false;
  }
  return goal < out_end || in == in_end;
}

}  // namespace sluice
