#include "measure/statistics/kept_values.h"

#include <algorithm>
#include <numeric>

#include "measure/statistics/select_ranks.h"

namespace sluice {
namespace {

constexpr size_t kLeastBlock = 64;
constexpr size_t kLargestBlock = 8192;
/// What is spilled at once is cut into about this many blocks, each of which can be read back alone.
constexpr size_t kBlocksInRoom = 64;
constexpr GroupRange kAnyGroup = {0, UINT32_MAX};

struct InOrder {
  bool operator()(int64_t a, int64_t b) const { return a < b; }
  bool operator()(const Value& a, const Value& b) const { return comes_before(a, b); }
};

size_t block_size_for(size_t room) { return std::clamp(room / kBlocksInRoom, kLeastBlock, kLargestBlock); }

/// The same vector, without its first rows.
Vector from_row(Vector values, size_t row) {
  switch (values.layout) {
    case Layout::Integers:
      values.data = values.integers() + row;
      break;
    case Layout::Floats:
      values.data = values.floats() + row;
      break;
    case Layout::Texts:
      values.data = values.texts() + row;
      break;
    case Layout::Values:
      values.data = values.values() + row;
      break;
  }
  if (values.states != nullptr) values.states += row;
  return values;
}

template <typename Item, typename Scan>
std::pair<Item, Item> select_by_passes(Scan scan, uint64_t count, size_t room, const QuantileRanks& ranks) {
  return RankSelection<Item, InOrder, Scan>(std::move(scan), count, room).select(ranks);
}

}  // namespace

void KeptValues::grow_to(size_t groups) {
  SLUICE_ASSERT(groups >= counts_.size());
  counts_.resize(groups);
  if (open_ != nullptr && open_->range.is_one_group() && groups > 1) open_ = nullptr;
}

size_t KeptValues::room() const {
  const size_t each = (form_.has_keys() ? sizeof(int64_t) : sizeof(Value)) + (groups() > 1 ? sizeof(GroupId) : 0);
  return std::max<size_t>(memory_ / 2 / each, kLeastBlock);
}

void KeptValues::add(const TakenValues& batch, std::span<const GroupId> groups) {
  if (batch.count() == 0) return;
  form_.include(batch);
  if (open_ != nullptr && !form_.has_same_keys_as(open_->form)) open_ = nullptr;
  for (size_t row = 0; row < batch.size;) {
    if (open_ == nullptr || open_->size == open_room_) open_block();
    const size_t size = std::min(batch.size - row, open_room_ - open_->size);
    const Vector values = from_row(*batch.values, row);
    append({&values, batch.take + row, size}, groups.empty() ? groups : groups.subspan(row, size));
    row += size;
  }
}

void KeptValues::open_block() {
  open_ = nullptr;
  open_room_ = block_size_for(room());
  const bool is_full = held_ + open_room_ > room();
  if (is_full && form_.has_keys()) spill<int64_t>();
  if (is_full && !form_.has_keys()) spill<Value>();
  const auto block = std::make_shared<ValueBlock>();
  block->form = form_;
  if (form_.has_keys()) {
    block->keys.room(open_room_);
  } else {
    block->values.room(open_room_);
  }
  if (groups() > 1) {
    block->range = kAnyGroup;
    block->groups.room(open_room_);
  }
  blocks_.push_back(block);
  held_ += open_room_;
  open_ = block.get();
}

void KeptValues::append(const TakenValues& rows, std::span<const GroupId> groups) {
  const size_t start = open_->size;
  if (form_.has_keys()) {
    open_->size += form_.write_keys(rows, &open_->keys[start]);
  } else {
    rows.for_each([this](size_t /*row*/, const Value& value) {
      open_->values[open_->size++] = value;
      if (value.in_months) met_months_ = true;
    });
  }
  if (open_->range.is_one_group()) {
    counts_[0] += open_->size - start;
    return;
  }
  GroupId* noted = &open_->groups[start];
  for (size_t row = 0; row < groups.size(); ++row) {
    if (rows.take[row] != 1) continue;
    *noted++ = groups[row];
    ++counts_[groups[row]];
  }
}

void KeptValues::share(const KeptValues& other) {
  SLUICE_ASSERT(groups() == 1 && other.groups() == 1);
  form_.include(other.form_);
  counts_[0] += other.counts_[0];
  if (other.met_months_) met_months_ = true;
  blocks_.insert(blocks_.end(), other.blocks_.begin(), other.blocks_.end());
  open_ = nullptr;
}

template <typename Item>
void KeptValues::spill() {
  if (groups() == 1) {
    for (auto& block : std::span(blocks_).subspan(spilled_blocks_))
      block = spiller_.spill(form_, reader_.items<Item>(*block, form_), {});
  } else {
    spill_by_group<Item>();
  }
  spilled_blocks_ = blocks_.size();
  held_ = 0;
}

template <typename Item>
void KeptValues::spill_by_group() {
  const std::span<Blocks::value_type> held = std::span(blocks_).subspan(spilled_blocks_);
  std::vector<uint64_t> counts(groups());
  for (const auto& block : held) {
    if (block->range.is_one_group()) {
      counts[block->range.first] += block->size;
    } else {
      for (const GroupId group : reader_.groups(*block)) ++counts[group];
    }
  }
  Gathered<Item> ordered;
  gather(held, {0, static_cast<GroupId>(groups() - 1)}, counts, ordered);
  blocks_.resize(spilled_blocks_);

  std::vector<GroupId> noted;
  GroupId group = 0;
  for (size_t start = 0; start < ordered.ends.back(); start += noted.size()) {
    noted.resize(std::min<size_t>(block_size_for(room()), ordered.ends.back() - start));
    for (size_t i = 0; i < noted.size(); ++i) {
      while (ordered.ends[group] <= start + i) ++group;
      noted[i] = group;
    }
    blocks_.push_back(spiller_.spill<Item>(form_, {&ordered.items[start], noted.size()}, noted));
  }
}

/// `counts` has how many items the blocks hold of each group in the range.
template <typename Item>
void KeptValues::gather(std::span<const Blocks::value_type> blocks, const GroupRange range,
                        std::span<const uint64_t> counts, Gathered<Item>& out) {
  out.range.reset();
  // Each is where its group's next item goes, and so at last where they end.
  out.ends.resize(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), out.ends.begin(), uint64_t{0});
  uint64_t* next = out.ends.data();
  Item* gathered = out.items.room(out.ends.back() + counts.back());
  for (const auto& block : blocks) {
    if (!block->range.meets(range)) continue;
    const std::span<const Item> items = reader_.items<Item>(*block, form_);
    if (block->range.is_one_group()) {
      uint64_t& end = next[block->range.first - range.first];
      std::ranges::copy(items, gathered + end);
      end += items.size();
      continue;
    }
    const std::span<const GroupId> groups = reader_.groups(*block);
    for (size_t i = 0; i < items.size(); ++i) {
      if (range.holds(groups[i])) gathered[next[groups[i] - range.first]++] = items[i];
    }
  }
  out.range = range;
}

/// Gathers them if need be, along with those of as many of the next groups as there is room for.
template <typename Item>
std::span<Item> KeptValues::gathered_items_of(GroupId group) {
  auto& gathered = std::get<Gathered<Item>>(gathered_);
  if (!gathered.range || !gathered.range->holds(group)) {
    const size_t most = room();
    GroupId last = group;
    for (uint64_t total = counts_[group]; last + 1 < groups() && total + counts_[last + 1] <= most;)
      total += counts_[++last];
    gathered.items = {};
    gather(blocks_, {group, last}, std::span(counts_).subspan(group, last - group + 1), gathered);
  }
  return {&gathered.items[gathered.ends[group - gathered.range->first] - counts_[group]], counts_[group]};
}

template <typename Item, typename Visit>
void KeptValues::scan_group(GroupId group, const Visit& visit) {
  Buffer<Item> scratch;
  for (const auto& block : blocks_) {
    if (!block->range.holds(group)) continue;
    const std::span<const Item> items = reader_.items<Item>(*block, form_);
    if (block->range.is_one_group()) {
      visit(items);
      continue;
    }
    const std::span<const GroupId> groups = reader_.groups(*block);
    Item* its_own = scratch.room(items.size());
    size_t count = 0;
    for (size_t i = 0; i < items.size(); ++i) {
      its_own[count] = items[i];
      count += groups[i] == group ? 1 : 0;
    }
    visit(std::span<const Item>(its_own, count));
  }
}

template <typename Item>
std::pair<Item, Item> KeptValues::select(GroupId group, const QuantileRanks& ranks) {
  const uint64_t count = counts_.at(group);
  if (count > room() || (groups() == 1 && count > kFewItems)) {
    std::get<Gathered<Item>>(gathered_) = {};
    return select_by_passes<Item>([&](const auto& visit) { scan_group<Item>(group, visit); }, count, room(), ranks);
  }
  const std::span<Item> items = gathered_items_of<Item>(group);
  if (count <= kFewItems) return select_in_place(items, ranks.lower, ranks.upper, InOrder());
  return select_by_passes<Item>([items](const auto& visit) { visit(items); }, count, count / 4, ranks);
}

std::pair<Value, Value> KeptValues::at_ranks(GroupId group, const QuantileRanks& ranks) {
  if (!form_.has_keys()) return select<Value>(group, ranks);
  const auto [lower, upper] = select<int64_t>(group, ranks);
  return {form_.value_of_key(lower), form_.value_of_key(upper)};
}

}  // namespace sluice
