#pragma once

#include <cstdint>
#include <string_view>

namespace sluice {

/// Parquet's encoding of levels, dictionary indices and booleans: runs that repeat one number, between runs of numbers
/// packed into `width` bits each. The bytes must be followed by kPageSlack more.
class Runs {
 public:
  Runs() = default;
  Runs(std::string_view bytes, unsigned width);
  /// Bits with no header, as one packed run.
  static Runs of_bits(std::string_view bytes);

  /// Steps over the next `count` numbers, if one run says that they are all `number`.
  bool skip_if_all(uint32_t number, size_t count);
  /// For uint32_t, or for uint8_t if the width is at most 8.
  template <typename T>
  void read(T* out, size_t count);

 private:
  /// Moves on to a run that is not used up.
  void start_run();

  std::string_view rest_;
  unsigned width_ = 0;
  uint64_t left_ = 0;
  /// Null in a repeating run.
  const char* packed_ = nullptr;
  /// The number that repeats, or how many of the packed ones have been read.
  uint64_t state_ = 0;
};

}  // namespace sluice
