#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "exec/native/groups/group_table.h"
#include "exec/native/job.h"
#include "exec/native/keys/encode.h"
#include "exec/native/keys/partitions.h"

namespace sluice {

/// What makes the groups of one table.
struct GroupKeys {
  std::vector<ExprPtr> keys;
  /// The keys of another table that these meet, or none.
  std::vector<ExprPtr> partners;
};

/// One thread's numbers for the groups that it meets in a scan. What it gives lasts until the next batch.
class GroupNumbering {
 public:
  struct Numbered {
    /// For each row. It is kNoGroup where there was no room for another.
    const GroupId* groups = nullptr;
    bool is_complete = true;
  };

  GroupNumbering(const GroupKeys& keys, uint64_t most_groups);

  /// Comes first for each batch. Returns Rows::unreadable_groups.
  const uint8_t* start(Rows& rows);
  /// The encoded key of each row.
  const std::string_view* keys(Rows& rows);
  Numbered number(Rows& rows);

  [[nodiscard]] const GroupTable& table() const { return table_; }
  /// After the scan, and before groups_in().
  void sort_into_partitions();
  [[nodiscard]] std::span<const GroupId> groups_in(size_t partition) const { return by_partition_[partition]; }

 private:
  std::span<const Vector* const> parts(Rows& rows);
  /// The key's column, if the key is nothing more than that and it has a dictionary.
  [[nodiscard]] const Vector* coded_key(const Rows& rows) const;
  bool number_by_dictionary(const Vector& stored, size_t count, GroupId* groups);

  GroupKeys by_;
  GroupTable table_;
  // Of the batch at hand, once they have been asked for.
  std::vector<const Vector*> parts_;
  const std::string_view* keys_ = nullptr;

  KeyEncoder encoder_;
  std::vector<VectorStore> typed_parts_;
  Buffer<uint8_t> unreadable_;
  Buffer<GroupId> groups_;

  uint64_t dictionary_id_ = 0;
  /// For each entry, and last for a missing value.
  std::vector<GroupId> groups_of_entries_;
  bool all_entries_have_groups_ = true;

  std::vector<std::vector<GroupId>> by_partition_;
};

}  // namespace sluice
