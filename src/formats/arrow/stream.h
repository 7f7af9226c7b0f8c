#pragma once

#include <functional>
#include <memory>

#include "formats/arrow/arrow_type.h"

namespace sluice {

/// An Arrow C stream whose failures throw Error.
class ArrowStream {
 public:
  /// Takes it over.
  explicit ArrowStream(ArrowArrayStream* stream) : stream_(stream) {}

  Owned<ArrowSchema> schema();
  /// The next batch that has rows. Empty at the end.
  Owned<ArrowArray> next();
  ArrowArrayStream* get() { return stream_.get(); }

 private:
  void check(int code);

  Owned<ArrowArrayStream> stream_;
};

/// Reads the stream to its end and keeps its batches in memory.
std::unique_ptr<Source> hold_stream(ArrowStream stream);

/// The rows of a small stream.
std::vector<Record> all_rows(ArrowStream stream, const Resources& resources);

/// Visits the rows of a stream of any length, and keeps none. A row has one field for each top-level column.
void for_each_row(ArrowStream stream, const std::function<void(const Record&)>& visit);

}  // namespace sluice
