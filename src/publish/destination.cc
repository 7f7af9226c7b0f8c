#include "publish/destination.h"

#include <filesystem>
#include <set>

#include "base/fail.h"
#include "store/foreign_files.h"
#include "store/store.h"

namespace sluice {
namespace {

/// A file's bytes under another path.
class MovedFile : public File {
 public:
  MovedFile(std::shared_ptr<const File> file, const std::string& new_path) : File(*file), file_(std::move(file)) {
    path = new_path;
  }

  [[nodiscard]] std::unique_ptr<Bytes> open() const override { return file_->open(); }
  void require_unchanged() const override { file_->require_unchanged(); }

 private:
  std::shared_ptr<const File> file_;
};

/// A name does not tell one separator from another.
FileFormat family_of(FileFormat format) { return format == FileFormat::Tsv ? FileFormat::Csv : format; }

void require_name_fits_format(const PlannedTable& table, const Destination& destination) {
  const FileFormat own = family_of(table.data->first_format());
  const bool names_another_format = family_of(format_by_name(destination.path).value_or(own)) != own;
  const bool names_compression = compression_by_name(destination.path) != Compression::None;
  if (names_another_format || (names_compression && !is_plain_text(own)))
    fail("cannot write {}: rows are published in the input's format, and that name says another",
         destination.place.name);
}

void require_distinct_names(const PlannedTable& table, const Destination& destination) {
  std::set<std::string> taken;
  for (const std::string& name : destination.layout.names) {
    const bool escapes = ("/" + name + "/").find("/../") != std::string::npos || name.starts_with('/');
    if (escapes || taken.contains(name))
      fail("cannot publish {} as a folder: its files do not have distinct names below one folder", table.spec.name);
    taken.insert(name);
  }
}

/// Reading a folder passes over some names.
void require_all_are_found(const PlannedTable& table, const Destination& destination) {
  std::vector<std::string> passed_over;
  std::vector<std::shared_ptr<File>> files;
  for (size_t i = 0; i < table.data->parts().size(); ++i) {
    const std::shared_ptr<const File>& file = table.data->parts()[i].file;
    if (is_hidden_path(destination.layout.names[i])) passed_over.push_back(file->name);
    files.push_back(std::make_shared<MovedFile>(file, destination.path_of(i)));
  }
  if (passed_over.empty()) passed_over = drop_foreign_files(files);
  if (passed_over.empty()) return;
  fail("cannot write {}: reading that folder would pass over {} for its name; rename it, or publish it as a file",
       destination.place.name, passed_over[0]);
}

}  // namespace

std::string Destination::path_of(size_t part) const {
  if (!layout.is_folder) return path;
  return (std::filesystem::path(path) / layout.names[part]).string();
}

void require_writable(const PlannedTable& table, const Destination& destination) {
  if (destination.layout.is_folder) {
    store_of(destination.place).require_could_replace_folder(destination.place);
    require_distinct_names(table, destination);
    require_all_are_found(table, destination);
  } else {
    require_name_fits_format(table, destination);
  }
}

}  // namespace sluice
