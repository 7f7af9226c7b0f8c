// A Snappy block is its uncompressed size as a varint, and then elements. Each starts with a tag byte, whose two low
// bits give its type:
//
//   0   a literal. The other bits are its length less 1; or, from 60 up, they say that 1 to 4 bytes with that follow.
//       Then come its bytes.
//   1   a copy of earlier output. Three bits are its length less 4, and three bits and the next byte are its offset.
//   2   a copy. The other bits are its length less 1, and its offset follows in 2 bytes.
//   3   the same, with an offset of 4 bytes.
#include "formats/parquet/snappy.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "base/assert.h"

namespace sluice {
namespace {

enum ElementType : uint8_t { kLiteral = 0, kCopy1ByteOffset = 1, kCopy2ByteOffset = 2, kCopy4ByteOffset = 3 };

constexpr size_t kLongestShortLiteral = 60;
constexpr size_t kLongestCopy = 64;

/// What a tag byte says.
struct Tag {
  uint8_t length;
  /// The bytes after the tag that hold a copy's offset, or a long literal's length.
  uint8_t extra_bytes;
  /// The part of the offset that is in the tag itself.
  uint16_t offset;
};

constexpr Tag decode_tag(unsigned tag) {
  const auto length = static_cast<uint8_t>((tag >> 2) + 1);
  switch (static_cast<ElementType>(tag & 3)) {
    case kLiteral:
      return {length, static_cast<uint8_t>(length > kLongestShortLiteral ? length - kLongestShortLiteral : 0), 0};
    case kCopy1ByteOffset:
      return {static_cast<uint8_t>(((tag >> 2) & 7) + 4), 1, static_cast<uint16_t>((tag >> 5) << 8)};
    case kCopy2ByteOffset:
      return {length, 2, 0};
    case kCopy4ByteOffset:
      return {length, 4, 0};
  }
  unreachable();
}

constexpr auto kTags = [] {
  std::array<Tag, 256> tags{};
  for (unsigned tag = 0; tag < tags.size(); ++tag) tags[tag] = decode_tag(tag);
  return tags;
}();

/// SIZE_MAX if it is damaged.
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

/// It may overlap its own output. The part that is already right doubles each time.
inline void copy_earlier_output(char* out, size_t offset, size_t length) {
  for (size_t done = 0; done < length; done += done + offset) {
    const size_t step = std::min(done + offset, length - done);
    for (size_t at = 0; at < step; at += 16) move_16(out + done + at, out - offset + at);
  }
}

/// Decodes any one element, with every bound checked. False if it is damaged.
inline bool decode_element(const char*& in, const char* in_end, const char* start, char*& out, const char* out_end) {
  if (in == in_end) return false;
  const auto byte = static_cast<uint8_t>(*in);
  ++in;
  const Tag tag = kTags[byte];
  if (tag.extra_bytes > in_end - in) return false;
  size_t extra = 0;
  for (size_t i = 0; i < tag.extra_bytes; ++i) extra |= size_t{static_cast<uint8_t>(in[i])} << (8 * i);
  in += tag.extra_bytes;
  const auto room = static_cast<size_t>(out_end - out);
  if ((byte & 3) == kLiteral) {
    const size_t length = tag.extra_bytes > 0 ? extra + 1 : tag.length;
    if (length > room || length > static_cast<size_t>(in_end - in)) return false;
    std::memcpy(out, in, length);
    in += length;
    out += length;
    return true;
  }
  const size_t offset = tag.offset + extra;
  if (tag.length > room || offset == 0 || offset > static_cast<size_t>(out - start)) return false;
  copy_earlier_output(out, offset, tag.length);
  out += tag.length;
  return true;
}

/// Decodes short literals, and copies that do not overlap their output, until it meets another element or nears an
/// end. Whether an element is a literal or a copy cannot be predicted, so this picks with masks, and does not branch.
inline void decode_usual_elements(const char*& in, const char* in_end, const char* start, char*& out,
                                  const char* goal) {
  constexpr ptrdiff_t kMargin = kLongestCopy + 2;
  // 16 bits for each type of element: which of the two bytes after its tag are its offset.
  constexpr uint64_t kOffsetMasks = 0x0000'FFFF'00FF'0000;
  while (in_end - in > kMargin && goal - out > kMargin) {
    const size_t tag = static_cast<uint8_t>(in[0]);
    const size_t type = tag & 3;
    const size_t length = kTags[tag].length;
    uint16_t after_tag = 0;
    std::memcpy(&after_tag, in + 1, sizeof after_tag);
    const size_t offset = kTags[tag].offset + (after_tag & static_cast<uint16_t>(kOffsetMasks >> (type * 16)));
    // All ones for a literal, and 0 for a copy.
    const size_t if_literal = size_t{0} - static_cast<size_t>(type == kLiteral);
    // A copy with an offset of 4 bytes has the offset 0 here, and so seems to overlap.
    const auto overlaps = static_cast<size_t>(offset < length);
    const auto starts_too_early = static_cast<size_t>(offset > static_cast<size_t>(out - start));
    const size_t is_unusual_copy = (overlaps | starts_too_early) & ~if_literal;
    const auto is_long = static_cast<size_t>(length > kLongestShortLiteral);
    if ((is_unusual_copy | is_long) != 0) [[unlikely]]
      return;
    // `in + 1` for a literal, whose offset is 0, and `out - offset` for a copy.
    const char* from = out - offset + ((in + 1 - out) & static_cast<ptrdiff_t>(if_literal));
    move_16(out, from);
    if (length > 16) [[unlikely]] {
      for (size_t at = 16; at < kLongestCopy; at += 16) move_16(out + at, from + at);
    }
    out += length;
    // Here the type is also the number of bytes in the offset. The next tag does not wait for the table.
    const size_t literal_bytes = ((tag >> 2) + 1) & if_literal;
    in += 1 + type + literal_bytes;
  }
}

}  // namespace

std::optional<size_t> snappy_size(std::string_view block) {
  // Three bytes make at most 64.
  constexpr size_t kMostGrowth = 22;
  const size_t size = take_size(block);
  if (size / kMostGrowth > block.size()) return std::nullopt;
  return size;
}

bool snappy_decompress(std::string_view block, size_t wanted, char* out) {
  const size_t size = take_size(block);
  const char* in = block.data();
  const char* const in_end = in + block.size();
  const char* const start = out;
  const char* const out_end = start + size;
  const char* const goal = start + std::min(wanted, size);
  while (out < goal) {
    decode_usual_elements(in, in_end, start, out, goal);
    if (!decode_element(in, in_end, start, out, out_end)) return false;
  }
  const bool stopped_early = goal < out_end;
  return stopped_early || in == in_end;
}

}  // namespace sluice
