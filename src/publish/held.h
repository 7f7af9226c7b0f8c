// Rows in quarantine may be the only copy, so those of another input are moved aside rather than replaced.
//
// While a quarantine holds rows, the file `.NAME.sluice.held` beside it has the one line `INPUT ROWS STATE`:
//
//   INPUT   a digest of the paths, the sizes and the bytes of the files that the rows are from
//   ROWS    how many are held
//   STATE   a digest of the names, the sizes and the times of the quarantine's own files. If it no longer fits, the
//           record counts for nothing, and the rows are of an unknown input
//
// Rows move to `_earlier/20270131T080000Z-NAME` beside the quarantine, with `Z.2-` and so on if that is taken.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "plan/planner.h"
#include "sluice/result.h"
#include "store/store.h"

namespace sluice {

/// A path in `_earlier/` such as what is at a quarantine path would move to now.
std::filesystem::path earlier_path(const Place& quarantine);

/// What stands at a quarantine path.
struct HeldBefore {
  std::string description;
  /// Whether a commit moves it to `_earlier/`, rather than replace it.
  bool is_kept = false;
};

/// Something must be there. It is for a dry run, which has no HeldRows.
HeldBefore held_before(const Place& quarantine, const PlannedTable& table, const Resources& resources);

/// The record's INPUT. Empty if there is none that fits what is at the path.
std::string input_of_held_rows(const Place& quarantine);
/// For what is at the path now. With no `input` or no `rows`, it leaves none. It never throws Error.
void write_held_record(const Place& quarantine, const std::string& input, uint64_t rows);

/// One run's commit to a quarantine path. While that holds rows, a hidden file beside it says which input they are of.
class HeldRows {
 public:
  /// `staged` holds `rows` of the table's. All must outlive this.
  HeldRows(const PlannedTable& table, const std::vector<std::string>& masked, Staged& staged, uint64_t rows,
           const Resources& resources);

  /// With the destination locked: decides what becomes of what is there, and says so in `written`.
  void prepare(Written& written);
  /// If this throws Error, the destination is as it was.
  void commit();
  /// After that. It never throws Error.
  void write_record();

 private:
  const std::string& input_digest();
  void make_room(Written& written);

  const PlannedTable& table_;
  const std::vector<std::string>& masked_;
  Staged& staged_;
  uint64_t rows_;
  const Resources& resources_;
  std::optional<std::string> input_digest_;
  /// Where what is there moves to. Empty if it is replaced.
  std::filesystem::path kept_;
};

}  // namespace sluice
