// A radix sort from the top, whose digits are cut from the range that the words span.
#include "exec/native/order/word_sort.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

namespace sluice {
namespace {

constexpr size_t kMostToInsert = 32;
constexpr int kMostDigitBits = 16;

void sort_by_insertion(std::span<SortItem> items) {
  for (size_t i = 1; i < items.size(); ++i) {
    const SortItem item = items[i];
    size_t at = i;
    for (; at > 0 && items[at - 1].word > item.word; --at) items[at] = items[at - 1];
    items[at] = item;
  }
}

}  // namespace

void sort_by_word(std::span<SortItem> items, SortItem* spare) {
  if (items.size() <= kMostToInsert) {
    sort_by_insertion(items);
    return;
  }
  if (std::ranges::is_sorted(items, {}, &SortItem::word)) return;
  uint64_t lowest = UINT64_MAX;
  uint64_t highest = 0;
  for (const SortItem& item : items) {
    lowest = std::min(lowest, item.word);
    highest = std::max(highest, item.word);
  }
  const int digit_bits = std::min(static_cast<int>(std::bit_width(items.size())), kMostDigitBits);
  const int shift = std::max(static_cast<int>(std::bit_width(highest - lowest)) - digit_bits, 0);
  const auto digit_of = [=](const SortItem& item) { return (item.word - lowest) >> shift; };

  // Each is first the size of its digit's bucket, then its start, and then its end.
  std::vector<uint32_t> bounds(((highest - lowest) >> shift) + 1);
  for (const SortItem& item : items) ++bounds[digit_of(item)];
  uint32_t start = 0;
  uint32_t largest = 0;
  for (uint32_t& bound : bounds) {
    largest = std::max(largest, bound);
    const uint32_t size = std::exchange(bound, start);
    start += size;
  }
  for (const SortItem& item : items) spare[bounds[digit_of(item)]++] = item;
  std::copy_n(spare, items.size(), items.begin());

  if (largest > kMostToInsert) {
    start = 0;
    for (const uint32_t end : bounds) {
      if (end - start > kMostToInsert) sort_by_word(items.subspan(start, end - start), spare);
      start = end;
    }
  }
  // No item is far from its place by now.
  sort_by_insertion(items);
}

}  // namespace sluice
