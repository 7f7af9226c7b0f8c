#include "history/row_identity.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/digest.h"
#include "base/fail.h"
#include "base/os/descriptor.h"
#include "base/text.h"

namespace sluice::history {
namespace {

constexpr size_t kLongestKey = 4096;
constexpr size_t kDigitsKept = 32;

/// One that is there stays.
void create_key_file(const std::string& path) {
  const int fd = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (fd >= 0) Descriptor(fd, path).write(random_key());
}

std::string key_in(const std::string& path, bool may_create) {
  if (const char* given = std::getenv("SLUICE_HISTORY_KEY"); given != nullptr && *given != '\0') return given;
  if (path.empty()) return "";
  try {
    if (may_create) create_key_file(path);
    return read_small_file(path, kLongestKey);
  } catch (const Error&) {
    return "";
  }
}

/// The same in any order of the columns.
std::string joined(std::vector<std::string> cells) {
  std::ranges::sort(cells);
  return join(cells, ",");
}

}  // namespace

std::string key_of(const Database& database) {
  const std::optional<Row> row = database.first_row("SELECT value FROM facts WHERE name = 'row_key'");
  if (!row) fail("{} is damaged: it has no key", database.name());
  return row->text(0);
}

const std::string& OuterKey::get() {
  if (!key_) key_ = key_in(path_, may_create_);
  return *key_;
}

RowIdentities::RowIdentities(const Database& database, OuterKey& outer_key, const MaskedFields& masks)
    : key_(key_of(database)), outer_key_(outer_key), masks_(masks.own), hides_malformed_(!masks.empty()) {}

std::string RowIdentities::next(const std::string& check_ids, const Record& row) {
  std::vector<std::string> open;
  std::vector<std::string> masked;
  if (row.malformed) (hides_malformed_ ? masked : open).push_back(quote(*row.malformed));
  for (const Record::Field& field : row.fields) {
    if (field.child || field.value.missing()) continue;
    (masks_.touches(field.name) ? masked : open).push_back(quote(fold(field.name)) + quote(to_cell(field.value).text));
  }
  std::string text = format("{};{};", check_ids, joined(std::move(open)));
  if (!masked.empty() && !outer_key_.get().empty()) text += keyed_digest(outer_key_.get(), joined(std::move(masked)));
  const std::string digest = keyed_digest(key_, text).substr(0, kDigitsKept);
  int& copy = copies_[digest];
  ++copy;
  return format("row {} {}", digest, copy);
}

}  // namespace sluice::history
