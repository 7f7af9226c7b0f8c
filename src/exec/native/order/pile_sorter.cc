#include "exec/native/order/pile_sorter.h"

#include <algorithm>

#include "base/hash.h"

namespace sluice {
namespace {

/// Calls `visit` with each stretch of items that are `alike` with its first. It may change their words.
template <typename Alike, typename Visit>
void each_stretch(std::span<SortItem> items, Alike alike, Visit visit) {
  for (size_t start = 0; start < items.size();) {
    size_t end = start + 1;
    while (end < items.size() && alike(items[start], items[end])) ++end;
    visit(items.subspan(start, end - start));
    start = end;
  }
}

constexpr auto kSameWord = [](const SortItem& a, const SortItem& b) { return a.word == b.word; };

}  // namespace

uint64_t PileSorter::memory_for(const Pile& pile) {
  constexpr size_t kForEachRow = 2 * sizeof(SortItem) + sizeof(std::span<SortItem>) + 2 * sizeof(uint32_t);
  return pile.spilled_bytes() + pile.entries() * kForEachRow;
}

PileSorter::Items PileSorter::load(const Pile& pile) {
  const Items items(items_.room(pile.entries()), pile.entries());
  spare_.room(items.size());
  SortItem* next = items.data();
  char* free = read_back_.room(pile.spilled_bytes());
  for (const auto& source : *pile.sources) {
    source->each_run(pile.partition, scratch_, [&](std::span<char> run, bool lasting) {
      if (!lasting) {
        std::ranges::copy(run, free);
        run = {free, run.size()};
        free += run.size();
      }
      each_entry(run, [&](Entry entry) {
        *next++ = {order_.has_groups ? hash_bytes(order_.read(entry).group) : 0, entry.bytes()};
      });
    });
  }
  return items;
}

void PileSorter::sort(const Pile& pile) {
  groups_.clear();
  const Items items = load(pile);
  if (order_.has_groups) {
    sort_by_word(items, spare_.data());
    each_stretch(items, kSameWord, [this](Items alike) { sort_groups(alike); });
  } else if (!items.empty()) {
    sort_group(items);
  }
}

void PileSorter::sort_groups(Items items) {
  const auto group_of = [this](const SortItem& item) { return row_of(item).group; };
  const std::string_view first = group_of(items[0]);
  if (std::ranges::all_of(items, [&](const SortItem& item) { return equal_short(group_of(item), first); })) {
    sort_group(items);
    return;
  }
  std::ranges::sort(items, {}, group_of);
  const auto same_group = [&](const SortItem& a, const SortItem& b) { return group_of(a) == group_of(b); };
  each_stretch(items, same_group, [this](Items group) { sort_group(group); });
}

void PileSorter::sort_group(Items items) {
  groups_.emplace_back(items);
  if (items.size() > 1) sort_from(order_.by_row ? Stage::Row : Stage::FirstValue, items);
}

void PileSorter::sort_from(Stage stage, Items items) {
  if (stage != Stage::Row) {
    sort_by_value(stage, items);
    return;
  }
  for (SortItem& item : items) item.word = Entry(item.entry).row();
  sort_by_word(items, spare_.data());
}

void PileSorter::sort_by_value(Stage stage, Items items) {
  const bool is_last = stage == Stage::LastValue;
  const uint64_t flip = is_last && order_.last_descends ? UINT64_MAX : 0;
  const auto point_in = [&](const SortItem& item) { return RowOrder::read_value(Entry(item.entry), is_last); };
  const Family family = point_in(items[0]).family;
  bool has_other_families = false;
  bool has_rests = false;
  for (SortItem& item : items) {
    const Point point = point_in(item);
    item.word = point.word ^ flip;
    has_other_families |= point.family != family;
    has_rests |= !point.rest.empty();
  }
  if (has_other_families) {
    for (SortItem& item : items) item.word = static_cast<uint64_t>(point_in(item).family) ^ flip;
  }
  sort_by_word(items, spare_.data());

  const Stage next = !is_last && order_.has_two_values ? Stage::LastValue : Stage::Row;
  each_stretch(items, kSameWord, [&](Items tied) {
    if (tied.size() == 1) return;
    if (has_other_families) {
      sort_by_value(stage, tied);
    } else if (has_rests) {
      sort_by_comparing(tied);
    } else {
      sort_from(next, tied);
    }
  });
}

void PileSorter::sort_by_comparing(Items items) const {
  std::ranges::sort(items,
                    [this](const SortItem& a, const SortItem& b) { return order_.precedes(row_of(a), row_of(b)); });
}

}  // namespace sluice
