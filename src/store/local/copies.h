// An output in the making lies beside its place, under a hidden name with eight random hexadecimal digits:
//
//   .NAME.sluice-1a2b3c4d     a file, on which its maker has a FileLock
//   .NAME.sluice-1a2b3c4d.d   a folder. It cannot carry a FileLock, so an empty file of the first kind does
//
// A copy that is not locked is a killed run's.
#pragma once

#include <filesystem>
#include <system_error>
#include <vector>

#include "base/os/descriptor.h"
#include "store/local/file_lock.h"
#include "store/place.h"

namespace sluice {

/// Throws the Error for an output that cannot be written, if there is a problem.
void require_written(const Place& place, std::error_code problem);

void create_folders_above(const Place& place);
/// Waits until the place's name is on the disk.
void sync_folder_above(const Place& place);

std::filesystem::path fresh_copy_path(const Place& place);
/// Of the folder that goes with an empty copy.
std::filesystem::path folder_copy_path(const std::filesystem::path& copy);

struct LockedCopy {
  std::filesystem::path path;
  Descriptor file;
  FileLock lock;
};
/// An empty file.
LockedCopy create_copy(const Place& place);

/// Even one with read-only folders. It never throws Error.
void remove_copy(const std::filesystem::path& copy);
void remove_unlocked_copies(const std::vector<Place>& places);

}  // namespace sluice
