// Objects in S3 as files.
#include <algorithm>
#include <future>
#include <list>
#include <map>
#include <mutex>

#include "base/fail.h"
#include "base/text.h"
#include "formats/plugin/s3_bucket.h"
#include "store/foreign_files.h"
#include "store/object_store.h"
#include "store/path_pattern.h"

namespace sluice {
namespace {

using Objects = std::vector<ObjectVersion>;

/// A request takes tens of milliseconds however small it is, so this reads in chunks, and ahead of a steady reader.
class ObjectBytes : public Bytes {
 public:
  ObjectBytes(const Bucket& bucket, const ObjectVersion& object, const std::string& name)
      : bucket_(bucket), object_(object), name_(name) {}

  size_t read_at(uint64_t offset, char* out, size_t size) override {
    size = std::min<uint64_t>(size, object_.size - std::min(offset, object_.size));
    for (size_t done = 0; done < size;) {
      const uint64_t at = offset + done;
      const Pending chunk = request(at / kChunk);
      done += chunk.get().copy(out + done, size - done, at % kChunk);
    }
    return size;
  }

 private:
  /// The last copy of one waits for its request to end.
  using Pending = std::shared_future<std::string>;
  using Chunk = std::pair<uint64_t, Pending>;
  static constexpr uint64_t kChunk = 2 << 20;
  static constexpr size_t kKept = 24;
  static constexpr uint64_t kAhead = 6;

  [[nodiscard]] std::string read_chunk(uint64_t index) const {
    const uint64_t start = index * kChunk;
    return bucket_.read(object_, start, std::min(kChunk, object_.size - start), name_);
  }

  Pending request(uint64_t index) {
    const std::scoped_lock lock(mutex_);
    const auto find = [&](uint64_t wanted) { return std::ranges::find(chunks_, wanted, &Chunk::first); };
    const bool steady = index > 0 && find(index - 1) != chunks_.end();
    const uint64_t last = std::min(index + (steady ? kAhead : 0), (object_.size - 1) / kChunk);
    // From the furthest back to the one that is wanted, which so ends up first.
    for (uint64_t back = 0; back <= last - index; ++back) {
      const uint64_t next = last - back;
      if (const auto known = find(next); known != chunks_.end()) {
        chunks_.splice(chunks_.begin(), chunks_, known);
      } else {
        chunks_.emplace_front(next, std::async([this, next] { return read_chunk(next); }));
      }
    }
    while (chunks_.size() > kKept) chunks_.pop_back();
    return chunks_.front().second;
  }

  const Bucket& bucket_;
  const ObjectVersion& object_;
  const std::string& name_;
  std::mutex mutex_;
  std::list<Chunk> chunks_;  // The most recently used first.
};

class Object : public File {
 public:
  Object(std::shared_ptr<const Bucket> bucket, ObjectVersion version)
      : bucket_(std::move(bucket)), version_(std::move(version)) {
    size = version_.size;
    fingerprint = version_.etag;
  }

  [[nodiscard]] std::unique_ptr<Bytes> open() const override {
    return std::make_unique<ObjectBytes>(*bucket_, version_, name);
  }

  void require_unchanged() const override { bucket_->require_unchanged(version_, name); }

 private:
  std::shared_ptr<const Bucket> bucket_;
  ObjectVersion version_;
};

/// The prefixes that a key lies below, from the empty one on. All others end in a slash.
std::vector<std::string> folders_above(const std::string& key) {
  std::vector<std::string> folders = {""};
  for (size_t slash = key.find('/'); slash != std::string::npos; slash = key.find('/', slash + 1))
    folders.push_back(key.substr(0, slash + 1));
  return folders;
}

/// Tools stand an empty object in for a folder, with a slash at its end or without. `sorted` is in the order of keys.
bool marks_a_folder(const ObjectVersion& object, const Objects& sorted) {
  if (object.size > 0) return false;
  const std::string inside = object.key + "/";
  const auto next = std::ranges::lower_bound(sorted, inside, {}, &ObjectVersion::key);
  return object.key.ends_with('/') || (next != sorted.end() && next->key.starts_with(inside));
}

class ObjectFinder {
 public:
  ObjectFinder(const std::string& url, const std::string& query, const std::string& shown)
      : url_(url), shown_(shown), bucket_(std::make_shared<Bucket>(url_, query, shown)) {}

  std::vector<std::shared_ptr<File>> find() {
    const bool may_be_object = !url_.key.empty() && !url_.key.ends_with('/');
    const Bucket::Listing itself = may_be_object ? bucket_->find(url_.key, shown_) : Bucket::Listing();
    const std::string last_name = url_.key.substr(url_.key.rfind('/') + 1);
    const bool is_object = !itself.objects.empty();
    if (is_object && (itself.objects[0].size > 0 || !is_folder(url_.key)))
      return {file_of(itself.objects[0], last_name)};

    const PathPattern pattern(url_.key, [this](const std::string& key) { return is_folder(key); });
    Bucket::Listing listing = bucket_->list(pattern.root, Bucket::Pages::kAll, shown_);
    const bool object_is_denied = itself.denied && listing.objects.empty() && !pattern.is_glob();
    if (listing.denied || object_is_denied) Bucket::fail_denied(shown_);
    std::ranges::sort(listing.objects, {}, &ObjectVersion::key);
    note_logs(listing.objects);
    note_logs_above(pattern.root);
    std::vector<std::shared_ptr<File>> files;
    for (const ObjectVersion& object : listing.objects) {
      std::vector<std::string> names = split(object.key.substr(pattern.root.size()), '/');
      std::erase(names, "");
      if (marks_a_folder(object, listing.objects) || !pattern.matches(names)) continue;
      require_no_log_above(object.key);
      files.push_back(file_of(object, join(names, "/")));
    }
    if (files.empty()) pattern.fail_unmatched(shown_);
    return files;
  }

 private:
  [[nodiscard]] Objects first_below(const std::string& folder) const {
    return bucket_->list(folder + "/", Bucket::Pages::kFirst, shown_).objects;
  }

  [[nodiscard]] bool is_folder(const std::string& key) const { return !first_below(key).empty(); }

  [[nodiscard]] std::shared_ptr<File> file_of(const ObjectVersion& object, const std::string& relative) const {
    auto file = std::make_shared<Object>(bucket_, object);
    file->path = url_.url_of(object.key);
    file->relative = relative;
    return file;
  }

  void note_logs(const Objects& objects) {
    for (const ObjectVersion& object : objects) {
      const std::string_view name = std::string_view(object.key).substr(object.key.rfind('/') + 1);
      for (const std::string& folder : folders_above(object.key)) {
        const std::string_view rest = std::string_view(object.key).substr(folder.size());
        const auto* log = std::ranges::find(kTableLogs, rest.substr(0, rest.find('/')), &TableLog::folder);
        if (log != kTableLogs.end() && rest != name && log->is_shown_by(name)) logs_[folder] = log;
      }
    }
  }

  /// A folder that the credentials may not list is taken to have none.
  void note_logs_above(const std::string& root) {
    std::vector<std::future<Objects>> answers;
    for (const std::string& folder : folders_above(root)) {
      if (folder == root) continue;
      for (const TableLog& log : kTableLogs)
        answers.push_back(std::async([this, place = folder + std::string(log.folder)] { return first_below(place); }));
    }
    for (std::future<Objects>& answer : answers) note_logs(answer.get());
  }

  void require_no_log_above(const std::string& key) const {
    for (const std::string& folder : folders_above(key)) {
      if (const auto log = logs_.find(folder); log != logs_.end()) log->second->refuse(shown_);
    }
  }

  S3Url url_;
  const std::string& shown_;
  std::shared_ptr<const Bucket> bucket_;
  /// By the folder that holds it.
  std::map<std::string, const TableLog*> logs_;
};

std::vector<std::shared_ptr<File>> list_objects(const std::string& url, const std::string& query,
                                                const std::string& shown) {
  return guarded("cannot read " + shown, [&] { return ObjectFinder(url, query, shown).find(); });
}

}  // namespace
}  // namespace sluice

extern "C" const sluice::S3Plugin sluice_s3 = {sluice::list_objects};
