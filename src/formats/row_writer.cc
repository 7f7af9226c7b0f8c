#include "formats/row_writer.h"

#include "base/assert.h"
#include "base/text.h"
#include "formats/csv/row_writer.h"
#include "formats/formats.h"
#include "formats/json/row_writer.h"
#include "store/text_sink.h"

namespace sluice {
namespace {

bool names_tsv(const std::string& path) {
  const bool compressed = compression_by_name(path) != Compression::None;
  return lower(compressed ? path.substr(0, path.rfind('.')) : path).ends_with(".tsv");
}

}  // namespace

bool has_row_writer(FileFormat format) {
  switch (format) {
    case FileFormat::Csv:
    case FileFormat::Tsv:
    case FileFormat::Json:
    case FileFormat::Parquet:
      return true;
    case FileFormat::Arrow:
    case FileFormat::Xlsx:
      return false;
  }
  unreachable();
}

std::unique_ptr<RowWriter> row_writer(const std::string& path, OutputStream& out, const std::vector<Column>& columns) {
  if (format_by_name(path) == FileFormat::Parquet) return formats().parquet_writer(out, columns);
  auto sink = text_sink(out, compression_by_name(path));
  if (format_by_name(path) == FileFormat::Json) return json_lines_writer(std::move(sink), columns);
  const char delimiter = names_tsv(path) ? '\t' : ',';
  return csv_writer(std::move(sink), columns, delimiter);
}

}  // namespace sluice
