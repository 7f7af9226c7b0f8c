#include "store/file_format.h"

#include <algorithm>
#include <string>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "store/file.h"

namespace sluice {
namespace {

using namespace std::string_view_literals;

enum class Structure { DelimitedText, JsonText, Columns, Sheets };

struct FormatEntry {
  FileFormat format;
  Structure structure;
  std::vector<std::string_view> names;
  std::vector<std::string_view> extensions;
  /// Whether a file that starts with these bytes has this format. Null if they cannot tell.
  bool (*starts_so)(std::string_view start);
};

bool starts_as_json(std::string_view start) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (start.starts_with(kByteOrderMark)) start.remove_prefix(kByteOrderMark.size());
  start = trim_unicode(start);
  if (start.starts_with('[')) start = trim_unicode(start.substr(1));
  return start.starts_with('{') || start == "]";
}

/// A CSV header may start with `PAR1` too, but is not followed by a page's header or by binary data.
bool starts_as_parquet(std::string_view start) {
  const bool is_binary = start.find('\0') != std::string_view::npos;
  return start.starts_with("PAR1\x15") || (start.starts_with("PAR1") && is_binary);
}

/// An IPC file, or a stream.
bool starts_as_arrow(std::string_view start) {
  return start.starts_with("ARROW1\0\0"sv) || start.starts_with("\xFF\xFF\xFF\xFF");
}

/// A ZIP archive, or an old or encrypted workbook, of which the reader has more to say.
bool starts_as_workbook(std::string_view start) {
  return start.starts_with("PK\x03\x04") || start.starts_with("\xD0\xCF\x11\xE0");
}

const std::vector<FormatEntry>& entries() {
  using enum FileFormat;
  using enum Structure;
  static const std::vector<FormatEntry> all = {
      // A file named `.tsv` need not hold tabs, so its delimiter is looked for as any other's is.
      {Csv, DelimitedText, {"csv"}, {".csv", ".tsv"}, nullptr},
      {Tsv, DelimitedText, {"tsv"}, {}, nullptr},
      {Json, JsonText, {"json", "jsonl", "ndjson"}, {".json", ".jsonl", ".ndjson"}, starts_as_json},
      {Parquet, Columns, {"parquet"}, {".parquet", ".pq"}, starts_as_parquet},
      {Arrow, Columns, {"arrow", "ipc", "feather"}, {".arrow", ".arrows", ".ipc", ".feather"}, starts_as_arrow},
      {Xlsx, Sheets, {"xlsx"}, {".xlsx", ".xlsm"}, starts_as_workbook},
  };
  return all;
}

Structure structure_of(FileFormat format) {
  for (const FormatEntry& entry : entries()) {
    if (entry.format == format) return entry.structure;
  }
  unreachable();
}

}  // namespace

bool is_delimited(FileFormat format) { return structure_of(format) == Structure::DelimitedText; }

bool is_plain_text(FileFormat format) { return is_delimited(format) || structure_of(format) == Structure::JsonText; }

bool is_columnar(FileFormat format) { return structure_of(format) == Structure::Columns; }

bool has_header_line(FileFormat format) { return is_delimited(format) || structure_of(format) == Structure::Sheets; }

std::vector<std::string_view> format_names() {
  std::vector<std::string_view> names;
  for (const FormatEntry& entry : entries()) names.insert(names.end(), entry.names.begin(), entry.names.end());
  return names;
}

FileFormat format_named(std::string_view name) {
  for (const FormatEntry& entry : entries()) {
    if (std::ranges::find(entry.names, name) != entry.names.end()) return entry.format;
  }
  unreachable();
}

std::optional<FileFormat> format_by_name(std::string_view path) {
  const std::string name = lower(without_compression(path));
  const auto ends_the_name = [&](std::string_view extension) { return name.ends_with(extension); };
  for (const FormatEntry& entry : entries()) {
    if (std::ranges::any_of(entry.extensions, ends_the_name)) return entry.format;
  }
  return std::nullopt;
}

FileFormat format_of(const File& file) {
  if (const auto named = format_by_name(file.path)) return *named;
  char bytes[256];
  const size_t size = open_text(file, "")->read_at(0, bytes, sizeof bytes);
  const std::string_view start(bytes, size);
  if (start.starts_with("SQLite format 3\0"sv))
    fail("{} is a SQLite database: write sqlite:///{} and name the `table`", file.name, file.name);
  for (const FormatEntry& entry : entries()) {
    if (entry.starts_so != nullptr && entry.starts_so(start)) return entry.format;
  }
  return FileFormat::Csv;
}

}  // namespace sluice
