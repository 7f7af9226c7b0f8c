#include "server/past/job_batches.h"

#include "base/text.h"

namespace sluice::server {

void store_asked_batches(const history::Database& database, int64_t job, const AskedBatches& asked) {
  database("UPDATE jobs SET batch = ?2, all_batches = ?3 WHERE id = ?1", job, asked.batch, asked.all);
}

AskedBatches batches_asked_of(const history::Database& database, int64_t job) {
  const std::optional<history::Row> row = database.first_row("SELECT batch, all_batches FROM jobs WHERE id = ?1", job);
  return row ? AskedBatches{row->text(0), row->truth(1)} : AskedBatches();
}

void store_scans_of_job(const history::Database& database, int64_t job, const std::vector<int64_t>& scans) {
  std::vector<std::string> numbers;
  for (const int64_t scan : scans) numbers.push_back(std::to_string(scan));
  database("UPDATE jobs SET scans = ?2 WHERE id = ?1", job, join(numbers, " "));
}

std::vector<int64_t> scans_of_job(const history::Database& database, int64_t job) {
  const std::optional<history::Row> row = database.first_row("SELECT scans FROM jobs WHERE id = ?1", job);
  std::vector<int64_t> scans;
  if (!row || row->text(0).empty()) return scans;
  for (const std::string& number : split(row->text(0), ' ')) scans.push_back(std::stoll(number));
  return scans;
}

}  // namespace sluice::server
