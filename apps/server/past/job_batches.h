// Which batches a job was asked for, and which scans it made of them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "history/database.h"

namespace sluice::server {

/// With neither, a job takes the batches that are new, have changed or are not done.
struct AskedBatches {
  /// As Options::batch.
  std::string batch;
  bool all = false;

  [[nodiscard]] bool is_any() const { return all || !batch.empty(); }
};

void store_asked_batches(const history::Database& database, int64_t job, const AskedBatches& asked);
AskedBatches batches_asked_of(const history::Database& database, int64_t job);

/// Of a job that had tables with batches: the scans that it saw to their end, in the order in which they ran.
void store_scans_of_job(const history::Database& database, int64_t job, const std::vector<int64_t>& scans);
/// There are none until it has ended.
std::vector<int64_t> scans_of_job(const history::Database& database, int64_t job);

}  // namespace sluice::server
