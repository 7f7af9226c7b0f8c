#include "exec/native/keys/key_store.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/assert.h"
#include "base/hash.h"
#include "base/memory.h"
#include "exec/native/keys/key_table.h"
#include "exec/native/keys/partitions.h"

namespace sluice {
namespace {

struct Hashed {
  uint64_t hash;
  char* entry;
};

/// Moves to the front the keys that may be repeated, and returns how many those are. Most keys are alone, and two bits
/// for each of many cells, set without a branch, rule out nearly all of them.
size_t keep_possible_repeats(Hashed* keys, size_t count, Buffer<uint64_t>& memory) {
  // A word holds 32 cells: in its low half whether each has been seen, and in its high half whether it was again.
  const size_t words = std::bit_ceil(count / 2 + 1);
  uint64_t* filter = memory.room(words);
  std::memset(filter, 0, words * sizeof(uint64_t));
  const auto word_of = [&](uint64_t hash) -> uint64_t& { return filter[(hash >> 5) & (words - 1)]; };
  const auto cell_of = [](uint64_t hash) { return hash & 31; };
  for (size_t i = 0; i < count; ++i) {
    const uint64_t seen = uint64_t{1} << cell_of(keys[i].hash);
    uint64_t& word = word_of(keys[i].hash);
    word |= seen | ((word & seen) << 32);
  }
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    keys[kept] = keys[i];
    const uint64_t seen_again = (word_of(keys[i].hash) >> (32 + cell_of(keys[i].hash))) & 1;
    kept += seen_again;
  }
  return kept;
}

/// How a thread uses its table while it scans: for the keys that it has just met, so that one that keeps coming is
/// stored once. The table starts afresh whenever it is full.
struct RecentKeys {
  size_t held = 0;
  size_t capacity = 0;
  uint64_t hits = 0;
  /// Rows to store without looking in the table, because recent keys have seldom come again.
  uint64_t rows_to_bypass = 0;
  uint64_t next_bypass = 1 << 18;

  [[nodiscard]] bool is_full() const { return held == capacity; }

  /// It grows eightfold, up to `most` less one. If it has not paid even at that size, it is bypassed for a while,
  /// twice as long each time.
  void start_afresh(size_t batch_rows, size_t most) {
    if (held == most - 1 && hits < held / 2) {
      rows_to_bypass = next_bypass;
      next_bypass *= 2;
    }
    const size_t wanted = capacity == 0 ? std::bit_ceil(batch_rows) : 8 * (capacity + 1);
    capacity = std::max<size_t>(std::min(wanted, most) - 1, 1);
    held = 0;
    hits = 0;
  }
};

/// The entry of each code of the dictionary that a thread is reading.
struct CodedKeys {
  uint64_t dictionary_id = 0;
  /// Null for a code that has not been met.
  std::vector<char*> entries;
  /// Every code below this has clashed.
  size_t clashed = 0;
  /// Where each code's failing rows are counted. Null until it has any.
  std::vector<uint64_t*> failures;

  void prepare(uint64_t id, size_t codes) {
    if (id != dictionary_id) {
      dictionary_id = id;
      entries.clear();
      failures.clear();
      clashed = 0;
    }
    entries.resize(std::max(entries.size(), codes));
    failures.resize(entries.size());
    while (clashed < codes && entries[clashed] != nullptr && Entry(entries[clashed]).clashed()) ++clashed;
  }

  void count_failure(uint32_t code, ValueCounts& counts) {
    if (failures[code] == nullptr) failures[code] = &counts.count_of(Entry(entries[code]).key());
    ++*failures[code];
  }

  /// Of each row whose byte in `take` is kTrue.
  void count_failures(const uint32_t* codes, const uint8_t* take, size_t count, ValueCounts& counts) {
    if (!counts.is_counting()) return;
    for (size_t i = 0; i < count; ++i) {
      if (take[i] == kTrue) count_failure(codes[i], counts);
    }
  }
};

}  // namespace

/// Part of a partition: the keys whose hashes leave `remainder`.
struct KeyStore::Slice {
  size_t partition;
  uint64_t divisor = 1;
  uint64_t remainder = 0;

  [[nodiscard]] bool holds(uint64_t hash) const {
    return divisor == 1 || ((hash >> 32) & 0xFFFFFF) % divisor == remainder;
  }
};

struct KeyStore::Worker {
  Worker(const JobSetting& setting, bool ranked) : partitions(setting.key_quota), tally(setting), table(ranked) {}

  void start_batch(size_t count) {
    rows += count;
    if (!partitions.spill_if_full()) return;
    // Their entries have left memory.
    recent.held = 0;
    recent.capacity = 0;
    coded.dictionary_id = 0;
  }

  /// Rows of the batch that starts at `first`, whose keys have clashed before.
  void count_copies(uint64_t copies, RowId first) {
    clashes.duplicate_count += copies;
    if (copies > 0) tally.add_to_part_of(first, copies);
  }

  Partitions partitions;
  Tally tally;
  Clashes clashes;
  /// All that it was shown, with or without a key.
  uint64_t rows = 0;
  /// While scanning, the recent keys. Afterwards, one slice's keys.
  KeyTable table;
  RecentKeys recent;
  CodedKeys coded;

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

inline uint64_t KeyStore::hash_of(std::string_view key) const { return hash_bytes(ranked_ ? without_rank(key) : key); }

inline bool KeyStore::wins_by_row(RowId row, Entry held) const {
  return keep_ == Keep::Last ? row > held.row() : row < held.row();
}

inline bool KeyStore::wins(Entry newcomer, Entry held) const {
  const int order = ranked_ ? compare_ranks(newcomer.key(), held.key(), keep_) : 0;
  return order != 0 ? order < 0 : wins_by_row(newcomer.row(), held);
}

inline void KeyStore::resolve_clash(Entry held, Newcomer newcomer, Worker& worker) const {
  if (repeats_ != Repeats::Fail) return;
  ++worker.clashes.duplicate_count;
  // Two winners of earlier clashes were counted as a value each, and now turn out to be one.
  worker.clashes.duplicated_values += 1 - (held.clashed() ? 1 : 0) - (newcomer.has_clashed ? 1 : 0);
  const std::string_view key = worker.table.key_of(held);
  if (keep_ == Keep::None) {
    // A row that has clashed before has failed already.
    if (!held.clashed()) worker.tally.note_failure(held.row(), key);
    if (!newcomer.has_clashed) worker.tally.note_failure(newcomer.row, key);
  } else {
    worker.tally.note_failure(newcomer.wins ? held.row() : newcomer.row, key);
  }
  held.set_clashed(newcomer.wins ? newcomer.row : held.row());
}

void KeyStore::add(unsigned worker_number, const std::string_view* keys, const uint8_t* take, size_t count,
                   RowId first) {
  Worker& worker = *workers_[worker_number];
  worker.start_batch(count);
  const bool needs_every_row = repeats_ == Repeats::Retain || ranked_;
  if (!needs_every_row && worker.recent.rows_to_bypass == 0) return add_unless_recent(worker, keys, take, count, first);
  worker.recent.rows_to_bypass -= std::min<uint64_t>(worker.recent.rows_to_bypass, count);
  Partitions& partitions = worker.partitions;
  for (size_t i = 0; i < count; ++i) {
    if (take[i] == kTrue) partitions.append(hash_of(keys[i]), first + i, keys[i]);
  }
}

void KeyStore::add_unless_recent(Worker& worker, const std::string_view* keys, const uint8_t* take, size_t count,
                                 RowId first) {
  const size_t most_recent = std::clamp<size_t>(std::bit_floor(setting_.key_quota / 64), 1 << 10, 1 << 15);
  RecentKeys& recent = worker.recent;
  for (size_t i = 0; i < count; ++i) {
    if (take[i] != kTrue) continue;
    if (recent.is_full()) [[unlikely]] {
      recent.start_afresh(count, most_recent);
      worker.table.reset(recent.capacity);
    }
    const RowId row = first + i;
    const uint64_t hash = hash_bytes(keys[i]);
    if (KeyTable::Slot& slot = worker.table.find(hash, keys[i])) {
      ++recent.hits;
      resolve_clash(slot.entry(), {.row = row, .wins = wins_by_row(row, slot.entry())}, worker);
    } else {
      ++recent.held;
      slot.set(hash, worker.partitions.append(hash, row, keys[i]));
    }
  }
}

void KeyStore::add_coded(unsigned worker_number, std::span<const std::string_view> keys, uint64_t dictionary_id,
                         const uint32_t* codes, const uint8_t* take, size_t count, RowId first) {
  SLUICE_ASSERT(repeats_ == Repeats::Fail && !ranked_);
  Worker& worker = *workers_[worker_number];
  worker.start_batch(count);
  worker.coded.prepare(dictionary_id, keys.size());
  RowCollector& failed = worker.tally.failed_rows;
  ValueCounts& bad_values = worker.tally.bad_values;
  // A thread meets a dictionary's rows in order, so a later copy of a key loses, unless the last is kept.
  const bool later_copies_lose = keep_ != Keep::Last;
  const bool every_key_has_clashed = worker.coded.clashed >= keys.size();
  if (later_copies_lose && every_key_has_clashed) {
    worker.count_copies(count_bytes(take, count, kTrue), first);
    worker.coded.count_failures(codes, take, count, bad_values);
    failed.add_marked(first, count, take, kTrue);
    return;
  }
  // Once enough failing rows are known, a later copy of a key that has clashed only adds to the count.
  const bool only_counts = later_copies_lose && !failed.wants(first);
  char** const entries = worker.coded.entries.data();
  uint64_t copies = 0;
  for (size_t i = 0; i < count; ++i) {
    if (take[i] != kTrue) continue;
    const RowId row = first + i;
    char*& held = entries[codes[i]];
    if (held == nullptr) {
      held = worker.partitions.append(hash_bytes(keys[codes[i]]), row, keys[codes[i]]).bytes();
    } else if (only_counts && Entry(held).clashed()) {
      ++copies;
      if (bad_values.is_counting()) worker.coded.count_failure(codes[i], bad_values);
    } else {
      resolve_clash(Entry(held), {.row = row, .wins = wins_by_row(row, Entry(held))}, worker);
    }
  }
  worker.count_copies(copies, first);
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

uint64_t KeyStore::spilled_bytes(size_t partition) const {
  uint64_t total = 0;
  for (const auto& worker : workers_) total += worker->partitions.spilled_bytes(partition);
  return total;
}

uint64_t KeyStore::bytes_to_group(size_t partition) const {
  constexpr uint64_t kTableBytesPerEntry = 56;
  return entries(partition) * kTableBytesPerEntry + spilled_bytes(partition);
}

template <typename Work>
void KeyStore::each_slice(const KeyStore& failing, Work work) {
  // The stores were given most of the memory limit, and this is the rest.
  const uint64_t rest = setting_.resources.memory_limit / 5;
  uint64_t largest = 0;
  for (size_t partition = 0; partition < kPartitions; ++partition)
    largest = std::max(largest, bytes_to_group(partition));
  // A slice's rows lie all over the table, so each thread may come to hold a bit for every row.
  const uint64_t bitmap = setting_.rows_kept == KeptRows::kAll ? failing.rows() / 7 : 0;
  const unsigned threads = threads_within(std::max<uint64_t>(rest, 4 << 20), largest + bitmap, workers_.size());
  const uint64_t budget = std::max<uint64_t>(rest / threads, 1 << 14);
  std::vector<Slice> slices;
  uint64_t total = 0;
  for (size_t partition = 0; partition < kPartitions; ++partition) {
    const uint64_t bytes = bytes_to_group(partition);
    // Each slice reads the whole partition, so their number is capped even if that oversteps the budget.
    const uint64_t divisor = std::min<uint64_t>(bytes / budget + 1, 64);
    for (uint64_t remainder = 0; remainder < divisor; ++remainder) slices.push_back({partition, divisor, remainder});
    total += entries(partition);
    if (&failing != this) total += failing.entries(partition);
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
        const uint64_t hash = hash_of(Entry(at).key());
        if (slice.holds(hash)) visit(hash, Entry(at), lasting);
      }
    });
  }
}

size_t KeyStore::gather(const Slice& slice, Worker& worker) {
  worker.copies.clear();
  size_t count = 0;
  size_t room = entries(slice.partition) / slice.divisor + 1;
  Hashed* hashed = worker.hashed.room(room);
  each_entry(slice, worker, [&](uint64_t hash, Entry entry, bool lasting) {
    if (count == room) [[unlikely]] {
      room += room / 4 + 1;
      hashed = worker.hashed.room(room, count);
    }
    char* kept = entry.bytes();
    if (!lasting) {
      kept = worker.copies.allocate(entry.size());
      copy_short(kept, {entry.bytes(), entry.size()});
    }
    hashed[count] = {hash, kept};
    ++count;
  });
  return count;
}

void KeyStore::group(size_t count, Worker& worker) {
  worker.table.reset(count);
  for (const auto& [hash, bytes] : std::span(worker.hashed.data(), count)) {
    const Entry entry(bytes);
    KeyTable::Slot& slot = worker.table.find(hash, worker.table.key_of(entry));
    if (!slot) {
      slot.set(hash, entry);
      continue;
    }
    const Newcomer newcomer{.row = entry.row(), .has_clashed = entry.clashed(), .wins = wins(entry, slot.entry())};
    resolve_clash(slot.entry(), newcomer, worker);
    // The held entry has taken the winner's row, but has no room for its rank.
    if (newcomer.wins && ranked_) {
      entry.set_clashed(entry.row());
      slot.set(hash, entry);
    }
  }
}

bool KeyStore::try_to_index() {
  uint64_t total = 0;
  for (size_t partition = 0; partition < kPartitions; ++partition) {
    if (spilled_bytes(partition) > 0) return false;
    total += entries(partition);
  }
  const auto each_key = [this](const auto& visit) {
    for (size_t partition = 0; partition < kPartitions; ++partition) {
      each_entry({partition}, *workers_[0], [&](uint64_t, Entry entry, bool) { visit(entry.key()); });
    }
  };
  dense_ = DenseIntegers::of(each_key, std::min(total * 8, setting_.key_quota));
  if (dense_) return true;
  // Beyond this, a lookup would nearly always miss the cache, and grouping by partition is quicker.
  constexpr uint64_t kMostIndexed = 1 << 21;
  if (total > std::min(kMostIndexed, setting_.key_quota / 32)) return false;
  fill_index(total);
  return true;
}

void KeyStore::fill_index(uint64_t keys) {
  index_.reset(keys);
  std::vector<Hashed> pending;
  for (size_t partition = 0; partition < kPartitions; ++partition) {
    pending.clear();
    each_entry({partition}, *workers_[0], [&](uint64_t hash, Entry entry, bool) {
      __builtin_prefetch(&index_.first_slot(hash), 1);
      pending.push_back({hash, entry.bytes()});
    });
    for (const auto& [hash, bytes] : pending) index_.find(hash, Entry(bytes).key()).set(hash, Entry(bytes));
  }
}

void KeyStore::test(unsigned worker, const std::string_view* keys, bool must_exist, size_t count, uint8_t* outcomes) {
  if (!dense_) return test_in_index(*workers_[worker], keys, must_exist, count, outcomes);
  const DenseIntegers& dense = *dense_;
  static_assert(kFalse == 0 && kTrue == 1);
  for (size_t i = 0; i < count; ++i) {
    if (outcomes[i] == kTrue) outcomes[i] = static_cast<uint8_t>(dense.contains(keys[i]) == must_exist);
  }
}

void KeyStore::test_in_index(Worker& worker, const std::string_view* keys, bool must_exist, size_t count,
                             uint8_t* outcomes) const {
  // The slot and then the entry are fetched some rows ahead, so that their misses overlap.
  constexpr size_t kAhead = 24;
  Hashed* hashed = worker.hashed.room(count);
  for (size_t lead = 0; lead < count + 2 * kAhead; ++lead) {
    if (lead < count) {
      hashed[lead].hash = hash_bytes(keys[lead]);
      __builtin_prefetch(&index_.first_slot(hashed[lead].hash));
    }
    // At first these two wrap around, and so are past the end.
    const size_t middle = lead - kAhead;
    const size_t row = lead - 2 * kAhead;
    if (middle < count) __builtin_prefetch(index_.first_slot(hashed[middle].hash).entry().bytes());
    if (row < count && outcomes[row] == kTrue) {
      const bool exists = static_cast<bool>(index_.find(hashed[row].hash, keys[row]));
      outcomes[row] = exists == must_exist ? kTrue : kFalse;
    }
  }
}

void KeyStore::find_repeats(Metric& out) {
  each_slice(*this, [&](unsigned number, const Slice& slice) {
    if (entries(slice.partition) < 2) return;
    Worker& worker = *workers_[number];
    const size_t gathered = gather(slice, worker);
    group(keep_possible_repeats(worker.hashed.data(), gathered, worker.filter), worker);
  });
  Clashes clashes;
  for (const auto& worker : workers_) {
    worker->tally.add_to(out);
    clashes.duplicate_count += worker->clashes.duplicate_count;
    clashes.duplicated_values += worker->clashes.duplicated_values;
  }
  out.failed += clashes.losers(keep_);
  out.own = clashes;
}

void KeyStore::look_up_in(KeyStore& other, bool must_exist, Metric& out) {
  other.each_slice(*this, [&](unsigned number, const Slice& slice) {
    if (entries(slice.partition) == 0) return;
    Worker& theirs = *other.workers_[number];
    other.group(other.gather(slice, theirs), theirs);
    Tally& tally = workers_[number]->tally;
    each_entry(slice, *workers_[number], [&](uint64_t hash, Entry entry, bool) {
      if (static_cast<bool>(theirs.table.find(hash, entry.key())) == must_exist) return;
      ++tally.failed;
      tally.note_failure(entry.row(), entry.key());
    });
  });
  for (const auto& worker : workers_) worker->tally.add_to(out);
}

void KeyStore::add_bad_values_to(ValueCounts& total) const {
  for (const auto& worker : workers_) total.merge(worker->tally.bad_values);
}

}  // namespace sluice
