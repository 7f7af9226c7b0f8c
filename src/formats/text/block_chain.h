// Lets threads read one text file in blocks without guessing where its records start.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

namespace sluice {

/// Where a record starts.
struct TextPosition {
  uint64_t offset = 0;
  uint64_t row = 0;
  uint64_t line = 1;
};

/// Block k owns the records that start in [begin(k), begin(k + 1)). A thread claims a block, reads it and parses it
/// from a guessed start, all in parallel with others. It then awaits the position at which the block before ended,
/// parses again if the guess was wrong, and passes on where its own block ends. So every boundary is proved.
class BlockChain {
 public:
  BlockChain(TextPosition first, size_t block_bytes) : first_(first), block_bytes_(block_bytes), position_(first) {}

  /// The next block, or nothing if the chain has ended. The caller must go on to pass() or end().
  std::optional<uint64_t> claim();
  [[nodiscard]] uint64_t begin(uint64_t block) const { return first_.offset + block * block_bytes_; }

  /// The first record at or after begin(block), or nothing if the chain ended before this block.
  std::optional<TextPosition> await(uint64_t block);
  /// Gives the next block its start. Only the thread whose await() has just returned may call it.
  void pass(TextPosition next);
  /// As pass(), for the block in which the file ends.
  void end(TextPosition last);
  /// Releases every waiting thread. Any thread may call it, as when reading has failed.
  void end();

  /// After the scan: the start of each block that has records, for finding a row again.
  std::vector<TextPosition> take_marks() { return std::move(marks_); }

 private:
  static constexpr uint32_t kEnded = uint32_t{1} << 31;

  TextPosition first_;
  size_t block_bytes_;
  std::atomic<uint64_t> claimed_ = 0;
  std::atomic<uint32_t> turn_ = 0;  // The low 31 bits of the block that may go on, and kEnded.
  TextPosition position_;
  std::vector<TextPosition> marks_;
};

/// The last of `marks` that is not after `row`.
TextPosition mark_before(const std::vector<TextPosition>& marks, uint64_t row);

}  // namespace sluice
