#include "exec/native/order/ordered_store.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/memory.h"

namespace sluice {
namespace {

/// More rows than this are quicker to split than to sort outside the cache.
constexpr uint64_t kMostRowsToSort = 256 << 10;
constexpr uint64_t kRowsInPiece = 16 << 10;
constexpr uint64_t kLeastShare = 256 << 10;
/// A thread also holds what it reads back of a file.
constexpr uint64_t kWorthAThread = 4 << 20;

/// One that partition_of() puts there.
uint64_t hash_for(size_t partition) { return uint64_t{partition} << 56; }

/// Half of what keys have for being grouped. The pieces of a pile that is split have the other half.
uint64_t sorting_budget(const Resources& resources) { return resources.memory_limit / 10; }

PartitionsByThread new_partitions(size_t threads, uint64_t quota) {
  PartitionsByThread all;
  for (size_t i = 0; i < threads; ++i) all.push_back(std::make_unique<Partitions>(quota));
  return all;
}

}  // namespace

OrderedStore::OrderedStore(const RowOrder& order, const JobSetting& setting)
    : order_(order),
      resources_(setting.resources),
      key_quota_(setting.key_quota),
      piles_(new_partitions(setting.workers, setting.key_quota)),
      appenders_(setting.workers) {
  resources_.threads = threads_within(sorting_budget(resources_), kWorthAThread, resources_.threads);
  share_ = std::max(sorting_budget(resources_) / resources_.threads, kLeastShare);
  for (unsigned i = 0; i < resources_.threads; ++i) sorters_.emplace_back(order);
}

void OrderedStore::choose_splitters(const Batch& batch, std::span<const uint32_t> positions) {
  if (order_.has_groups || positions.size() < 2) return;
  std::vector<PlacedRow> sample;
  for (const uint32_t i : positions) sample.push_back(batch.row_at(i));
  splitters_.emplace(std::move(sample), order_, 2 * positions.size() / Splitters::kSamplesForEach);
}

void OrderedStore::add(unsigned worker, const Batch& batch, std::span<const uint32_t> positions) {
  if (positions.empty()) return;
  std::call_once(splitters_are_chosen_, [&] { choose_splitters(batch, positions); });
  size_t room = 0;
  for (const uint32_t i : positions)
    room += RowOrder::room_for(batch.first[i]) + RowOrder::room_for(batch.last[i]) + batch.group_at(i).size();

  // All keys are written before any is copied, since reading bytes that were just written in parts stalls.
  Appender& own = appenders_[worker];
  char* out = own.bytes.room(room);
  std::string_view* keys = own.keys.room(positions.size());
  for (size_t n = 0; n < positions.size(); ++n) {
    char* const start = out;
    out = RowOrder::write(out, batch.first[positions[n]]);
    if (order_.has_two_values) out = RowOrder::write(out, batch.last[positions[n]]);
    out = copy_short(out, batch.group_at(positions[n]));
    keys[n] = {start, out};
  }
  Partitions& piles = *piles_[worker];
  for (size_t n = 0; n < positions.size(); ++n) {
    uint64_t hash = order_.has_groups ? hash_bytes(batch.groups[positions[n]]) : 0;
    if (splitters_) hash = hash_for(splitters_->piece_of(batch.row_at(positions[n])));
    own.bytes_added += piles.append(hash, batch.first_row + positions[n], keys[n]).size();
  }
  piles.spill_if_full();
}

bool OrderedStore::can_sort(const Pile& pile) const {
  return pile.entries() < 2 || (pile.entries() <= kMostRowsToSort && PileSorter::memory_for(pile) <= share_);
}

PartitionsByThread OrderedStore::split(const Pile& pile, uint64_t memory) const {
  const uint64_t wanted = std::max(pile.entries() / kRowsInPiece, 4 * PileSorter::memory_for(pile) / share_);
  const uint64_t samples = std::clamp<uint64_t>(wanted, 2, kPartitions) * Splitters::kSamplesForEach;
  Arena arena;
  const Splitters splitters(sample_of(pile, order_, samples, share_, arena), order_, wanted);
  const size_t threads = std::min<size_t>(resources_.threads, pile.sources->size());
  PartitionsByThread pieces = new_partitions(threads, std::max(memory / threads, kLeastShare));
  for_each_index(resources_, pile.sources->size(), [&](unsigned worker, size_t source) {
    Partitions& own = *pieces[worker];
    Buffer<char> scratch;
    (*pile.sources)[source]->each_run(pile.partition, scratch, [&](std::span<char> run, bool /*lasting*/) {
      each_entry(run, [&](Entry entry) {
        own.append(hash_for(splitters.piece_of(order_.read(entry))), entry.row(), entry.key());
      });
      own.spill_if_full();
    });
  });
  return pieces;
}

void OrderedStore::visit_in_turn(std::span<const Pile> piles, const Visit& visit) {
  if (piles.empty()) return;
  for_each_index(resources_, piles.size(), [&](unsigned /*worker*/, size_t i) { sorters_[i].sort(piles[i]); });
  for (size_t i = 0; i < piles.size(); ++i) {
    for (const std::span<const SortItem> group : sorters_[i].groups()) visit(0, group);
  }
}

void OrderedStore::visit_pieces(const PartitionsByThread& pieces, uint64_t memory, const Visit& visit) {
  std::vector<Pile> waiting;
  for (size_t partition = 0; partition < kPartitions; ++partition) {
    const Pile piece{&pieces, partition};
    if (piece.entries() == 0) continue;
    const bool is_small = can_sort(piece);
    if (is_small) waiting.push_back(piece);
    if (!is_small || waiting.size() == sorters_.size()) visit_in_turn(std::exchange(waiting, {}), visit);
    // The other half is for pieces that must be split again.
    if (!is_small) visit_pieces(split(piece, memory / 2), memory / 2, visit);
  }
  visit_in_turn(waiting, visit);
}

void OrderedStore::each_group(const Visit& visit) {
  uint64_t memory = sorting_budget(resources_);
  for (const Appender& appender : appenders_) memory += key_quota_ - std::min(key_quota_, appender.bytes_added);
  if (!order_.has_groups) {
    visit_pieces(piles_, memory, visit);
    return;
  }
  std::vector<Pile> small;
  std::vector<Pile> large;
  for (size_t partition = 0; partition < kPartitions; ++partition) {
    const Pile pile{&piles_, partition};
    if (pile.entries() > 0) (can_sort(pile) ? small : large).push_back(pile);
  }
  if (!small.empty()) {
    for_each_index(resources_, small.size(), [&](unsigned worker, size_t i) {
      sorters_[worker].sort(small[i]);
      for (const std::span<const SortItem> group : sorters_[worker].groups()) visit(worker, group);
    });
  }
  for (const Pile& pile : large) visit_pieces(split(pile, memory / 2), memory / 2, visit);
}

}  // namespace sluice
