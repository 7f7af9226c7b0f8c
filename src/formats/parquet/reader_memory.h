#pragma once

#include <cstdint>

#include "formats/parquet/parquet_file.h"

namespace sluice {

/// What one RowCursor holds in memory for a request. It is an estimate, and a SpillPool takes what it misses.
uint64_t reader_memory(const ParquetFile& file, const ScanRequest& request);

}  // namespace sluice
