#include "publish/staged.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <random>
#include <set>

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;
using Listing = std::set<std::string>;

std::string hidden_prefix(const fs::path& target) {
  return format(".{}.sluice", first_code_points(target.filename().string(), 48));
}
fs::path fresh_hidden_name(const fs::path& target) {
  return target.parent_path() / format("{}-{:08x}", hidden_prefix(target), std::random_device()());
}
fs::path manifest_of(const fs::path& target) { return target.parent_path() / hidden_prefix(target); }

void make_parents(const fs::path& path, const std::string& name) {
  std::error_code problem;
  fs::create_directories(path.parent_path(), problem);
  if (problem) fail("cannot write {}: {}", name, problem.message());
}

void sync(const fs::path& path, const std::string& name) {
  if (fsync(Descriptor(path, O_RDONLY, name).fd()) != 0 && errno != EINVAL) fail_errno("cannot write " + name);
}

/// What is replaced may have been kept from other users, and so must what replaces it.
void copy_permissions(const fs::path& from, int to) {
  if (struct stat old{}; stat(from.c_str(), &old) == 0) fchmod(to, old.st_mode & 07777);
}

/// A line for each file below a folder, which changes if the file does.
Listing list_files(const fs::path& folder, const std::string& name) {
  Listing lines;
  std::error_code problem;
  for (fs::recursive_directory_iterator entry(folder, problem), end; !problem && entry != end;
       entry.increment(problem)) {
    struct stat facts{};
    if (lstat(entry->path().c_str(), &facts) != 0 || S_ISDIR(facts.st_mode)) continue;
    lines.insert(format("{} {} {}.{}", quote(entry->path().lexically_relative(folder).string()), facts.st_size,
                        facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec));
  }
  if (problem && problem != std::errc::no_such_file_or_directory)
    fail("cannot publish a folder as {}: {}", name, problem.message());
  return lines;
}

void write_manifest(const fs::path& target, const Listing& lines) {
  StagedFile manifest(manifest_of(target));
  manifest.out().write(join({lines.begin(), lines.end()}, "\n"));
  manifest.seal();
  manifest.commit();
}

/// What is there now, all of which Sluice published.
Listing published_files(const fs::path& target, const std::string& name) {
  Listing known;
  std::ifstream manifest(manifest_of(target));
  for (std::string line; std::getline(manifest, line);) known.insert(line);
  Listing present = list_files(target, name);
  for (const std::string& line : present) {
    if (known.contains(line)) continue;
    // The path is not shown whole, since a folder in it may name a masked value.
    const std::string file = fs::path(line.substr(1, line.rfind('"') - 1)).filename();
    fail(
        "will not replace the folder {}: it holds {}, which Sluice did not publish there; move that away, or publish "
        "to another folder",
        name, file);
  }
  return present;
}

/// Those of runs that were killed.
void remove_leftovers(const fs::path& target) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(target.parent_path(), ignored)) {
    if (!entry.path().filename().string().starts_with(hidden_prefix(target) + "-")) continue;
    const Descriptor leftover(open(entry.path().c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC), "");
    if (flock(leftover.fd(), LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry.path(), ignored);
  }
}

/// Keeps other runs from staging or swapping folders beside `target` for as long as it lives.
Descriptor lock_parent(const fs::path& target, const std::string& name) {
  Descriptor parent(target.parent_path(), O_RDONLY | O_DIRECTORY, name);
  flock(parent.fd(), LOCK_EX);
  return parent;
}

}  // namespace

fs::path resolved(const std::string& path) {
  std::error_code problem;
  const fs::path whole = fs::weakly_canonical(fs::absolute(path), problem);
  if (problem) fail("cannot use {}: {}", path, problem.message());
  return whole.has_filename() ? whole : whole.parent_path();
}

StagedFile::StagedFile(const std::string& destination) : name_(destination), target_(resolved(destination)) {
  make_parents(target_, name_);
  int fd = open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (fd < 0 && errno == EOPNOTSUPP)
    fd = open((temporary_ = fresh_hidden_name(target_)).c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  if (fd < 0) fail_errno("cannot write " + name_);
  out_.emplace(fd, name_);
  copy_permissions(target_, fd);
}

StagedFile::~StagedFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void StagedFile::seal() {
  if (fsync(out_->fd()) != 0) fail_errno("cannot write " + name_);
}

void StagedFile::commit() {
  if (temporary_.empty()) {
    const fs::path named = fresh_hidden_name(target_);
    if (linkat(AT_FDCWD, format("/proc/self/fd/{}", out_->fd()).c_str(), AT_FDCWD, named.c_str(), AT_SYMLINK_FOLLOW) !=
        0)
      fail_errno("cannot write " + name_);
    temporary_ = named;
  }
  if (rename(temporary_.c_str(), target_.c_str()) != 0) fail_errno("cannot write " + name_);
  temporary_.clear();
  sync(target_.parent_path(), name_);
}

void StagedFolder::require_replaceable(const std::string& destination) {
  published_files(resolved(destination), destination);
}

StagedFolder::StagedFolder(const std::string& destination)
    : name_(destination), target_(resolved(destination)), staging_(fresh_hidden_name(target_)) {
  make_parents(target_, name_);
  const Descriptor exclusive = lock_parent(target_, name_);
  remove_leftovers(target_);
  if (mkdir(staging_.c_str(), 0777) != 0) fail_errno("cannot write " + name_);
  lock_.emplace(staging_, O_RDONLY | O_DIRECTORY, name_);
  flock(lock_->fd(), LOCK_EX);
  copy_permissions(target_, lock_->fd());
}

StagedFolder::~StagedFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
}

Descriptor StagedFolder::create(const std::string& relative) const {
  make_parents(staging_ / relative, name_);
  return {staging_ / relative, O_CREAT | O_EXCL | O_WRONLY, "a file in " + name_};
}

void StagedFolder::seal() {
  if (syncfs(lock_->fd()) != 0) fail_errno("cannot write " + name_);
}

void StagedFolder::commit() {
  const Descriptor exclusive = lock_parent(target_, name_);
  // The list covers both the old files and the new, so it is true on either side of the swap.
  Listing both = published_files(target_, name_);
  both.merge(list_files(staging_, name_));
  write_manifest(target_, both);
  published_files(target_, name_);
  if (rename(staging_.c_str(), target_.c_str()) != 0 &&
      renameat2(AT_FDCWD, staging_.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) != 0) {
    fail_errno("cannot swap the new folder with " + name_);
  }
  sync(target_.parent_path(), name_);
}

}  // namespace sluice
