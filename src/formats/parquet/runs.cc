#include "formats/parquet/runs.h"

#include <algorithm>

#include "base/bits.h"
#include "formats/parquet/bytes.h"
#include "formats/parquet/unpack.h"

namespace sluice {
namespace {

uint32_t packed_at(const char* packed, unsigned width, uint64_t index) {
  const uint64_t bit = index * width;
  return load<uint64_t>(packed + bit / 8) >> bit % 8 & ((uint64_t{1} << width) - 1);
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

Runs::Runs(std::string_view bytes, unsigned width) : rest_(bytes), width_(width) {
  if (width > 32) fail_damaged("a page's bit width is out of range");
}

Runs Runs::of_bits(std::string_view bytes) {
  Runs runs({}, 1);
  runs.packed_ = bytes.data();
  runs.left_ = bytes.size() * 8;
  return runs;
}

void Runs::start_run() {
  while (left_ == 0) {
    const uint64_t header = take_varint(rest_);
    if (header < 2 || header > UINT32_MAX) fail_damaged("a run's length is out of range");
    left_ = header / 2;
    state_ = 0;
    packed_ = nullptr;
    if (header % 2 == 0) {
      const std::string_view number = take(rest_, (width_ + 7) / 8);
      number.copy(reinterpret_cast<char*>(&state_), number.size());
    } else if (width_ == 0) {
      left_ *= 8;
    } else {
      // Some writers leave out the padding of the last group.
      if ((left_ - 1) * width_ >= rest_.size()) throw CutShort();
      const std::string_view bits = take(rest_, std::min(left_ * width_, rest_.size()));
      packed_ = bits.data();
      left_ = bits.size() * 8 / width_;
    }
  }
}

bool Runs::skip_if_all(uint32_t number, size_t count) {
  start_run();
  if (packed_ != nullptr || state_ != number || left_ < count) return false;
  left_ -= count;
  return true;
}

template <typename T>
void Runs::read(T* out, size_t count) {
  while (count > 0) {
    start_run();
    const size_t run = std::min(left_, count);
    if (packed_ == nullptr) {
      std::fill_n(out, run, static_cast<T>(state_));
    } else {
      size_t done = 0;
      for (; done < run && (state_ + done) % 8 != 0; ++done) out[done] = packed_at(packed_, width_, state_ + done);
      if (run - done >= 8)
        done += unpack_groups(packed_ + (state_ + done) / 8 * width_, width_, run - done, out + done);
      for (; done < run; ++done) out[done] = packed_at(packed_, width_, state_ + done);
      state_ += run;
    }
    left_ -= run;
    count -= run;
    out += run;
  }
}

template void Runs::read(uint8_t*, size_t);
template void Runs::read(uint32_t*, size_t);

}  // namespace sluice
