#include "store/local/staged_file.h"

#include <tuple>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/os/file_system.h"
#include "store/local/access.h"
#include "store/local/copies.h"

namespace sluice {

namespace fs = std::filesystem;

StagedFile::StagedFile(Place place) : place_(std::move(place)) {
  create_folders_above(place_);
  create();
  if (const auto old = Access::of(place_.target)) old->give_to(out_->file().fd());
}

StagedFile::~StagedFile() {
  if (!copy_.empty()) std::ignore = os::file_system().remove_file(copy_);
}

void StagedFile::create() {
  const os::Opened unnamed = os::file_system().create_unnamed(place_.target.parent_path());
  if (unnamed.problem == std::errc::operation_not_supported) {
    LockedCopy copy = create_copy(place_);
    copy_ = copy.path;
    lock_ = copy.lock;
    out_.emplace(std::move(copy.file));
    return;
  }
  require_written(place_, unnamed.problem);
  out_.emplace(Descriptor(unnamed.fd, place_.name));
  lock_ = FileLock::take(out_->file());
}

OutputStream& StagedFile::out() {
  SLUICE_ASSERT(out_.has_value());
  return *out_;
}

OutputStream& StagedFile::open(const std::string& relative) {
  SLUICE_ASSERT(relative.empty());
  return out();
}

void StagedFile::seal() {
  SLUICE_ASSERT(out_.has_value());
  const int fd = out_->file().fd();
  require_written(place_, os::file_system().sync(fd));
  if (copy_.empty()) {
    const fs::path named = fresh_copy_path(place_);
    require_written(place_, os::file_system().give_name(fd, named));
    copy_ = named;
  }
  out_.reset();
}

void StagedFile::forget_copy() {
  copy_.clear();
  lock_.reset();
}

void StagedFile::commit() {
  SLUICE_ASSERT(!out_.has_value() && !copy_.empty());
  require_written(place_, os::file_system().rename(copy_, place_.target));
  forget_copy();
}

void StagedFile::commit_keeping(const fs::path& kept) {
  os::FileSystem& files = os::file_system();
  // A second name leaves no moment without a file at the destination, but not every file can be given one.
  std::error_code problem = files.link(place_.target, kept);
  const bool is_linked = !problem;
  const bool must_move = problem && problem != std::errc::file_exists;
  if (must_move) problem = files.rename(place_.target, kept);
  if (problem) fail("cannot keep what is at {}: {}", place_.name, problem.message());
  try {
    commit();
  } catch (const Error&) {
    if (is_linked) {
      std::ignore = files.remove_file(kept);
    } else {
      std::ignore = files.rename(kept, place_.target);
    }
    throw;
  }
}

void StagedFile::commit_as_new() {
  const std::error_code problem = os::file_system().rename_to_new(copy_, place_.target);
  if (problem == std::errc::invalid_argument) {
    // Such a file system has links, which never replace either. The copy's own name goes with this object.
    require_written(place_, os::file_system().link(copy_, place_.target));
    return;
  }
  require_written(place_, problem);
  forget_copy();
}

void StagedFile::sync() { sync_folder_above(place_); }

}  // namespace sluice
