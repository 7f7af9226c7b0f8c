#include "formats/text/block_chain.h"

#include <algorithm>

#include "base/assert.h"

namespace sluice {

std::optional<uint64_t> BlockChain::claim() {
  if ((turn_.load(std::memory_order_relaxed) & kEnded) != 0) return std::nullopt;
  return claimed_.fetch_add(1);
}

std::optional<TextPosition> BlockChain::await(uint64_t block) {
  // The block before is usually microseconds from done, far less than a sleep and a wake-up would take.
  constexpr int kSpins = 20'000;
  for (int spins = 0;; ++spins) {
    const uint32_t turn = turn_.load(std::memory_order_acquire);
    if ((turn & kEnded) != 0) return std::nullopt;
    if (turn == block % kEnded) return position_;
    if (spins >= kSpins) turn_.wait(turn, std::memory_order_acquire);
  }
}

void BlockChain::pass(TextPosition next) {
  if (next.row > position_.row) marks_.push_back(position_);
  position_ = next;
  uint32_t turn = turn_.load();
  // Another thread may end the chain meanwhile.
  while ((turn & kEnded) == 0) {
    if (turn_.compare_exchange_weak(turn, (turn + 1) % kEnded)) break;
  }
  turn_.notify_all();
}

void BlockChain::end(TextPosition last) {
  if (last.row > position_.row) marks_.push_back(position_);
  end();
}

void BlockChain::end() {
  turn_ |= kEnded;
  turn_.notify_all();
}

TextPosition mark_before(const std::vector<TextPosition>& marks, uint64_t row) {
  SLUICE_ASSERT(!marks.empty() && marks.front().row <= row);
  return *(std::ranges::upper_bound(marks, row, {}, &TextPosition::row) - 1);
}

}  // namespace sluice
