#include "store/staged.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <ranges>

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;
using Listing = std::set<std::string>;

[[noreturn]] void fail_to_write(const Place& place) { fail_errno("cannot write " + place.name); }

std::string listed_as(const fs::path& relative, const struct stat& facts) {
  return format("{} {} {}.{}", quote(relative.string()), facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
}

/// The lines of `present` that are not in the list of what Sluice published there.
Listing foreign_among(Listing present, const Place& place) {
  for (const fs::path& path : {place.list().target, place.hidden_by_first_release()}) {
    std::ifstream list(path);
    for (std::string line; std::getline(list, line);) present.erase(line);
  }
  return present;
}

/// What is there now, all of which Sluice published.
Listing published_files(const Place& place) {
  if (std::error_code ignored; fs::is_regular_file(place.target, ignored))
    fail("cannot publish a folder as {}: a file is there", place.name);
  // Without the lock, another run's commit may come between reading the folder and reading its list.
  constexpr int kAttempts = 3;
  Listing foreign;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    Listing present = list_files(place.target, place.name);
    foreign = foreign_among(present, place);
    if (foreign.empty()) return present;
  }
  // The path is not shown whole, since a folder in it may name a masked value.
  const std::string& line = *foreign.begin();
  const std::string file = fs::path(line.substr(1, line.rfind('"') - 1)).filename();
  fail(
      "will not replace the folder {}: it holds {}, which Sluice did not publish there; move that away, or publish "
      "to another folder",
      place.name, file);
}

bool swap_names(const fs::path& one, const fs::path& other) {
  return renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE) == 0;
}

/// Undoes a rename, and leaves errno as the failure that called for this set it.
void move_back(const fs::path& from, const fs::path& to) {
  const int cause = errno;
  std::ignore = rename(from.c_str(), to.c_str());
  errno = cause;
}

}  // namespace

Listing list_files(const fs::path& path, const std::string& name) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) == 0 && !S_ISDIR(facts.st_mode)) return {listed_as({}, facts)};
  Listing lines;
  std::error_code problem;
  for (fs::recursive_directory_iterator entry(path, problem), end; !problem && entry != end; entry.increment(problem)) {
    if (lstat(entry->path().c_str(), &facts) == 0 && !S_ISDIR(facts.st_mode))
      lines.insert(listed_as(entry->path().lexically_relative(path), facts));
  }
  if (problem && problem != std::errc::no_such_file_or_directory) fail("cannot write {}: {}", name, problem.message());
  return lines;
}

Staged::Staged(Place place) : place_(std::move(place)) {
  std::error_code problem;
  fs::create_directories(place_.target.parent_path(), problem);
  if (problem) fail("cannot write {}: {}", place_.name, problem.message());
}

Descriptor Staged::create_copy() {
  // Another run may take it for a killed run's, and remove it, in the moment before it is locked.
  while (true) {
    const fs::path path = place_.fresh_copy();
    Descriptor file(::open(path.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666), place_.name);
    if (file.fd() < 0) fail_to_write(place_);
    lock_ = FileLock::take(file, path);
    if (!lock_) continue;
    copy_ = path;
    return file;
  }
}

void Staged::sync() const {
  const Descriptor parent(place_.target.parent_path(), O_RDONLY, place_.name);
  if (fsync(parent.fd()) != 0 && errno != EINVAL) fail_to_write(place_);
}

StagedFile::StagedFile(Place place) : Staged(std::move(place)) {
  const int fd = ::open(place_.target.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (fd >= 0) {
    out_.emplace(fd, place_.name);
    lock_ = FileLock::take(*out_);
  } else if (errno == EOPNOTSUPP) {
    out_.emplace(create_copy());
  } else {
    fail_to_write(place_);
  }
  if (const auto old = Access::of(place_.target)) old->give_to(out_->fd());
}

StagedFile::~StagedFile() {
  if (!copy_.empty()) unlink(copy_.c_str());
}

void StagedFile::seal() {
  if (fsync(out_->fd()) != 0) fail_to_write(place_);
  if (copy_.empty()) {
    const std::string unnamed = format("/proc/self/fd/{}", out_->fd());
    const fs::path named = place_.fresh_copy();
    if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, named.c_str(), AT_SYMLINK_FOLLOW) != 0) fail_to_write(place_);
    copy_ = named;
  }
  out_.reset();
}

void StagedFile::forget_copy() {
  copy_.clear();
  lock_.reset();
}

void StagedFile::commit() {
  if (rename(copy_.c_str(), place_.target.c_str()) != 0) fail_to_write(place_);
  forget_copy();
}

void StagedFile::commit_keeping(const fs::path& kept) {
  // A second name leaves no moment without a file at the destination, but not every file can be given one.
  const char* target = place_.target.c_str();
  const bool linked = link(target, kept.c_str()) == 0;
  if (!linked && (errno == EEXIST || rename(target, kept.c_str()) != 0))
    fail_errno("cannot keep what is at " + place_.name);
  try {
    commit();
  } catch (const Error&) {
    if (linked) {
      unlink(kept.c_str());
    } else {
      move_back(kept, place_.target);
    }
    throw;
  }
}

void StagedFile::commit_as_new() {
  if (renameat2(AT_FDCWD, copy_.c_str(), AT_FDCWD, place_.target.c_str(), RENAME_NOREPLACE) == 0) {
    forget_copy();
    return;
  }
  // A file system that lacks the flag has links, which never replace either.
  if (errno != EINVAL || link(copy_.c_str(), place_.target.c_str()) != 0) fail_to_write(place_);
}

void replace_file(const Place& place, std::string_view content) {
  StagedFile file(place);
  file.out().write(content);
  file.seal();
  file.commit();
  file.sync();
}

void remove_file(const Place& place) { unlink(place.target.c_str()); }

void StagedFolder::require_replaceable(const Place& place) { published_files(place); }

StagedFolder::StagedFolder(Place place) : Staged(std::move(place)), old_access_(place_.target) {
  create_copy();
  try {
    make_folder({}, Access::of(place_.target));
  } catch (const Error&) {
    unlink(copy_.c_str());
    throw;
  }
}

StagedFolder::~StagedFolder() {
  discard(folder());
  unlink(copy_.c_str());
}

fs::path StagedFolder::folder() const { return copy_.string().append(kFolderCopyEnding); }

void StagedFolder::make_folder(const fs::path& relative, const std::optional<Access>& access) {
  if (mkdir((folder() / relative).c_str(), 0777) != 0) fail_to_write(place_);
  folders_.emplace(relative, access);
  if (!access) return;
  Access while_filling = *access;
  while_filling.mode |= S_IRWXU;
  while_filling.give_to(Descriptor(folder() / relative, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, place_.name).fd());
}

const Descriptor& StagedFolder::open(const std::string& relative) {
  const fs::path file = fs::path(relative).lexically_normal();
  fs::path above;
  for (const fs::path& name : file.parent_path()) {
    above /= name;
    if (!folders_.contains(above)) make_folder(above, old_access_->for_folder(above));
  }
  current_.emplace(folder() / file, O_CREAT | O_EXCL | O_WRONLY, "a file in " + place_.name);
  if (const auto access = old_access_->for_file(file)) access->give_to(current_->fd());
  return *current_;
}

void StagedFolder::seal() {
  current_.reset();
  old_access_.reset();
  const Descriptor top(folder(), O_RDONLY | O_DIRECTORY, place_.name);
  for (const auto& [relative, access] : std::views::reverse(folders_)) {
    if (access) access->give_to(Descriptor(folder() / relative, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, place_.name).fd());
  }
  if (syncfs(top.fd()) != 0) fail_to_write(place_);
}

void StagedFolder::prepare() {
  // The list covers both the old files and the new, so it is true on either side of the swap.
  Listing both = published_files(place_);
  both.merge(list_files(folder(), place_.name));
  list_.emplace(place_.list());
  list_->out().write(join({both.begin(), both.end()}, "\n"));
  list_->seal();
}

void StagedFolder::commit_list() {
  list_->commit();
  list_->sync();
  // The lock keeps out only other runs.
  published_files(place_);
}

void StagedFolder::commit() {
  commit_list();
  if (rename(folder().c_str(), place_.target.c_str()) != 0 && !swap_names(folder(), place_.target))
    fail_errno("cannot swap the new folder with " + place_.name);
}

void StagedFolder::commit_keeping(const fs::path& kept) {
  commit_list();
  // The old folder must never have the hidden name, under which it would be removed if this run were killed.
  if (rename(folder().c_str(), kept.c_str()) != 0) fail_errno("cannot keep what is at " + place_.name);
  if (swap_names(kept, place_.target)) return;
  move_back(kept, folder());
  fail_errno("cannot swap the new folder with " + place_.name);
}

}  // namespace sluice
