#pragma once

#include <arrow/ipc/reader.h>

#include <memory>
#include <vector>

#include "formats/arrow/plugin/arrow_pool.h"
#include "store/file.h"

namespace sluice {

/// An Arrow IPC file in either of its forms: with a footer, or as a stream. Failures throw what Arrow throws.
class IpcFile {
 public:
  /// `fields` are the top-level fields to read, in order, or empty for all. Batches past `quota` bytes go to
  /// temporary files. No batch may outlive it.
  IpcFile(const File& file, const std::vector<int>& fields, uint64_t quota = UINT64_MAX);

  [[nodiscard]] std::shared_ptr<arrow::Schema> schema() const;
  [[nodiscard]] bool is_stream() const { return stream_ != nullptr; }
  /// Of all its batches. A stream is used up by this.
  uint64_t count_rows();
  /// Roughly the bytes of the fields that are read, in one batch. It reads the first.
  uint64_t batch_bytes();
  /// A batch, validated, or null past the last. A stream's batches must be asked for in order.
  std::shared_ptr<arrow::RecordBatch> read(uint64_t index);

 private:
  SpillPool memory_;
  ArrowPool pool_;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> batches_;
  std::shared_ptr<arrow::ipc::RecordBatchStreamReader> stream_;
  uint64_t taken_ = 0;
};

}  // namespace sluice
