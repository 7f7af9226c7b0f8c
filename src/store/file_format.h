// The formats of files: what each is called, what sort of file it is, and how a file's format is told.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace sluice {

class File;

/// Each has an entry in file_format.cc, and a reader in formats/open_files.cc.
enum class FileFormat { Csv, Tsv, Json, Parquet, Arrow, Xlsx };

/// CSV or TSV, which differ only in whether the delimiter is looked for.
bool is_delimited(FileFormat format);
/// Whether its records are text, which may be compressed or in another encoding.
bool is_plain_text(FileFormat format);
bool is_columnar(FileFormat format);
/// Whether its columns are named by a first line or row, which may be absent or lie below a title.
bool has_header_line(FileFormat format);

/// Every word that the setting `format` takes.
std::vector<std::string_view> format_names();
/// The format that one of those words stands for.
FileFormat format_named(std::string_view name);

/// What the name says, ignoring `.gz` and `.zst`.
std::optional<FileFormat> format_by_name(std::string_view path);
/// What the name says, or else the first bytes.
FileFormat format_of(const File& file);

}  // namespace sluice
