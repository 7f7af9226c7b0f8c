#include "series/batch_ledger.h"

#include "gate/record.h"
#include "history/row_identity.h"

namespace sluice {

BatchLedger::BatchLedger(const SeriesRequest& run)
    : is_dry_run_(run.options.dry_run),
      location_(location_of_history(run.suite, run.options, run.context.variables)),
      identity_(identity_of_suite(run.suite, location_, run.options, run.context.variables)) {
  if (!location_) return;
  const std::string& suite_file = run.suite.suite().path;
  if (!location_->is_postgres()) {
    cache_folder_ = location_->place() + ".keys";
  } else if (!suite_file.empty()) {
    cache_folder_ = history::Location::beside(suite_file).place() + ".keys";
  }
  try {
    database_ = is_dry_run_ ? history::Database::open_to_rehearse(*location_) : history::Database::create(*location_);
    // One that is new, or of an older version, gets its tables now and not in each reading.
    history::Transaction transaction(*database_, history::Access::Write);
    if (!is_dry_run_) transaction.commit();
  } catch (const Error& error) {
    fail("a table with `batch` needs the history, to know which batches are done: {}", error.what());
  }
}

std::vector<std::string> BatchLedger::files() const {
  if (!location_ || location_->is_postgres()) return {};
  return {location_->place(), location_->key_file()};
}

std::vector<history::KnownBatch> BatchLedger::batches_of(const TableSpec& table) const {
  if (!database_) return {};
  const history::Transaction transaction(*database_, history::Access::Read);
  const std::optional<history::Lineage> lineage = history::find_lineage(*database_, identity_.lineage_of(table));
  return lineage ? history::batches_of(*database_, lineage->id) : std::vector<history::KnownBatch>();
}

std::optional<history::KnownBatch> BatchLedger::find(const TableSpec& table, const std::string& batch) const {
  if (!database_) return std::nullopt;
  const history::Transaction transaction(*database_, history::Access::Read);
  const std::optional<history::Lineage> lineage = history::find_lineage(*database_, identity_.lineage_of(table));
  return lineage ? history::find_batch(*database_, lineage->id, batch) : std::nullopt;
}

std::string BatchLedger::secret() const {
  if (!database_ || !location_) return "";
  const history::Transaction only_writer(*database_, history::Access::Write);
  return history::OuterKey(location_->key_file(), !is_dry_run_).get();
}

template <typename Work>
void BatchLedger::writing(const TableSpec& table, Work work) const {
  if (!database_ || is_dry_run_) return;
  history::Transaction transaction(*database_, history::Access::Write);
  work(*database_, history::find_or_add_lineage(*database_, identity_.lineage_of(table), table.name).id);
  transaction.commit();
}

void BatchLedger::store(const TableSpec& table, const std::string& batch,
                        const history::Publication& publication) const {
  writing(table, [&](const history::Database& database, int64_t lineage) {
    history::store_publication(database, lineage, batch, publication);
  });
}

void BatchLedger::reopen_held_for_keys(const TableSpec& table) const { writing(table, history::reopen_held_for_keys); }

void BatchLedger::refresh(const TableSpec& table, const std::vector<Refresh>& fingerprints) const {
  if (fingerprints.empty()) return;
  writing(table, [&](const history::Database& database, int64_t lineage) {
    for (const Refresh& each : fingerprints)
      history::replace_fingerprint(database, lineage, each.batch, each.before, each.after);
  });
}

}  // namespace sluice
