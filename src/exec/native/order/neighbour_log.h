#pragma once

#include <optional>
#include <vector>

#include "base/os/descriptor.h"
#include "table/row_id.h"

namespace sluice {

/// Any number of rows with their neighbours, in little memory. It is quick to add to, and slow to look in.
class NeighbourLog {
 public:
  struct Pair {
    RowId row;
    RowId neighbour;
  };

  void add(const Pair& pair);
  [[nodiscard]] std::optional<RowId> neighbour_of(RowId row) const;

 private:
  std::vector<Pair> latest_;
  /// It has the others.
  std::optional<Descriptor> file_;
  uint64_t blocks_in_file_ = 0;
};

}  // namespace sluice
