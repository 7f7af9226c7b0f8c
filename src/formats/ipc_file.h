#pragma once

#include <arrow/ipc/reader.h>

#include <memory>
#include <vector>

#include "source/file.h"

namespace sluice {

/// An Arrow IPC file in either of its forms: with a footer, or as a stream. Failures throw what Arrow throws.
class IpcFile {
 public:
  /// `fields` are the top-level fields to read, in order, or empty for all.
  IpcFile(const File& file, const std::vector<int>& fields);

  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const;
  [[nodiscard]] bool is_stream() const { return stream_ != nullptr; }
  /// A batch, validated, or null past the last. A stream's batches must be asked for in order.
  std::shared_ptr<arrow::RecordBatch> read(uint64_t index);

 private:
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> batches_;
  std::shared_ptr<arrow::ipc::RecordBatchStreamReader> stream_;
  uint64_t taken_ = 0;
};

}  // namespace sluice
