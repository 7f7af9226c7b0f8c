#include "exec/native/order/splitters.h"

#include <algorithm>

#include "base/hash.h"

namespace sluice {

Splitters::Splitters(std::vector<PlacedRow> sample, const RowOrder& order, size_t pieces) : order_(order) {
  std::ranges::sort(sample, [this](const PlacedRow& a, const PlacedRow& b) { return precedes(a, b); });
  pieces = std::clamp<size_t>(pieces, 2, std::min(kPartitions, sample.size()));
  for (size_t piece = 1; piece < pieces; ++piece) {
    PlacedRow& row = rows_.emplace_back(sample[piece * sample.size() / pieces]);
    for (std::string_view* text : {&row.first.rest, &row.last.rest, &row.group}) *text = arena_.keep(*text);
  }

  if (!std::ranges::all_of(rows_, [this](const PlacedRow& row) { return is_like_first(row); })) return;
  for (const PlacedRow& row : rows_) words_.push_back(order_.leading_word(row));
  words_.resize(kPartitions, UINT64_MAX);
}

std::vector<PlacedRow> sample_of(const Pile& pile, const RowOrder& order, uint64_t wanted, uint64_t memory,
                                 Arena& arena) {
  const uint64_t affordable = memory / (pile.spilled_bytes() / pile.entries() + sizeof(PlacedRow));
  const uint64_t stride = pile.entries() / std::clamp<uint64_t>(std::min(wanted, affordable), 2, pile.entries());
  std::vector<PlacedRow> sampled;
  uint64_t until_next = 1;
  const auto visit = [&](Entry entry) {
    if (--until_next > 0) return;
    until_next = stride;
    char* const copy = arena.allocate(entry.size());
    std::copy_n(entry.bytes(), entry.size(), copy);
    sampled.push_back(order.read(Entry(copy)));
  };
  Buffer<char> scratch;
  for (const auto& source : *pile.sources)
    source->each_run(pile.partition, scratch, [&](std::span<char> run, bool /*lasting*/) { each_entry(run, visit); });
  return sampled;
}

bool Splitters::precedes(const PlacedRow& a, const PlacedRow& b) const {
  if (equal_short(a.group, b.group)) return order_.precedes(a, b);
  return std::pair(hash_bytes(a.group), a.group) < std::pair(hash_bytes(b.group), b.group);
}

bool Splitters::is_like_first(const PlacedRow& row) const {
  const PlacedRow& first = rows_.front();
  return (order_.by_row || row.first.family == first.first.family) &&
         (!order_.has_groups || equal_short(row.group, first.group));
}

size_t Splitters::piece_of(const PlacedRow& row) const {
  size_t low = 0;
  size_t high = rows_.size();
  if (!words_.empty() && is_like_first(row)) {
    const uint64_t word = order_.leading_word(row);
    // It has no branch to mispredict.
    for (size_t step = kPartitions / 2; step > 0; step /= 2)
      low += step * static_cast<size_t>(words_[low + step - 1] < word);
    if (words_[low] != word) return low;
    high = std::upper_bound(words_.data() + low, words_.data() + high, word) - words_.data();
  }
  const auto before = [this](const PlacedRow& a, const PlacedRow& b) { return precedes(a, b); };
  return std::upper_bound(rows_.data() + low, rows_.data() + high, row, before) - rows_.data();
}

}  // namespace sluice
