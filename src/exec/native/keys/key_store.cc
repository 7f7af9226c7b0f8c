#include "exec/native/keys/key_store.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/memory.h"
#include "exec/native/keys/key_table.h"
#include "exec/native/keys/partitions.h"

namespace sluice {

/// Part of a partition: the keys whose hashes leave `remainder`.
struct KeyStore::Slice {
  size_t partition;
  uint64_t divisor;
  uint64_t remainder;

  [[nodiscard]] bool holds(uint64_t hash) const {
    return divisor == 1 || (hash >> 32 & 0xFFFFFF) % divisor == remainder;
  }
};

struct KeyStore::Worker {
  Worker(const JobSetting& setting, bool ranked)
      : partitions(setting.key_quota), tally(setting.rows_kept), table(ranked) {}

  Partitions partitions;
  Tally tally;
  Clashes clashes;
  /// All that it was shown, with or without a key.
  uint64_t rows = 0;
  /// While scanning, the recent keys, so that a key that keeps coming is stored once. Afterwards, one slice's keys.
  KeyTable table;
  size_t recent = 0;
  size_t recent_limit = 0;
  uint64_t recent_hits = 0;
  /// Rows to append without looking, because recent keys have seldom come again. It doubles each time.
  uint64_t rows_to_rush = 0;
  uint64_t next_rush = 1 << 18;

  /// For each code of the current dictionary, its entry, or null.
  std::vector<char*> coded;
  uint64_t dictionary_id = 0;
  /// Every code below this has clashed.
  size_t clashed_codes = 0;

  void make_room() {
    if (partitions.spill_if_full()) recent = recent_limit = dictionary_id = 0;
  }

  struct Hashed {
    uint64_t hash;
    char* entry;
  };
  Buffer<Hashed> hashed;
  Buffer<uint64_t> filter;
  Buffer<char> scratch;
  Arena copies;
};

KeyStore::KeyStore(const JobSetting& setting, Repeats repeats, Keep keep, bool ranked)
    : setting_(setting), repeats_(repeats), keep_(keep), ranked_(ranked) {
  for (unsigned i = 0; i < setting.workers; ++i) workers_.push_back(std::make_unique<Worker>(setting, ranked));
}

KeyStore::~KeyStore() = default;

/// A row meets the entry that holds its key. `held` is left with the winner's row.
inline void KeyStore::settle(Entry held, RowId row, bool clashed, bool newcomer_wins, Worker& worker) const {
  Metric& counts = worker.tally.counts;
  if (repeats_ != Repeats::Fail) return;
  ++worker.clashes.duplicate_count;
  // Two winners of earlier clashes were counted as a value each, and now turn out to be one.
  worker.clashes.duplicated_values += 1 - (held.clashed() ? 1 : 0) - (clashed ? 1 : 0);
  if (keep_ == Keep::None ? !held.clashed() : newcomer_wins) counts.failed_rows.add(held.row());
  if (keep_ == Keep::None ? !clashed : !newcomer_wins) counts.failed_rows.add(row);
  held.set_clashed(newcomer_wins ? row : held.row());
}

void KeyStore::add(unsigned worker_number, const std::string_view* keys, const uint8_t* take, size_t count,
                   RowId first) {
  const size_t most_recent = std::clamp<size_t>(std::bit_floor(setting_.key_quota / 64), 1 << 10, 1 << 15);
  Worker& worker = *workers_[worker_number];
  worker.rows += count;
  Partitions& partitions = worker.partitions;
  worker.make_room();

  if (repeats_ == Repeats::Retain || ranked_ || worker.rows_to_rush > 0) {
    worker.rows_to_rush -= std::min<uint64_t>(worker.rows_to_rush, count);
    for (size_t i = 0; i < count; ++i) {
      if (take[i] == kTrue)
        partitions.append(hash_bytes(ranked_ ? without_rank(keys[i]) : keys[i]), first + i, keys[i]);
    }
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    if (take[i] != kTrue) continue;
    if (worker.recent == worker.recent_limit) [[unlikely]] {
      if (worker.recent == most_recent - 1 && worker.recent_hits < worker.recent / 2)
        worker.rows_to_rush = std::exchange(worker.next_rush, worker.next_rush * 2);
      worker.recent_limit =
          std::min(worker.recent_limit == 0 ? std::bit_ceil(count) : 8 * (worker.recent_limit + 1), most_recent) - 1;
      worker.recent_limit = std::max<size_t>(worker.recent_limit, 1);
      worker.table.reset(worker.recent_limit);
      worker.recent = worker.recent_hits = 0;
    }
    const uint64_t hash = hash_bytes(keys[i]);
    if (KeyTable::Slot& slot = worker.table.find(hash, keys[i])) {
      ++worker.recent_hits;
      settle(slot.entry(), first + i, false, (first + i < slot.entry().row()) != (keep_ == Keep::Last), worker);
    } else {
      ++worker.recent;
      slot.set(hash, partitions.append(hash, first + i, keys[i]));
    }
  }
}

void KeyStore::add_coded(unsigned worker_number, std::span<const std::string_view> keys, uint64_t dictionary_id,
                         const uint32_t* codes, const uint8_t* take, size_t count, RowId first) {
  Worker& worker = *workers_[worker_number];
  Metric& counts = worker.tally.counts;
  worker.rows += count;
  worker.make_room();
  if (std::exchange(worker.dictionary_id, dictionary_id) != dictionary_id) {
    worker.coded.clear();
    worker.clashed_codes = 0;
  }
  worker.coded.resize(std::max(worker.coded.size(), keys.size()));
  char** const coded = worker.coded.data();
  size_t& clashed = worker.clashed_codes;
  while (clashed < keys.size() && coded[clashed] != nullptr && Entry(coded[clashed]).clashed()) ++clashed;
  // A thread meets a dictionary's rows in order. So once every key has clashed, each newcomer simply loses.
  if (keep_ != Keep::Last && clashed >= keys.size()) {
    worker.clashes.duplicate_count += count_bytes(take, count, kTrue);
    counts.failed_rows.add_marked(first, count, take, kTrue);
    return;
  }
  // Once enough failing rows are known, a later copy of a key that has clashed only adds to the count.
  const bool only_counts = keep_ != Keep::Last && !counts.failed_rows.wants(first);
  uint64_t copies = 0;
  for (size_t i = 0; i < count; ++i) {
    if (take[i] != kTrue) continue;
    char*& held = coded[codes[i]];
    if (held == nullptr) {
      held = worker.partitions.append(hash_bytes(keys[codes[i]]), first + i, keys[codes[i]]).bytes();
    } else if (only_counts && Entry(held).clashed()) {
      ++copies;
    } else {
      settle(Entry(held), first + i, false, (first + i < Entry(held).row()) != (keep_ == Keep::Last), worker);
    }
  }
  worker.clashes.duplicate_count += copies;
}

uint64_t KeyStore::entries(size_t partition) const {
  uint64_t total = 0;
  for (const auto& worker : workers_) total += worker->partitions.entries(partition);
  return total;
}

uint64_t KeyStore::rows() const {
  uint64_t total = 0;
  for (const auto& worker : workers_) total += worker->rows;
  return total;
}

uint64_t KeyStore::bytes_to_group(size_t partition) const {
  constexpr uint64_t kTableBytesPerEntry = 56;
  uint64_t bytes = entries(partition) * kTableBytesPerEntry;
  for (const auto& worker : workers_) bytes += worker->partitions.spilled_bytes(partition);
  return bytes;
}

template <typename Work>
void KeyStore::each_slice(const KeyStore& failing, Work work) {
  // The stores were given most of the memory limit, and this is the rest.
  const uint64_t rest = setting_.resources.memory_limit / 5;
  uint64_t largest = 0;
  for (size_t partition = 0; partition < kPartitions; ++partition)
    largest = std::max(largest, bytes_to_group(partition));
  // A slice's rows lie all over the table, so each thread may come to hold a bit for every row.
  const uint64_t bitmap = setting_.rows_kept == RowSet::kAll ? failing.rows() / 7 : 0;
  const unsigned threads = threads_within(std::max<uint64_t>(rest, 4 << 20), largest + bitmap, workers_.size());
  const uint64_t budget = std::max<uint64_t>(rest / threads, 1 << 14);
  std::vector<Slice> slices;
  uint64_t total = 0;
  for (size_t partition = 0; partition < kPartitions; ++partition) {
    const uint64_t bytes = bytes_to_group(partition);
    // Each slice reads the whole partition, so their number is capped even if that oversteps the budget.
    const uint64_t divisor = std::min<uint64_t>(bytes / budget + 1, 64);
    for (uint64_t remainder = 0; remainder < divisor; ++remainder) slices.push_back({partition, divisor, remainder});
    total += entries(partition) + (&failing != this ? failing.entries(partition) : 0);
  }
  Resources resources = setting_.resources;
  resources.threads = total < resources.batch_rows * 8 ? 1 : threads;
  Heartbeat heartbeat(setting_.resources, "");
  for_each_index(resources, slices.size(), [&](unsigned worker, size_t slice) {
    work(worker, slices[slice]);
    if (worker == 0) heartbeat.beat(total);
  });
}

template <typename Visit>
void KeyStore::each_entry(const Slice& slice, Worker& worker, Visit visit) const {
  for (const auto& writer : workers_) {
    writer->partitions.each_run(slice.partition, worker.scratch, [&](std::span<char> run, bool lasting) {
      for (char *at = run.data(), *end = at + run.size(); at < end; at += Entry(at).size()) {
        __builtin_prefetch(at + 1024);
        const uint64_t hash = hash_bytes(ranked_ ? without_rank(Entry(at).key()) : Entry(at).key());
        if (slice.holds(hash)) visit(hash, Entry(at), lasting);
      }
    });
  }
}

void KeyStore::group(const Slice& slice, Worker& worker, bool only_repeats) {
  worker.copies.clear();
  size_t count = 0;
  size_t room = entries(slice.partition) / slice.divisor + 1;
  Worker::Hashed* hashed = worker.hashed.room(room);
  each_entry(slice, worker, [&](uint64_t hash, Entry entry, bool lasting) {
    if (count == room) [[unlikely]]
      hashed = worker.hashed.room(room += room / 4 + 1, count);
    char* kept = entry.bytes();
    if (!lasting) copy_short(kept = worker.copies.allocate(entry.size()), {entry.bytes(), entry.size()});
    hashed[count++] = {hash, kept};
  });

  if (only_repeats) {
    // Most keys are alone. Two bits for each of many cells, set without a branch, rule out nearly all of those.
    const size_t words = std::bit_ceil(count / 2 + 1);
    uint64_t* filter = static_cast<uint64_t*>(std::memset(worker.filter.room(words), 0, words * sizeof(uint64_t)));
    const auto word_of = [&](uint64_t hash) -> uint64_t& { return filter[hash >> 5 & (words - 1)]; };
    for (size_t i = 0; i < count; ++i) {
      const uint64_t seen = uint64_t{1} << (hashed[i].hash & 31);
      uint64_t& word = word_of(hashed[i].hash);
      word |= seen | (word & seen) << 32;
    }
    size_t suspects = 0;
    for (size_t i = 0; i < count; ++i) {
      hashed[suspects] = hashed[i];
      suspects += word_of(hashed[i].hash) >> (32 + (hashed[i].hash & 31)) & 1;
    }
    count = suspects;
  }

  worker.table.reset(count);
  for (const auto& [hash, bytes] : std::span(hashed, count)) {
    const Entry entry(bytes);
    KeyTable::Slot& slot = worker.table.find(hash, worker.table.key_of(entry));
    if (!slot) {
      slot.set(hash, entry);
      continue;
    }
    const Entry held = slot.entry();
    const int last = keep_ == Keep::Last ? 1 : -1;
    int order = ranked_ ? compare_ranks(entry.key(), held.key(), -last) : 0;
    if (order == 0) order = entry.row() < held.row() ? -1 : 1;
    const bool wins = (order < 0) == (last < 0);
    settle(held, entry.row(), entry.clashed(), wins, worker);
    if (!wins || !ranked_) continue;
    entry.set_clashed(entry.row());
    slot.set(hash, entry);
  }
}

bool KeyStore::try_to_index() {
  // Beyond this, a lookup would nearly always miss the cache, and grouping by partition is quicker.
  constexpr uint64_t kMostIndexed = 1 << 21;
  uint64_t total = 0;
  for (size_t partition = 0; partition < kPartitions; ++partition) {
    total += entries(partition);
    if (std::ranges::any_of(workers_,
                            [&](const auto& worker) { return worker->partitions.spilled_bytes(partition) > 0; }))
      return false;
  }
  const auto each_key = [this](const auto& visit) {
    for (size_t partition = 0; partition < kPartitions; ++partition) {
      each_entry({partition, 1, 0}, *workers_[0], [&](uint64_t, Entry entry, bool) { visit(entry.key()); });
    }
  };
  dense_ = DenseIntegers::of(each_key, std::min(total * 8, setting_.key_quota));
  if (dense_ || total > std::min(kMostIndexed, setting_.key_quota / 32)) return dense_.has_value();
  index_.reset(total);
  std::vector<Worker::Hashed> pending;
  for (size_t partition = 0; partition < kPartitions; ++partition) {
    pending.clear();
    each_entry({partition, 1, 0}, *workers_[0], [&](uint64_t hash, Entry entry, bool) {
      __builtin_prefetch(&index_.first_slot(hash), 1);
      pending.push_back({hash, entry.bytes()});
    });
    for (const auto& [hash, bytes] : pending) index_.find(hash, Entry(bytes).key()).set(hash, Entry(bytes));
  }
  return true;
}

void KeyStore::test(unsigned worker, const std::string_view* keys, bool must_exist, size_t count, uint8_t* outcomes) {
  if (const DenseIntegers* dense = dense_ ? &*dense_ : nullptr) {
    for (size_t i = 0; i < count; ++i)
      outcomes[i] = outcomes[i] == kTrue ? static_cast<uint8_t>(dense->contains(keys[i]) == must_exist) : outcomes[i];
    return;
  }
  // The slot and then the entry are fetched some rows ahead, so that their misses overlap.
  constexpr size_t kAhead = 24;
  Worker::Hashed* hashed = workers_[worker]->hashed.room(count);
  for (size_t i = 0; i < count + 2 * kAhead; ++i) {
    if (i < count) __builtin_prefetch(&index_.first_slot(hashed[i].hash = hash_bytes(keys[i])));
    if (i - kAhead < count) __builtin_prefetch(index_.first_slot(hashed[i - kAhead].hash).entry().bytes());
    if (const size_t row = i - 2 * kAhead; row < count && outcomes[row] == kTrue) {
      outcomes[row] = static_cast<bool>(index_.find(hashed[row].hash, keys[row])) == must_exist ? kTrue : kFalse;
    }
  }
}

void KeyStore::find_repeats(Metric& out) {
  each_slice(*this, [&](unsigned worker, const Slice& slice) {
    if (entries(slice.partition) > 1) group(slice, *workers_[worker], true);
  });
  for (const auto& worker : workers_) worker->tally.add_to(out);
  Clashes clashes;
  for (const auto& worker : workers_) {
    clashes.duplicate_count += worker->clashes.duplicate_count;
    clashes.duplicated_values += worker->clashes.duplicated_values;
  }
  out.failed += keep_ == Keep::None ? clashes.rows() : clashes.duplicate_count;
  out.own = clashes;
}

void KeyStore::look_up_in(KeyStore& other, bool must_exist, Metric& out) {
  other.each_slice(*this, [&](unsigned number, const Slice& slice) {
    if (entries(slice.partition) == 0) return;
    Worker& theirs = *other.workers_[number];
    other.group(slice, theirs, false);
    Metric& counts = workers_[number]->tally.counts;
    each_entry(slice, *workers_[number], [&](uint64_t hash, Entry entry, bool) {
      if (static_cast<bool>(theirs.table.find(hash, entry.key())) == must_exist) return;
      ++counts.failed;
      counts.failed_rows.add(entry.row());
    });
  });
  for (const auto& worker : workers_) worker->tally.add_to(out);
}

}  // namespace sluice
