#include "formats/parquet/rle_decoder.h"

#include <algorithm>
#include <cstring>

#include "base/bits.h"
#include "formats/parquet/bytes.h"
#include "formats/parquet/unpack.h"

namespace sluice {
namespace {

uint32_t packed_at(const char* packed, unsigned width, uint64_t index) {
  const uint64_t bit = index * width;
  const uint64_t mask = (uint64_t{1} << width) - 1;
  return (load<uint64_t>(packed + bit / 8) >> (bit % 8)) & mask;
}

/// Whole groups of eight, as far as there is a quick way. Returns how many numbers that was.
size_t unpack_groups(const char* packed, unsigned width, size_t count, uint32_t* out) {
  if (width > kWidestUnpacked) return 0;
  unpack_bits(packed, width, count / 8, out);
  return count / 8 * 8;
}

size_t unpack_groups(const char* packed, unsigned width, size_t count, uint8_t* out) {
  if (width != 1) return 0;
  for (size_t group = 0; group < count / 8; ++group) {
    const uint64_t eight = bits_to_bytes(packed[group]);
    std::memcpy(out + 8 * group, &eight, 8);
  }
  return count / 8 * 8;
}

}  // namespace

RleDecoder::RleDecoder(std::string_view bytes, unsigned bit_width) : rest_(bytes), bit_width_(bit_width) {
  if (bit_width > 32) fail_damaged("a page's bit width is out of range");
}

RleDecoder RleDecoder::of_bits(std::string_view bytes) {
  RleDecoder decoder({}, 1);
  decoder.packed_ = bytes.data();
  decoder.left_in_run_ = bytes.size() * 8;
  return decoder;
}

inline void RleDecoder::start_rle_run(uint64_t count) {
  const std::string_view number = take(rest_, (bit_width_ + 7) / 8);
  repeated_ = 0;
  number.copy(reinterpret_cast<char*>(&repeated_), number.size());
  packed_ = nullptr;
  left_in_run_ = count;
}

inline void RleDecoder::start_bit_packed_run(uint64_t groups) {
  // Numbers of no bits are all 0, and take no bytes in either kind of run.
  if (bit_width_ == 0) return start_rle_run(groups * 8);
  // A group takes `bit_width_` bytes. Some writers leave out the padding of the last one.
  if ((groups - 1) * bit_width_ >= rest_.size()) throw CutShort();
  const std::string_view bits = take(rest_, std::min(groups * bit_width_, rest_.size()));
  packed_ = bits.data();
  packed_read_ = 0;
  left_in_run_ = bits.size() * 8 / bit_width_;
}

void RleDecoder::find_run() {
  while (left_in_run_ == 0) {
    const uint64_t header = take_varint(rest_);
    const uint64_t length = header >> 1;
    if (length == 0 || header > UINT32_MAX) fail_damaged("a run's length is out of range");
    const bool is_bit_packed = (header & 1) != 0;
    if (is_bit_packed) {
      start_bit_packed_run(length);
    } else {
      start_rle_run(length);
    }
  }
}

bool RleDecoder::skip_if_all(uint32_t number, size_t count) {
  find_run();
  if (packed_ != nullptr || repeated_ != number || left_in_run_ < count) return false;
  left_in_run_ -= count;
  return true;
}

/// One by one up to the start of a group, then whole groups, and then one by one again.
template <typename T>
inline void RleDecoder::read_bit_packed(T* out, size_t count) {
  const uint64_t first = packed_read_;
  size_t done = 0;
  for (; done < count && (first + done) % 8 != 0; ++done) out[done] = packed_at(packed_, bit_width_, first + done);
  if (count - done >= 8) {
    const char* group = packed_ + (first + done) / 8 * bit_width_;
    done += unpack_groups(group, bit_width_, count - done, out + done);
  }
  for (; done < count; ++done) out[done] = packed_at(packed_, bit_width_, first + done);
  packed_read_ = first + count;
}

template <typename T>
void RleDecoder::read(T* out, size_t count) {
  while (count > 0) {
    find_run();
    const size_t run = std::min(left_in_run_, count);
    if (packed_ == nullptr) {
      const auto number = static_cast<T>(repeated_);
      std::fill_n(out, run, number);
    } else {
      read_bit_packed(out, run);
    }
    left_in_run_ -= run;
    count -= run;
    out += run;
  }
}

template void RleDecoder::read(uint8_t*, size_t);
template void RleDecoder::read(uint32_t*, size_t);

}  // namespace sluice
