// Input past these limits is refused. docs/reading.md lists them for users.
#pragma once

#include <cstddef>

namespace sluice {

inline constexpr size_t kMaxRecordBytes = size_t{64} << 20;
inline constexpr size_t kMaxColumns = 100'000;
inline constexpr int kMaxNesting = 200;
inline constexpr size_t kMaxSuiteBytes = size_t{16} << 20;

}  // namespace sluice
