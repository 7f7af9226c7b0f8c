// What quarantine asks of each format: to copy each row of a file, untouched, to one of two files of that format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "base/added_columns.h"
#include "base/output_stream.h"
#include "base/resources.h"
#include "table/failed_rows.h"
#include "table/table.h"

namespace sluice {

// A row's mark says which of the two it goes to.
inline constexpr uint8_t kGoodRow = 0;
inline constexpr uint8_t kBadRow = 1;
/// It goes to neither, since it is not in the excerpt that is being published.
inline constexpr uint8_t kOtherRow = 2;

/// What the columns that bad rows gain are called.
struct AddedNames {
  /// Names that none of the input's `own` columns has.
  static AddedNames beside(const std::vector<std::string>& own);

  bool operator==(const AddedNames&) const = default;

  std::string file{kFileColumn};
  std::string row{kRowColumn};
  std::string failed_checks{kFailedChecksColumn};
};

/// The rows of one of a table's files that are set aside. They count from 0 within the file. Any thread may call it.
class BadRows {
 public:
  /// `set_aside` must outlive it, and so must the part's `excerpt`, if it has one.
  BadRows(const FailedRows& set_aside, size_t part, std::string file_name, AddedNames added,
          const Excerpt* excerpt = nullptr)
      : set_aside_(set_aside),
        part_(part),
        file_name_(std::move(file_name)),
        added_(std::move(added)),
        excerpt_(excerpt) {}

  /// Writes the mark of each of `count` rows.
  void mark(uint64_t first, size_t count, uint8_t* marks) const;
  /// Whether any of those rows goes to either file.
  [[nodiscard]] bool takes_any(uint64_t first, uint64_t count) const;

  [[nodiscard]] const AddedNames& added() const { return added_; }
  // What those columns hold:
  [[nodiscard]] const std::string& file_name() const { return file_name_; }
  static int64_t row_number(uint64_t row) { return static_cast<int64_t>(row + 1); }
  [[nodiscard]] std::string failed_checks(uint64_t row) const { return set_aside_.checks_of(row_id(part_, row)); }

 private:
  const FailedRows& set_aside_;
  size_t part_;
  std::string file_name_;
  AddedNames added_;
  const Excerpt* excerpt_;
};

/// For a half that nobody wants.
class Nowhere final : public OutputStream {
 public:
  void write(std::string_view /*bytes*/) override {}
};

/// The split of a columnar file. Text has formats/text/split.h.
struct Split {
  /// Null if no row is to be copied, so that only an empty `bad` is wanted.
  OutputStream* good = nullptr;
  OutputStream& bad;
  const BadRows& bad_rows;
  Resources resources;
  /// If set, it is told the name of the column in which both halves store a pandas RangeIndex.
  std::function<void(const std::string&)> on_index;
};

/// For a Parquet or an Arrow file.
void split_columnar(const Table::Part& part, const Split& split);

/// The column in which a split of this file would store its pandas RangeIndex. Empty if it has none.
std::string index_stored_by_split(const Table::Part& part, const Resources& resources);

/// Before a file is copied whole: throws Error for damage that it lets be seen, in parts that no check has read.
void require_sound_as_stored(const Table::Part& part, const Resources& resources);

}  // namespace sluice
