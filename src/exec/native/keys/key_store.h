// Exact grouping of keys, in bounded memory.
//
// During a scan each thread only appends its keys to its own partitions. Afterwards each partition is grouped in a
// table small enough for the cache. Rows with one key meet in pairs, like a knock-out: the loser fails at once and
// only the winner is kept. So the result does not depend on who meets first, and no group is ever held whole.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "exec/native/job.h"
#include "exec/native/keys/dense_integers.h"
#include "exec/native/keys/key_table.h"

namespace sluice {

class KeyStore {
 public:
  enum class Repeats : uint8_t {
    Fail,    ///< As `keep` says.
    Merge,   ///< For the keys that are looked in.
    Retain,  ///< For the keys that are looked up, each of whose rows may fail.
  };

  /// `ranked` says that each key is followed by a rank, which orders a clash before the row does.
  KeyStore(const JobSetting& setting, Repeats repeats, Keep keep = Keep::First, bool ranked = false);
  ~KeyStore();

  /// Adds the key of each row whose byte in `take` is kTrue. Each worker is one thread.
  void add(unsigned worker, const std::string_view* keys, const uint8_t* take, size_t count, RowId first);

  /// The same for Repeats::Fail, where row i's key is `keys[codes[i]]`. While `dictionary_id` stays the same, so do the
  /// keys, though the last may be left out, and the rows ascend.
  void add_coded(unsigned worker, std::span<const std::string_view> keys, uint64_t dictionary_id, const uint32_t* codes,
                 const uint8_t* take, size_t count, RowId first);

  /// After the last add(): puts the keys in one table, if there are few enough. Then test() can be used.
  bool try_to_index();
  /// Sets each kTrue of `outcomes` to whether the row's key is here, or with `must_exist` false, is not.
  void test(unsigned worker, const std::string_view* keys, bool must_exist, size_t count, uint8_t* outcomes);

  /// Adds the clashes to the failed rows and the counts of `out`.
  void find_repeats(Metric& out);
  /// Adds to the failed rows of `out` those whose key is absent from `other`, or with `must_exist` false, present.
  void look_up_in(KeyStore& other, bool must_exist, Metric& out);
  /// After either of those: the keys of the rows that it found to fail.
  void add_bad_values_to(ValueCounts& total) const;

 private:
  struct Worker;
  struct Slice;

  /// A row that meets the entry that holds its key.
  struct Newcomer {
    RowId row;
    bool has_clashed = false;
    bool wins;
  };

  [[nodiscard]] uint64_t hash_of(std::string_view key) const;
  [[nodiscard]] bool wins_by_row(RowId row, Entry held) const;
  [[nodiscard]] bool wins(Entry newcomer, Entry held) const;
  /// Fails the loser, and leaves `held` with the winner's row.
  void resolve_clash(Entry held, Newcomer newcomer, Worker& worker) const;
  void add_unless_recent(Worker& worker, const std::string_view* keys, const uint8_t* take, size_t count, RowId first);

  /// Calls `work(worker, slice)` for each slice of the keys that fits in memory, on as many threads as is worthwhile.
  /// `failing` is the store whose rows it may find at fault.
  template <typename Work>
  void each_slice(const KeyStore& failing, Work work);
  template <typename Visit>
  void each_entry(const Slice& slice, Worker& worker, Visit visit) const;
  /// Lists the slice's entries in the worker's `hashed`, and returns how many there are.
  size_t gather(const Slice& slice, Worker& worker);
  /// Puts the first `count` of those in the worker's table, and resolves their clashes.
  void group(size_t count, Worker& worker);

  void fill_index(uint64_t keys);
  void test_in_index(Worker& worker, const std::string_view* keys, bool must_exist, size_t count,
                     uint8_t* outcomes) const;

  [[nodiscard]] uint64_t spilled_bytes(size_t partition) const;
  [[nodiscard]] uint64_t entries(size_t partition) const;
  [[nodiscard]] uint64_t rows() const;
  [[nodiscard]] uint64_t bytes_to_group(size_t partition) const;

  JobSetting setting_;
  Repeats repeats_;
  Keep keep_;
  bool ranked_;
  std::vector<std::unique_ptr<Worker>> workers_;
  // After try_to_index(), one of these.
  std::optional<DenseIntegers> dense_;
  KeyTable index_{false};
};

}  // namespace sluice
