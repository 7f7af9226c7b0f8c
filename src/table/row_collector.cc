#include "table/row_collector.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace sluice {
namespace {

constexpr size_t kWordBits = 64;

/// A bit for each of 64 bytes, set where the byte is `mark`. All the bytes are below 128.
uint64_t bits_of_word(const uint8_t* marks, uint8_t mark) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  // A product with this has the lowest bit of each byte in its top byte.
  constexpr uint64_t kGather = 0x0102040810204080;
  uint64_t bits = 0;
  for (size_t at = 0; at < kWordBits; at += 8) {
    uint64_t eight = 0;
    std::memcpy(&eight, marks + at, 8);
    const uint64_t differences = eight ^ (mark * kOnes);
    // Adding 127 sets the top bit of each byte that is not 0.
    const uint64_t matches = (~(differences + 127 * kOnes) >> 7) & kOnes;
    bits |= ((matches * kGather) >> 56) << at;
  }
  return bits;
}

/// The same for up to 64.
uint64_t bits_of(const uint8_t* marks, size_t count, uint8_t mark) {
  if (count == kWordBits) return bits_of_word(marks, mark);
  uint64_t bits = 0;
  for (size_t at = 0; at < count; ++at) {
    if (marks[at] == mark) bits |= uint64_t{1} << at;
  }
  return bits;
}

}  // namespace

void FirstRows::insert(RowId row) {
  heap_.push_back(row);
  std::ranges::push_heap(heap_);
  if (heap_.size() > limit_) {
    std::ranges::pop_heap(heap_);
    heap_.pop_back();
  }
  if (heap_.size() == limit_) bound_ = heap_.front();
}

void FirstRows::add_marked(RowId from, size_t count, const uint8_t* marks, uint8_t mark) {
  for (size_t i = 0; i < count && wants(from + i); ++i) {
    if (marks[i] == mark) insert(from + i);
  }
}

void FirstRows::add_to(RowSet& set) const {
  for (const RowId row : heap_) set.add(row);
}

void AllRows::add_marked(RowId from, size_t count, const uint8_t* marks, uint8_t mark) {
  // A scan does not come back to a page, so few need to wait. Single rows come from all over the table.
  constexpr size_t kMostPagesWaiting = 128;
  if (pages_.size() >= kMostPagesWaiting) {
    add_pages_to(packed_);
    pages_.clear();
  }
  for (size_t done = 0; done < count;) {
    const RowId row = from + done;
    const size_t shift = row % kWordBits;
    const size_t size = std::min(count - done, kWordBits - shift);
    const uint64_t bits = bits_of(marks + done, size, mark);
    if (bits != 0) word_of(row) |= bits << shift;
    done += size;
  }
}

void AllRows::add_to(RowSet& set) const {
  set.merge(packed_);
  add_pages_to(set);
}

void AllRows::add_pages_to(RowSet& set) const {
  constexpr uint64_t kPagesInBlock = RowSet::kBlockRows / kPageRows;
  std::set<uint64_t> blocks;
  for (const auto& [number, page] : pages_) blocks.insert(number / kPagesInBlock);
  for (const uint64_t block : blocks) {
    RowSet::BlockBits bits{};
    for (uint64_t i = 0; i < kPagesInBlock; ++i) {
      const auto page = pages_.find(block * kPagesInBlock + i);
      if (page != pages_.end()) std::ranges::copy(page->second, &bits[i * page->second.size()]);
    }
    set.add_block(block * RowSet::kBlockRows, bits);
  }
}

RowCollector::RowCollector(size_t limit) : rows_(FirstRows(limit)) {
  if (limit == kAll) rows_ = AllRows();
}

void RowCollector::add_marked(RowId from, size_t count, const uint8_t* marks, uint8_t mark) {
  std::visit([&](auto& rows) { rows.add_marked(from, count, marks, mark); }, rows_);
}

void RowCollector::add_to(RowSet& set) const {
  std::visit([&](const auto& rows) { rows.add_to(set); }, rows_);
}

}  // namespace sluice
