// Parquet's RLE/bit-packing hybrid, which holds levels, dictionary indices and booleans. It is a series of runs, each
// starting with a varint:
//
//   count << 1        an RLE run: one number, in as many whole bytes as the bit width needs, stands `count` times
//   groups << 1 | 1   a bit-packed run: groups of eight numbers, each number of the bit width, the lowest bits first
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sluice {

class RleDecoder {
 public:
  RleDecoder() = default;
  /// The bytes must be followed by kPageSlack more.
  RleDecoder(std::string_view bytes, unsigned bit_width);
  /// Bits with no header, as PLAIN holds booleans.
  static RleDecoder of_bits(std::string_view bytes);

  /// Steps over the next `count` numbers, if one RLE run says that they are all `number`.
  bool skip_if_all(uint32_t number, size_t count);
  /// For uint32_t, or for uint8_t if the bit width is at most 8.
  template <typename T>
  void read(T* out, size_t count);

 private:
  /// Moves on to a run that is not used up.
  void find_run();
  void start_rle_run(uint64_t count);
  void start_bit_packed_run(uint64_t groups);
  template <typename T>
  void read_bit_packed(T* out, size_t count);

  std::string_view rest_;
  unsigned bit_width_ = 0;
  uint64_t left_in_run_ = 0;
  /// The number of an RLE run.
  uint32_t repeated_ = 0;
  /// The bytes of a bit-packed run, or null in an RLE run.
  const char* packed_ = nullptr;
  /// How many of its numbers have been read.
  uint64_t packed_read_ = 0;
};

}  // namespace sluice
