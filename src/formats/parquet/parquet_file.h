// A Parquet file's columns, and which of the two readers takes each.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "formats/parquet/cursor.h"
#include "formats/parquet/footer.h"
#include "store/file.h"
#include "table/source.h"

namespace sluice {

/// The threads of a scan share it. It keeps no file open.
class ParquetFile {
 public:
  /// Reads the footer.
  explicit ParquetFile(std::shared_ptr<const File> file);

  [[nodiscard]] const File& file() const { return *file_; }
  /// For guarded().
  [[nodiscard]] const std::string& error_context() const { return context_; }
  [[nodiscard]] const Footer& footer() const { return footer_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

  /// The column's leaf, if a page cursor may read it.
  [[nodiscard]] std::optional<size_t> own_leaf(size_t column) const { return own_leaves_[column]; }
  /// Loaded when it is first needed, on any thread. Call it within guarded().
  [[nodiscard]] const GeneralReader& general_reader() const;

 private:
  void take_columns_from_leaves();
  void take_columns_from_general_reader();

  std::shared_ptr<const File> file_;
  std::string context_;
  Footer footer_;
  std::vector<Column> columns_;
  std::vector<std::optional<size_t>> own_leaves_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<GeneralReader> general_reader_;
};

}  // namespace sluice
