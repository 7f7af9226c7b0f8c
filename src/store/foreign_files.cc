#include "store/foreign_files.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "store/file_format.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

bool is_named_columnar(const std::shared_ptr<File>& file) {
  const std::optional<FileFormat> format = format_by_name(file->path);
  return format && is_columnar(*format);
}

/// Among text files, `manifest.csv` may well be data. Among columnar ones it cannot be.
bool is_manifest(const File& file, bool among_columnar) {
  const std::string name = lower(file.path.substr(file.path.rfind('/') + 1));
  if (name.ends_with("manifest") || name == "manifest.json" || name == "manifest.checksum") return true;
  return among_columnar && name.find("manifest") != std::string::npos && !is_columnar(format_of(file));
}

}  // namespace

bool TableLog::is_shown_by(std::string_view name) const {
  if (folder != "metadata") return true;
  // Anyone may call a folder that, so it takes one of Iceberg's own files.
  return name.ends_with(".metadata.json") || name.ends_with(".metadata.json.gz") || name.ends_with("-m0.avro") ||
         name == "version-hint.text";
}

void TableLog::refuse(const std::string& location) const {
  fail("{} has files of {}, and only its {} folder tells which of them are live; read it with Spark, or name the files",
       location, owner, folder);
}

void require_no_log(const fs::path& folder, const std::string& location) {
  for (const TableLog& log : kTableLogs) {
    std::error_code ignored;
    const fs::path place = folder / log.folder;
    if (!fs::is_directory(place, ignored)) continue;
    if (log.is_shown_by("")) log.refuse(location);
    for (const fs::directory_entry& entry : fs::directory_iterator(place, ignored)) {
      if (log.is_shown_by(entry.path().filename().string())) log.refuse(location);
    }
  }
}

std::vector<std::string> drop_foreign_files(std::vector<std::shared_ptr<File>>& files) {
  const bool among_columnar = std::ranges::any_of(files, is_named_columnar);
  const auto is_foreign = [&](const std::shared_ptr<File>& file) { return is_manifest(*file, among_columnar); };
  std::vector<std::string> dropped;
  if (!std::ranges::all_of(files, is_foreign)) {
    for (const auto& file : files) {
      if (is_foreign(file)) dropped.push_back(file->name);
    }
    std::erase_if(files, is_foreign);
  }
  if (!among_columnar) return dropped;
  for (const auto& file : files) {
    if (file->size == 0 || is_columnar(format_of(*file))) continue;
    fail("{} lies among Parquet or Arrow files, but is not one; name the table's files with a glob such as *.parquet",
         file->name);
  }
  return dropped;
}

}  // namespace sluice
