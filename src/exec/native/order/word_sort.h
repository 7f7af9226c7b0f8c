#pragma once

#include <cstdint>
#include <span>

namespace sluice {

/// An Entry, with the word that it is being sorted by.
struct SortItem {
  uint64_t word;
  char* entry;
};

/// Equal words keep their order. `spare` has room for as many items.
void sort_by_word(std::span<SortItem> items, SortItem* spare);

}  // namespace sluice
