// The two ways in which decoding Parquet stops early.
#pragma once

#include <stdexcept>

namespace sluice {

/// Call it within guarded(), which adds the file's name.
[[noreturn]] inline void fail_damaged(const char* what) { throw std::runtime_error(what); }

/// Thrown on meeting something that is valid, but that only the general reader knows.
struct Declined {};

}  // namespace sluice
