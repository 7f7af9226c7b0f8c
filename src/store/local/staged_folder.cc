#include "store/local/staged_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <ranges>
#include <tuple>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/os/file_system.h"
#include "store/local/copies.h"
#include "store/local/published_list.h"

namespace sluice {

namespace fs = std::filesystem;

StagedFolder::StagedFolder(Place place) : place_(std::move(place)) {
  create_folders_above(place_);
  old_access_.emplace(place_.target);
  {
    const LockedCopy holder = create_copy(place_);
    holder_ = holder.path;
    lock_ = holder.lock;
  }
  copy_ = folder_copy_path(holder_);
  try {
    create_folder({}, Access::of(place_.target));
  } catch (const Error&) {
    std::ignore = os::file_system().remove_file(holder_);
    throw;
  }
}

StagedFolder::~StagedFolder() {
  remove_copy(copy_);
  std::ignore = os::file_system().remove_file(holder_);
}

void StagedFolder::give_access(const fs::path& relative, const Access& access) const {
  const Descriptor folder(copy_ / relative, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, place_.name);
  access.give_to(folder.fd());
}

void StagedFolder::create_folder(const fs::path& relative, const std::optional<Access>& access) {
  require_written(place_, os::file_system().create_folder(copy_ / relative));
  folders_.emplace(relative, access);
  if (!access) return;
  Access while_filling = *access;
  while_filling.mode |= S_IRWXU;
  give_access(relative, while_filling);
}

OutputStream& StagedFolder::open(const std::string& relative) {
  SLUICE_ASSERT(old_access_.has_value());
  const fs::path file = fs::path(relative).lexically_normal();
  fs::path above;
  for (const fs::path& name : file.parent_path()) {
    above /= name;
    if (!folders_.contains(above)) create_folder(above, old_access_->for_folder(above));
  }
  current_.reset();
  current_.emplace(Descriptor(copy_ / file, O_CREAT | O_EXCL | O_WRONLY, "a file in " + place_.name));
  if (const auto access = old_access_->for_file(file)) access->give_to(current_->file().fd());
  return *current_;
}

void StagedFolder::seal() {
  current_.reset();
  old_access_.reset();
  const Descriptor top(copy_, O_RDONLY | O_DIRECTORY, place_.name);
  // The deepest first, since a folder's access may shut this user out of it.
  for (const auto& [relative, access] : std::views::reverse(folders_)) {
    if (access) give_access(relative, *access);
  }
  require_written(place_, os::file_system().sync_tree(top.fd()));
}

void StagedFolder::prepare() {
  // The list covers both the old files and the new, so it is true on either side of the swap.
  Listing both = require_only_published_files(place_);
  both.merge(list_files(copy_, place_.name));
  list_.emplace(place_.list());
  list_->out().write(text_of(both));
  list_->seal();
}

void StagedFolder::commit_list() {
  SLUICE_ASSERT(list_.has_value());
  list_->commit();
  list_->sync();
  // The lock keeps out only other runs.
  require_only_published_files(place_);
}

void StagedFolder::fail_to_swap(std::error_code problem) const {
  fail("cannot swap the new folder with {}: {}", place_.name, problem.message());
}

void StagedFolder::commit() {
  commit_list();
  // This does only if nothing is there, or an empty folder.
  std::error_code problem = os::file_system().rename(copy_, place_.target);
  if (problem) problem = os::file_system().exchange(copy_, place_.target);
  if (problem) fail_to_swap(problem);
}

void StagedFolder::commit_keeping(const fs::path& kept) {
  commit_list();
  // The old folder must never have the hidden name, under which it would be removed if this run were killed.
  std::error_code problem = os::file_system().rename(copy_, kept);
  if (problem) fail("cannot keep what is at {}: {}", place_.name, problem.message());
  problem = os::file_system().exchange(kept, place_.target);
  if (!problem) return;
  std::ignore = os::file_system().rename(kept, copy_);
  fail_to_swap(problem);
}

void StagedFolder::sync() { sync_folder_above(place_); }

}  // namespace sluice
