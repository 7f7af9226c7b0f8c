// Where Arrow's library meets Sluice: its files, and its statuses.
#pragma once

#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <arrow/result.h>
#include <parquet/exception.h>

#include <memory>
#include <string>
#include <utility>

#include "base/fail.h"
#include "base/os/descriptor.h"
#include "base/output_stream.h"
#include "formats/arrow/arrow_type.h"
#include "store/file.h"

namespace sluice {

/// Throws if `status` is not OK, and std::bad_alloc if memory ran out. Call it within guarded().
void check(const arrow::Status& status);

/// Arrow's code is not written to be thrown through, so an Error crosses it as a Status. check() throws it again.
arrow::Status carry(const Error& error);

/// Parquet's library throws some statuses. This treats those as check() does.
template <typename Work>
auto with_statuses(Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const parquet::ParquetStatusException& thrown) {
    check(thrown.status());
    throw;
  }
}

template <typename Work>
auto arrow_guarded(const std::string& context, Work work) -> decltype(work()) {
  return guarded(context, [&] { return with_statuses(work); });
}

template <typename T>
T unwrap(arrow::Result<T> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

std::shared_ptr<arrow::io::RandomAccessFile> arrow_input(const File& file,
                                                         arrow::MemoryPool* pool = arrow::system_memory_pool());
/// Buffered. Close() flushes it and leaves `out` open.
std::shared_ptr<arrow::io::OutputStream> arrow_output(OutputStream& out);
/// The same for a temporary file.
std::shared_ptr<arrow::io::OutputStream> arrow_output(const Descriptor& out);

struct AddedNames;
/// The schema of the bad rows.
std::shared_ptr<arrow::Schema> with_added_columns(const arrow::Schema& schema, const AddedNames& added);

Owned<ArrowSchema> export_schema(const arrow::Schema& schema);
Owned<ArrowArray> export_batch(const arrow::RecordBatch& batch);

}  // namespace sluice
