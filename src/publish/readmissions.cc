#include "publish/readmissions.h"

#include <fcntl.h>

#include <fstream>
#include <map>

#include "base/buffer.h"
#include "base/fail.h"
#include "base/os/descriptor.h"
#include "store/local/access.h"
#include "store/store.h"

namespace sluice {
namespace {

constexpr int kListVersion = 1;

std::filesystem::path folder_of_readmissions(const Place& quarantine) { return quarantine.hidden(".readmitted"); }

/// Its own path may hold a masked partition's value.
Place place_among_readmissions(const Place& quarantine, const std::string& name) {
  Place place((folder_of_readmissions(quarantine) / name).string());
  place.name = "the record of the rows readmitted from " + quarantine.name;
  return place;
}

std::string name_of_list(int number) { return format("{}.list", number); }

bool read_original(std::istream& list, OriginalRow& row) {
  size_t cells = 0;
  list >> row.file >> row.row >> row.twins >> row.as_malformed >> cells;
  for (size_t cell = 0; cell < cells && list; ++cell) {
    auto& [name, value] = row.cells.emplace_back();
    list >> name >> value;
  }
  return !list.fail();
}

bool read_list(const std::filesystem::path& path, Readmission& readmission) {
  std::ifstream list(path);
  int version = 0;
  list >> version >> readmission.published_before >> readmission.held_before;
  if (version != kListVersion) return false;
  while (list && !(list >> std::ws).eof()) {
    if (!read_original(list, readmission.originals.emplace_back())) return false;
  }
  return !readmission.originals.empty();
}

std::string text_of_list(const Readmission& readmission) {
  std::string text = format("{} {} {}\n", kListVersion, readmission.published_before, readmission.held_before);
  for (const OriginalRow& row : readmission.originals) {
    text += format("{} {} {} {} {}", row.file, row.row, row.twins, row.as_malformed, row.cells.size());
    for (const auto& [name, value] : row.cells) text += format(" {} {}", name, value);
    text += '\n';
  }
  return text;
}

/// A staged file takes the access of what it replaces, so an empty one goes first.
void create_like(const Place& place, const std::filesystem::path& model) {
  std::error_code ignored;
  std::filesystem::create_directories(place.target.parent_path(), ignored);
  const Descriptor file(place.target, O_CREAT | O_WRONLY, place.name);
  if (const std::optional<Access> access = Access::of(model)) access->give_to(file.fd());
}

}  // namespace

std::vector<Readmission> readmissions_from(const Place& quarantine) {
  const std::filesystem::path folder = folder_of_readmissions(quarantine);
  const std::string name = place_among_readmissions(quarantine, "").name;
  std::map<std::string, std::filesystem::path> files;
  std::error_code problem;
  for (const auto& entry : std::filesystem::directory_iterator(folder, problem))
    files[entry.path().filename()] = entry.path();
  if (problem && problem != std::errc::no_such_file_or_directory && problem != std::errc::not_a_directory)
    fail("cannot read {}: {}", name, problem.message());
  std::vector<Readmission> all;
  for (int number = 1; files.contains(name_of_list(number)); ++number) {
    const std::filesystem::path& list = files.at(name_of_list(number));
    // It was cut short before anything was committed.
    if (std::filesystem::file_size(list, problem) == 0) break;
    Readmission& readmission = all.emplace_back(number);
    const std::string start = format("{}.rows", number);
    const auto rows = files.lower_bound(start);
    if (rows == files.end() || !rows->first.starts_with(start) || !read_list(list, readmission))
      fail("cannot read {}: it is damaged", name);
    readmission.rows_file = rows->second;
  }
  return all;
}

size_t count_readmissions(const Place& quarantine) {
  const std::filesystem::path folder = folder_of_readmissions(quarantine);
  for (int number = 1;; ++number) {
    std::error_code problem;
    if (std::filesystem::file_size(folder / name_of_list(number), problem) == 0 || problem) return number - 1;
  }
}

void store_readmission(const Place& quarantine, Readmission& readmission, const File& rows,
                       const std::filesystem::path& model) {
  readmission.number = static_cast<int>(readmissions_from(quarantine).size()) + 1;
  remove_readmission(quarantine, readmission);
  const std::string endings = rows.relative.substr(std::min(rows.relative.find('.'), rows.relative.size()));
  const Place copy = place_among_readmissions(quarantine, format("{}.rows{}", readmission.number, endings));
  Buffer<char> bytes;
  const size_t size = rows.open()->read_at(0, bytes.room(rows.size), rows.size);
  create_like(copy, model);
  replace_file(copy, {bytes.data(), size});
  const Place list = place_among_readmissions(quarantine, name_of_list(readmission.number));
  create_like(list, model);
  replace_file(list, text_of_list(readmission));
}

void remove_readmission(const Place& quarantine, const Readmission& readmission) {
  std::error_code ignored;
  const std::filesystem::path folder = folder_of_readmissions(quarantine);
  std::filesystem::remove(folder / name_of_list(readmission.number), ignored);
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    if (entry.path().filename().string().starts_with(format("{}.rows", readmission.number)))
      std::filesystem::remove(entry.path(), ignored);
  }
}

}  // namespace sluice
