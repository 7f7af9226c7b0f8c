// Where Arrow's library meets Sluice: its files, and its statuses.
#pragma once

#include <arrow/io/interfaces.h>
#include <arrow/result.h>

#include <memory>
#include <string>
#include <utility>

#include "base/descriptor.h"
#include "base/fail.h"
#include "source/arrow/arrow_type.h"
#include "source/file.h"

namespace sluice {

/// Throws if `status` is not OK. Call it within guarded().
void check(const arrow::Status& status);

template <typename T>
T unwrap(arrow::Result<T> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

std::shared_ptr<arrow::io::RandomAccessFile> arrow_input(const File& file);
/// Buffered. Close() flushes it and leaves `out` open.
std::shared_ptr<arrow::io::OutputStream> arrow_output(const Descriptor& out);

struct Split;
/// The schema of the bad rows.
std::shared_ptr<arrow::Schema> with_added_columns(const arrow::Schema& schema, const Split& split);

Owned<ArrowSchema> export_schema(const arrow::Schema& schema);
Owned<ArrowArray> export_batch(const arrow::RecordBatch& batch);

}  // namespace sluice
