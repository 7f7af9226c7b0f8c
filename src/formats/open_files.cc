#include "formats/open_files.h"

#include <string>
#include <utility>
#include <vector>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "formats/formats.h"
#include "table/headerless.h"

namespace sluice {
namespace {

OpenSource* reader_of(FileFormat format) {
  switch (format) {
    case FileFormat::Csv:
    case FileFormat::Tsv:
      return open_csv;
    case FileFormat::Json:
      return open_json;
    case FileFormat::Parquet:
      return open_parquet;
    case FileFormat::Arrow:
      return formats().open_arrow;
    case FileFormat::Xlsx:
      return formats().open_xlsx;
  }
  unreachable();
}

/// A field that a folder supplies is not looked for in the file.
OpenRequest without_fields_of(const Partition& partition, OpenRequest open_request) {
  for (const auto& folder : partition) {
    const auto is_its_key = [&](const std::string& field) { return fold(field) == fold(folder.first); };
    std::erase_if(open_request.fields, is_its_key);
    std::erase_if(open_request.other_fields, is_its_key);
  }
  return open_request;
}

}  // namespace

Table::Part open_part(const FoundFile& found, const OpenRequest& open_request) {
  const File& file = *found.file;
  if (file.size == 0) fail("{} is empty", file.name);
  const FileFormat format = open_request.options.format ? *open_request.options.format : format_of(file);
  return {.file = found.file,
          .format = format,
          .partition = found.partition,
          .source = reader_of(format)(found.file, without_fields_of(found.partition, open_request))};
}

std::unique_ptr<Table> open_files(const FileListing& listing, const OpenRequest& open_request) {
  const std::vector<FoundFile>& files = listing.files;
  if (files.size() > kMostParts) fail("a table has more files than the limit of {}", kMostParts);
  std::vector<Table::Part> parts(files.size());
  for_each_index(open_request.resources, files.size(),
                 [&](unsigned, size_t i) { parts[i] = open_part(files[i], open_request); });
  require_headers(parts, open_request);
  return std::make_unique<Table>(std::move(parts), listing.passed_over);
}

}  // namespace sluice
