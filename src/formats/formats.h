// The way in to each format.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/row_writer.h"
#include "store/file.h"
#include "table/source.h"

struct ArrowArrayStream;

namespace sluice {

class GeneralReader;
class RarePages;
struct Split;

using OpenSource = std::unique_ptr<Source>(const std::shared_ptr<const File>& file, const OpenRequest& open_request);

OpenSource open_csv;
/// JSON Lines, or an array of objects.
OpenSource open_json;
OpenSource open_parquet;

/// What lives in libsluice_formats. Loading Arrow takes longer than checking a small file does, so that library is
/// loaded only when one of these is needed.
struct Formats {
  /// Call it within guarded().
  std::unique_ptr<GeneralReader> (*general_parquet_reader)(const File& file);
  std::unique_ptr<RarePages> (*rare_parquet_pages)();
  OpenSource* open_arrow;
  OpenSource* open_xlsx;
  /// The object at an `s3://` URL, or if there is none, those that it stands for as a folder or a glob. Sets all but
  /// their `name`. `query` holds the settings of Arrow's S3 URIs, such as `?region=eu-west-1`. Errors call the URL
  /// `shown`.
  std::vector<std::shared_ptr<File>> (*list_objects)(const std::string& url, const std::string& query,
                                                     const std::string& shown);
  /// Reads a stream to its end, into a temporary file.
  std::unique_ptr<Source> (*spool_stream)(ArrowArrayStream* stream, const Resources& resources);

  OpenRowWriter* parquet_writer;
  void (*split_parquet)(const File& file, const Split& split);
  void (*split_arrow)(const File& file, const Split& split);
};

/// Loads the library on first use. Throws Error if it is not installed beside this one.
const Formats& formats();

}  // namespace sluice
