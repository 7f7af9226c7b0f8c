// One table, made of one source or of many files.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "store/locate.h"
#include "table/row_id.h"
#include "table/source.h"

namespace sluice {

class Table {
 public:
  struct Part {
    /// Null for a frame or a database.
    std::shared_ptr<const File> file;
    FileFormat format = FileFormat::Arrow;
    Partition partition;
    std::shared_ptr<Source> source;
  };

  /// Batch::columns is here indexed by position in columns(); those that were not asked for mean nothing.
  using Consumer = std::function<void(unsigned worker, size_t part, const Batch& batch)>;

  /// Opens the files and matches their columns by name.
  Table(const std::vector<FoundFile>& files, const OpenRequest& open_request);
  explicit Table(std::shared_ptr<Source> source);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  /// The columns that are not in every file.
  [[nodiscard]] std::vector<std::string> notes() const;

  /// How many threads the scan is worth, and has memory for.
  [[nodiscard]] unsigned workers(const ScanRequest& request) const;
  /// Hands every row to `consume`, on workers(request) threads. One thread gets them in order.
  /// Returns the number of rows. `name` is for Progress. `only`, which is ascending, can leave out some parts.
  uint64_t scan(const ScanRequest& request, const std::string& name, const Consumer& consume,
                std::span<const size_t> only = {}) const;
  /// The same for one part, on the calling thread.
  void scan_part(size_t part, const ScanRequest& request, const std::function<void(const Batch&)>& consume) const;

  /// The given rows (ascending and distinct), after a scan.
  [[nodiscard]] std::vector<Record> fetch(std::span<const RowId> ids, const Resources& resources) const;

 private:
  class Widener;
  static constexpr size_t kAbsent = SIZE_MAX;

  void merge_columns();
  [[nodiscard]] size_t position_in(size_t part, size_t column) const {
    return column < positions_[part].size() ? positions_[part][column] : kAbsent;
  }
  [[nodiscard]] ScanRequest request_for(size_t part, const ScanRequest& request) const;

  std::vector<Part> parts_;
  std::vector<std::string> passed_over_;
  std::vector<Column> columns_;
  /// For each part and column: its position among the source's columns, or past them among the partition's, or kAbsent.
  std::vector<std::vector<size_t>> positions_;
};

}  // namespace sluice
