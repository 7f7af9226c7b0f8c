// One table, made of one source or of many files.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "store/locate.h"
#include "table/row_id.h"
#include "table/row_set.h"
#include "table/source.h"

namespace sluice {

/// Where a table's rows live.
enum class Residence {
  Files,     ///< On disk or in a bucket. Each part has its `file`.
  Memory,    ///< In a frame of the caller's.
  Database,  ///< Behind a session of the run's, which stays open as long as the table does.
  Engine,    ///< In an engine of the caller's, such as Spark, which they never leave. They cannot be scanned.
};

/// Some of the rows of a source.
struct Excerpt {
  std::shared_ptr<Source> whole;
  /// Counted within the source. It may be left empty for a table that is not published.
  RowSet rows;
};

class Table {
 public:
  struct Part {
    /// Null for a frame or a database.
    std::shared_ptr<const File> file;
    /// Frames and databases give their rows as Arrow.
    FileFormat format = FileFormat::Arrow;
    Partition partition;
    std::shared_ptr<Source> source;
    /// Set if `source` gives only some of the rows, which keep their numbers.
    std::shared_ptr<const Excerpt> excerpt;

    /// The source of all the file's rows, which is of its format's own class.
    [[nodiscard]] Source& whole() const { return excerpt ? *excerpt->whole : *source; }
  };

  /// Batch::columns is here indexed by position in columns(); those that were not asked for mean nothing.
  using Consumer = std::function<void(unsigned worker, size_t part, const Batch& batch)>;

  /// Matches the columns of opened files by name. `passed_over` is as in FileListing.
  Table(std::vector<Part> files, std::vector<std::string> passed_over);
  explicit Table(std::shared_ptr<Source> source);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

  [[nodiscard]] Residence residence() const;
  [[nodiscard]] FileFormat first_format() const { return parts_.front().format; }
  /// Set if measurements can be taken where the rows live.
  [[nodiscard]] Remote* remote() const { return parts_.front().source->remote(); }
  /// Whether a scan must first fetch the rows from a server, which could have measured them where they are.
  [[nodiscard]] bool scan_fetches_rows() const { return residence() == Residence::Database && remote() != nullptr; }
  /// Set if SQL can name its rows.
  [[nodiscard]] const SqlSource* sql() const { return parts_.front().source->sql(); }

  /// Where one of columns() stands among those of a part's source. Nothing if the source lacks it.
  [[nodiscard]] std::optional<size_t> stored_position(size_t part, size_t column) const;
  /// The same table with these parts in place of its own, and with more to say in its notes().
  [[nodiscard]] std::unique_ptr<Table> with_parts(std::vector<Part> parts, std::vector<std::string> notes = {}) const;

  /// What the user should know of how it was read, after a scan.
  [[nodiscard]] std::vector<std::string> notes() const;
  /// Source::empty_rows(), over all parts.
  [[nodiscard]] uint64_t empty_rows() const;
  /// Source::why_malformed(), for a malformed record from fetch().
  [[nodiscard]] std::string why_malformed(const Record& record) const;

  /// How many threads the scan is worth, and has memory for.
  [[nodiscard]] unsigned workers(const ScanRequest& request) const;
  /// Hands every row to `consume`, on workers(request) threads. One thread gets them in order.
  /// Returns the number of rows. `name` is for Progress. `only`, which is ascending, can leave out some parts.
  uint64_t scan(const ScanRequest& request, const std::string& name, const Consumer& consume,
                std::span<const size_t> only = {}) const;
  /// The same for one part, on the calling thread.
  void scan_part(size_t part, const ScanRequest& request, const std::function<void(const Batch&)>& consume) const;

  /// Reads no further than the first row.
  [[nodiscard]] bool has_rows(const Resources& resources) const;

  /// The given rows (ascending and distinct), after a scan.
  [[nodiscard]] std::vector<Record> fetch(std::span<const RowId> ids, const Resources& resources) const;

 private:
  class ColumnMerger;
  class ParallelScan;
  class Widener;
  static constexpr size_t kAbsent = SIZE_MAX;

  void merge_columns();
  [[nodiscard]] std::vector<std::string> notes_of_absent_columns() const;
  /// What a part has in a column that its source lacks: its folder's value, or a missing one.
  [[nodiscard]] Value supplied_value(size_t part, size_t column) const;
  /// Gives a record from a part's source the table's columns, under the table's names.
  void widen(size_t part, Record& record) const;
  [[nodiscard]] size_t position_in(size_t part, size_t column) const {
    return column < positions_[part].size() ? positions_[part][column] : kAbsent;
  }
  [[nodiscard]] ScanRequest request_for(size_t part, const ScanRequest& request) const;

  std::vector<Part> parts_;
  std::vector<std::string> passed_over_;
  std::vector<std::string> added_notes_;
  std::vector<Column> columns_;
  /// For each part and column: its position among the source's columns, or past them among the partition's, or kAbsent.
  std::vector<std::vector<size_t>> positions_;
};

}  // namespace sluice
