#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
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
  /// How many groups one thread may hold.
  uint64_t most_groups = 0;

  bool operator==(const GroupKeys&) const = default;
};

/// One thread's numbers for the groups that it meets in a scan. Measures that group by the same keys share it, and each
/// batch is looked at once. What it gives lasts until the next batch.
class GroupNumbering {
 public:
  struct Numbered {
    /// For each row. It is kNoGroup where there was no room for another.
    const GroupId* groups = nullptr;
    bool is_complete = true;
  };

  explicit GroupNumbering(const GroupKeys& keys);

  /// As Rows::unreadable_groups.
  const uint8_t* unreadable(Rows& rows);
  /// The encoded key of each row.
  const std::string_view* keys(Rows& rows);
  Numbered number(Rows& rows);

  [[nodiscard]] const GroupTable& table() const { return table_; }
  /// After the scan, and before groups_in().
  void sort_into_partitions();
  [[nodiscard]] std::span<const GroupId> groups_in(size_t partition) const { return by_partition_[partition]; }

 private:
  /// What is known of the batch at hand.
  struct Known {
    std::optional<RowId> first_row;
    std::vector<const Vector*> parts;
    const std::string_view* keys = nullptr;
    Numbered numbered;
  };

  void turn_to(const Rows& rows);
  std::span<const Vector* const> parts(Rows& rows);
  /// The key's column, if the key is nothing more than that and it has a dictionary.
  [[nodiscard]] const Vector* coded_key(const Rows& rows) const;
  bool number_by_dictionary(const Vector& stored, size_t count, GroupId* groups);

  GroupKeys by_;
  GroupTable table_;
  Known batch_;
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

/// For each thread.
using GroupNumberings = std::vector<GroupNumbering>;

/// Those of the measures that are taken together.
class SharedNumberings {
 public:
  std::shared_ptr<GroupNumberings> for_keys(const GroupKeys& keys, unsigned workers);

 private:
  std::vector<std::pair<GroupKeys, std::weak_ptr<GroupNumberings>>> known_;
};

}  // namespace sluice
