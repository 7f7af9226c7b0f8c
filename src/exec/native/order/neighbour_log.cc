#include "exec/native/order/neighbour_log.h"

#include <algorithm>

#include "base/fail.h"

namespace sluice {
namespace {

constexpr size_t kPairsInBlock = 16 << 10;
constexpr size_t kBlockBytes = kPairsInBlock * sizeof(NeighbourLog::Pair);

std::optional<RowId> neighbour_in(const std::vector<NeighbourLog::Pair>& pairs, RowId row) {
  const auto found = std::ranges::find(pairs, row, &NeighbourLog::Pair::row);
  return found != pairs.end() ? std::optional(found->neighbour) : std::nullopt;
}

}  // namespace

void NeighbourLog::add(const Pair& pair) {
  latest_.push_back(pair);
  if (latest_.size() < kPairsInBlock) return;
  if (!file_) file_.emplace(Descriptor::temporary());
  file_->write({reinterpret_cast<const char*>(latest_.data()), kBlockBytes});
  ++blocks_in_file_;
  latest_.clear();
}

std::optional<RowId> NeighbourLog::neighbour_of(RowId row) const {
  std::optional<RowId> found = neighbour_in(latest_, row);
  if (!file_) return found;
  std::vector<Pair> block(kPairsInBlock);
  for (uint64_t i = 0; i < blocks_in_file_ && !found; ++i) {
    if (file_->read_at(i * kBlockBytes, reinterpret_cast<char*>(block.data()), kBlockBytes) != kBlockBytes)
      fail("a temporary file was cut short");
    found = neighbour_in(block, row);
  }
  return found;
}

}  // namespace sluice
