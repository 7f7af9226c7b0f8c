#include "table/row_set.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

namespace sluice {

void RowSet::insert(RowId row) {
  if (limit_ == kAll) {
    pages_[row / kPageRows][row % kPageRows / 64] |= uint64_t{1} << (row % 64);
    return;
  }
  heap_.push_back(row);
  std::ranges::push_heap(heap_);
  if (heap_.size() > limit_) {
    std::ranges::pop_heap(heap_);
    heap_.pop_back();
  }
  if (heap_.size() == limit_) bound_ = heap_.front();
}

void RowSet::add_marked(RowId from, size_t count, const uint8_t* marks, uint8_t mark) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  for (size_t i = 0; i < count && wants(from + i);) {
    const RowId row = from + i;
    if (limit_ != kAll || row % 64 != 0 || count - i < 64) {
      if (marks[i++] == mark) insert(row);
      continue;
    }
    uint64_t bits = 0;
    for (int shift = 0; shift < 64; shift += 8, i += 8) {
      uint64_t eight = 0;
      std::memcpy(&eight, marks + i, 8);
      // Each byte becomes 1 if it is the mark, and the product gathers those bits in its top byte.
      eight = ~((eight ^ mark * kOnes) + 127 * kOnes) >> 7 & kOnes;
      bits |= (eight * 0x0102040810204080ULL) >> 56 << shift;
    }
    if (bits != 0) pages_[row / kPageRows][row % kPageRows / 64] |= bits;
  }
}

void RowSet::merge(const RowSet& other) {
  for (const RowId row : other.heap_) add(row);
  for (const auto& [number, page] : other.pages_) {
    Page& own = pages_[number];
    for (size_t word = 0; word < page.size(); ++word) own[word] |= page[word];
  }
}

std::vector<RowId> RowSet::first(size_t count) const {
  std::vector<RowId> rows = heap_;
  std::ranges::sort(rows);
  std::vector<uint64_t> numbers;
  numbers.reserve(pages_.size());
  for (const auto& entry : pages_) numbers.push_back(entry.first);
  std::ranges::sort(numbers);
  for (size_t i = 0; i < numbers.size() && rows.size() < count; ++i) {
    const Page& page = pages_.at(numbers[i]);
    for (size_t word = 0; word < page.size(); ++word) {
      for (uint64_t bits = page[word]; bits != 0; bits &= bits - 1)
        rows.push_back(numbers[i] * kPageRows + word * 64 + std::countr_zero(bits));
    }
  }
  rows.resize(std::min(rows.size(), count));
  return rows;
}

uint64_t RowSet::size() const {
  uint64_t total = 0;
  for (const auto& entry : pages_) {
    for (const uint64_t word : entry.second) total += std::popcount(word);
  }
  return total;
}

bool RowSet::contains(RowId row) const {
  const auto page = pages_.find(row / kPageRows);
  return page != pages_.end() && (page->second[row % kPageRows / 64] >> (row % 64) & 1) != 0;
}

bool RowSet::mark(RowId from, size_t count, uint8_t* out) const {
  std::memset(out, 0, count);
  bool any = false;
  for (uint64_t number = from / kPageRows; number * kPageRows < from + count; ++number) {
    const auto page = pages_.find(number);
    for (size_t word = 0; page != pages_.end() && word < page->second.size(); ++word) {
      for (uint64_t bits = page->second[word]; bits != 0; bits &= bits - 1) {
        const uint64_t at = number * kPageRows + word * 64 + std::countr_zero(bits) - from;
        if (at >= count) continue;
        out[at] = 1;
        any = true;
      }
    }
  }
  return any;
}

std::vector<size_t> RowSet::parts() const {
  std::set<size_t> parts;
  for (const auto& entry : pages_) parts.insert(part_of(entry.first * kPageRows));
  return {parts.begin(), parts.end()};
}

}  // namespace sluice
