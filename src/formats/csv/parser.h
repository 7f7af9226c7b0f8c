#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "formats/csv/header.h"
#include "formats/text/block_parser.h"

namespace sluice {

/// CsvOddities, summed over the blocks of a scan.
struct CsvTotals {
  std::atomic<uint64_t> empty_rows = 0;
  std::atomic<uint64_t> repeated_headers = 0;
  std::atomic<uint64_t> doubtful_quotes = 0;
};

/// Gives the cells of `columns`. The layout and the totals must outlive it.
std::unique_ptr<BlockParser> csv_parser(const CsvLayout& layout, std::vector<size_t> columns, CsvTotals& totals);

}  // namespace sluice
