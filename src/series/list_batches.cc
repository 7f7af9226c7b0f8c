#include "series/list_batches.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include <set>
#include "base/digest.h"
#include "base/fail.h"
#include "base/os/file_status.h"
#include "base/text.h"
#include "store/folder_walk.h"
#include "store/object_store.h"
#include "store/url.h"

namespace sluice {
namespace {

/// For each batch, a line for each of its files.
using FilesByBatch = std::map<std::string, std::vector<std::string>>;

/// `batch` is the pattern for the first `mention`. A name that is not UTF-8 is matched too, byte by byte.
std::unique_ptr<RE2> pattern_of_name(std::string_view glob, const std::string& mention, std::string_view batch) {
  std::string pattern = "(?s)";
  bool has_batch = false;
  while (!glob.empty()) {
    size_t taken = 1;
    if (glob.starts_with(mention)) {
      pattern += has_batch ? ".+" : format("({})", batch);
      has_batch = true;
      taken = mention.size();
    } else if (glob[0] == '*') {
      pattern += ".*?";
    } else if (glob[0] == '?' || (glob[0] == '[' && glob.find(']', 2) != std::string_view::npos)) {
      pattern += '.';
      if (glob[0] == '[') taken = glob.find(']', 2) + 1;
    } else {
      pattern += RE2::QuoteMeta(glob.substr(0, 1));
    }
    glob.remove_prefix(taken);
  }
  return std::make_unique<RE2>(pattern, RE2::Latin1);
}

/// Reads a batch's name out of the paths that one location matches.
class BatchNameReader {
 public:
  /// `below_root` is the location after the folder that its search starts from.
  BatchNameReader(const std::string& below_root, const std::string& mention) : mention_(mention) {
    std::vector<std::string> globs = split(below_root, '/');
    std::erase(globs, "");
    std::erase(globs, ".");
    const auto own =
        std::ranges::find_if(globs, [&](const std::string& glob) { return glob.find(mention) != std::string::npos; });
    if (own == globs.end()) fail("{} must stand in the path of `source`, and not in its settings", mention);
    const auto crossings = std::count(globs.begin(), own, "**");
    first_position_ = own - globs.begin() - crossings;
    has_one_position_ = crossings == 0;
    glob_ = *own;
    const bool touches_wildcard =
        own->find("*" + mention) != std::string::npos || own->find(mention + "*") != std::string::npos;
    // Beside a wildcard, a name could end anywhere. A date shows where.
    if (own->find('*') != std::string::npos)
      patterns_.push_back(
          pattern_of_name(*own, mention, R"(\d{4}-\d\d-\d\d(?:T\d\d)?|\d{4}_\d\d_\d\d|\d{8}(?:\d\d)?)"));
    if (!touches_wildcard) patterns_.push_back(pattern_of_name(*own, mention, ".+?"));
  }

  std::string batch_of(const std::vector<std::string>& names) {
    const size_t end = has_one_position_ ? std::min(first_position_ + 1, names.size()) : names.size();
    for (const std::unique_ptr<RE2>& pattern : patterns_) {
      std::string batch;
      for (size_t position = first_position_; position < end; ++position) {
        if (!RE2::FullMatch(names[position], *pattern, &batch)) continue;
        if (glob_.find('*') != std::string::npos) batch_by_name_[names[position]] = batch;
        return batch;
      }
    }
    fail(
        "a file that `source` matches has no date where {0} stands, and no other name can be told from a wildcard "
        "beside it; "
        "put a mark between them, as in {0}_*.csv",
        mention_);
  }

  /// A path, less the folders above the batch's, which are the suite's and not the batch's.
  [[nodiscard]] std::string from_batch_on(const std::vector<std::string>& names) const {
    const auto above = static_cast<ptrdiff_t>(std::min(first_position_, names.size()));
    return join(std::vector<std::string>(names.begin() + above, names.end()), "/");
  }

  /// A scan reads whatever matches with its batch's name in place, and a wildcard can let that be another's file.
  void require_one_batch_for_each_file() const {
    std::set<std::string> batches;
    std::set<size_t> lengths;
    for (const auto& [name, batch] : batch_by_name_) {
      batches.insert(batch);
      lengths.insert(batch.size());
    }
    for (const auto& [name, batch] : batch_by_name_) {
      for (const size_t length : lengths) {
        for (size_t start = 0; start + length <= name.size(); ++start) {
          const std::string other = name.substr(start, length);
          if (other != batch && batches.contains(other)) refuse_if_it_reads(name, batch, other);
        }
      }
    }
  }

 private:
  void refuse_if_it_reads(const std::string& name, const std::string& batch, const std::string& other) const {
    if (!RE2::FullMatch(name, *pattern_of_name(glob_, mention_, RE2::QuoteMeta(other)))) return;
    fail(
        "one file would be in both of the batches {} and {}; put more of the files' names in `source`, in place of "
        "the wildcard beside {}",
        quote(escape_bad_bytes(batch)), quote(escape_bad_bytes(other)), mention_);
  }

  std::string mention_;
  /// The part of the location that has the mention.
  std::string glob_;
  /// If that has a wildcard: the names of files or folders that it has matched.
  std::map<std::string, std::string> batch_by_name_;
  size_t first_position_ = 0;
  bool has_one_position_ = true;
  std::vector<std::unique_ptr<RE2>> patterns_;
};

/// It leaves out the device, which may change with each mount. The times keep a masked folder from being guessed.
std::string line_for_file(const std::string& name, const std::string& path) {
  const os::FileStatus file = os::status_of(path).value_or(os::FileStatus());
  return format("{} {} {}.{} {}.{}", name, file.size, file.modified.seconds, file.modified.nanoseconds,
                file.changed.seconds, file.changed.nanoseconds);
}

void add_local_batches(const std::string& location, const std::string& base, const std::string& mention,
                       const std::vector<std::string>& masked, FilesByBatch& files) {
  const std::string prefix = location.starts_with('/') ? "" : base;
  const PathPattern pattern(with_any_batch(location, mention), [&](const std::string& start) {
    return start.size() < location.find(mention) && os::status_of(prefix + start);
  });
  BatchNameReader reader(location.substr(pattern.root.size()), mention);
  try {
    walk_folder(prefix + pattern.root, pattern, [&](const WalkedEntry& entry) {
      if (entry.type == std::filesystem::file_type::directory || entry.names.empty() || !pattern.matches(entry.names))
        return;
      files[reader.batch_of(entry.names)].push_back(line_for_file(reader.from_batch_on(entry.names), entry.real));
    });
    reader.require_one_batch_for_each_file();
  } catch (const std::filesystem::filesystem_error& error) {
    fail("cannot list {}: {}", shown_location(error.path1().string(), masked), error.code().message());
  }
}

void add_stored_batches(const std::string& url, const std::string& mention, const std::vector<std::string>& masked,
                        FilesByBatch& files) {
  const ObjectStore* store = object_store_of(url);
  if (store == nullptr) fail("cannot list the batches of {}; name one with --batch", shown_location(url, masked));
  const std::string key = S3Url(url).key;
  const PathPattern pattern(with_any_batch(key, mention), [](const std::string&) { return false; });
  BatchNameReader reader(key.substr(pattern.root.size()), mention);
  for (const std::shared_ptr<File>& file : store->list(with_any_batch(url, mention), masked)) {
    const std::vector<std::string> names = split(file->relative, '/');
    files[reader.batch_of(names)].push_back(
        format("{} {} {}", reader.from_batch_on(names), file->size, file->fingerprint));
  }
  reader.require_one_batch_for_each_file();
}

}  // namespace

std::string with_any_batch(std::string location, const std::string& mention) {
  for (size_t at = location.find(mention); at != std::string::npos; at = location.find(mention)) {
    // Two stars would cross folders.
    const size_t start = location.find_last_not_of('*', at - 1) + 1;
    const size_t end = std::min(location.find_first_not_of('*', at + mention.size()), location.size());
    location.replace(std::min(start, at), end - std::min(start, at), "*");
  }
  return location;
}

void require_plain_batch_name(const std::string& name) {
  constexpr size_t kLongestName = 200;
  const bool is_plain = !name.empty() && name.size() <= kLongestName && name[0] != '.' && name[0] != '_' &&
                        is_utf8(name) && name.find_first_of("/*?[") == std::string::npos &&
                        name.find("${") == std::string::npos;
  if (is_plain) return;
  fail(
      "{} cannot name a batch: a name is up to {} bytes of UTF-8, with no dot or underscore first, and no slash, "
      "wildcard or variable "
      "in it",
      quote(escape_bad_bytes(name)), kLongestName);
}

std::vector<FoundBatch> list_batches(const TableLocation& where, const std::string& mention,
                                     const std::vector<std::string>& masked) {
  FilesByBatch files;
  for (const std::string& location : where.locations) {
    if (location.find(mention) == std::string::npos) continue;
    if (is_url(location)) {
      add_stored_batches(location, mention, masked, files);
    } else {
      add_local_batches(location, where.base, mention, masked, files);
    }
  }
  std::map<std::string, FoundBatch> in_order;
  for (auto& [name, lines] : files) {
    std::ranges::sort(lines);
    in_order[place_of_batch(name)] = {batch_named(name), stable_digest(join(lines, "\n"))};
  }
  std::vector<FoundBatch> found;
  for (auto& [place, batch] : in_order) found.push_back(std::move(batch));
  return found;
}

}  // namespace sluice
