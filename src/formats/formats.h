// The way in to each format.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/row_writer.h"
#include "store/file.h"
#include "table/source.h"
#include "table/table.h"

struct ArrowArrayStream;

namespace sluice {

class GeneralReader;
class RarePages;
struct RowEdits;
struct Split;

using OpenSource = std::unique_ptr<Source>(const std::shared_ptr<const File>& file, const OpenRequest& open_request);

OpenSource open_csv;
/// JSON Lines, or an array of objects.
OpenSource open_json;
OpenSource open_parquet;

/// The readers and writers that live in libsluice_formats. See store/plugin_library.h.
struct Formats {
  /// Call it within guarded().
  std::unique_ptr<GeneralReader> (*general_parquet_reader)(const File& file);
  std::unique_ptr<RarePages> (*rare_parquet_pages)();
  OpenSource* open_arrow;
  OpenSource* open_xlsx;
  /// Reads a stream to its end, into a temporary file.
  std::unique_ptr<Source> (*spool_stream)(ArrowArrayStream* stream, const Resources& resources);

  OpenRowWriter* parquet_writer;
  void (*split_parquet)(const File& file, const Split& split);
  void (*split_arrow)(const File& file, const Split& split);
  void (*edit_columnar)(const Table::Part& part, const RowEdits& edits, OutputStream& out, const Resources& resources);
};

/// Loads the library on first use. Throws Error if it is not installed beside this one.
const Formats& formats();

}  // namespace sluice
