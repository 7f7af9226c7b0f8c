// The lock of a place is the file `.NAME.sluice.lock` beside it, on which its holder has a FileLock.
//
//   empty      no commit has begun; the holder removes the file as it lets go
//   one byte   a commit has begun and not finished; the file stays until a later one does
//
// The mark is the file's size, since that takes no room on a full disk.
#pragma once

#include <memory>

#include "store/store.h"

namespace sluice {

/// Null if another run has it.
std::unique_ptr<PlaceLock> take_lock_file(const Place& place);

/// Whether the file is marked, and no run has it.
bool has_abandoned_mark(const Place& place);

}  // namespace sluice
