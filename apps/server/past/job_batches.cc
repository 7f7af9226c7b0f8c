#include "server/past/job_batches.h"

#include "base/fail.h"
#include "base/text.h"

namespace sluice::server {
namespace {

void store_fact_of_job(const history::Database& database, int64_t job, std::string_view name,
                       const std::string& value) {
  if (value.empty()) return;
  database("INSERT INTO facts VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET value = ?2",
           format("job {} {}", job, name), value);
}

/// Empty if there is none.
std::string fact_of_job(const history::Database& database, int64_t job, std::string_view name) {
  const std::optional<history::Row> row =
      database.first_row("SELECT value FROM facts WHERE name = ?1", format("job {} {}", job, name));
  return row ? row->text(0) : "";
}

}  // namespace

void store_asked_batches(const history::Database& database, int64_t job, const AskedBatches& asked) {
  store_fact_of_job(database, job, "batch", asked.batch);
  store_fact_of_job(database, job, "all_batches", asked.all ? "true" : "");
}

AskedBatches batches_asked_of(const history::Database& database, int64_t job) {
  return {fact_of_job(database, job, "batch"), fact_of_job(database, job, "all_batches") == "true"};
}

void store_scans_of_job(const history::Database& database, int64_t job, const std::vector<int64_t>& scans) {
  std::vector<std::string> numbers;
  for (const int64_t scan : scans) numbers.push_back(std::to_string(scan));
  store_fact_of_job(database, job, "scans", join(numbers, " "));
}

std::vector<int64_t> scans_of_job(const history::Database& database, int64_t job) {
  const std::string numbers = fact_of_job(database, job, "scans");
  std::vector<int64_t> scans;
  if (numbers.empty()) return scans;
  for (const std::string& number : split(numbers, ' ')) scans.push_back(std::stoll(number));
  return scans;
}

}  // namespace sluice::server
