#include "gate/record.h"

#include <filesystem>
#include <set>

#include "base/os/process.h"
#include "gate/baselines.h"
#include "gate/provenance.h"
#include "history/jobs.h"
#include "judge/plain_error.h"
#include "suite/history_keys.h"

namespace sluice {
namespace {

std::optional<int64_t> seconds_to_keep_if_readable(const std::string& table, const ParsedSuite& suite,
                                                   const Variables& variables) {
  try {
    return seconds_to_keep_of(table, suite.root(), variables);
  } catch (const Error&) {
    return INT64_MAX;
  }
}

std::string tables_asked_for(const Options& options) {
  std::string tables = options.table.empty() ? "every table" : quote(options.table);
  for (const std::string& selector : std::set(options.select.begin(), options.select.end()))
    tables += " " + quote(selector);
  return tables;
}

/// The numbers that a dry run's new anomalies would have had may go to others.
void forget_anomalies_from(int64_t first_new, TableResult& table) {
  for (Anomaly& anomaly : table.anomalies) {
    if (anomaly.id >= first_new) anomaly.id.reset();
  }
  for (CheckResult& check : table.checks) {
    if (check.triage && check.triage->anomaly >= first_new) check.triage.reset();
  }
}

}  // namespace

std::optional<history::Location> location_of_history(const ParsedSuite& suite, const Options& options,
                                                     const Variables& variables) {
  if (options.no_history) return std::nullopt;
  const std::string place =
      options.history.empty() ? history_of_suite(suite.partial_root(), suite.folder(), variables) : options.history;
  if (!place.empty()) return history::Location(place);
  if (suite.suite().path.empty()) return std::nullopt;
  return history::Location::beside(suite.suite().path);
}

SuiteIdentity identity_of_suite(const ParsedSuite& suite, const std::optional<history::Location>& location,
                                const Options& options, const Variables& variables) {
  const std::string& path = suite.suite().path;
  const std::string name = name_of_suite(suite.partial_root(), variables);
  return {escape_bad_bytes(options.env),
          location ? location->suite_key(path, name) : std::filesystem::path(path).filename().string()};
}

RunHistory::RunHistory(const ParsedSuite& suite, const Options& options, const ScanTerms& terms,
                       const RunContext& context, bool is_given_data)
    : suite_(suite),
      options_(options),
      terms_(terms),
      variables_(context.variables),
      resources_(context.resources),
      location_(location_of_history(suite, options, context.variables)),
      identity_(identity_of_suite(suite, location_, options, context.variables)),
      masks_(masks_if_readable(suite.partial_root(), context.variables)),
      job_(format("{} of {}", tables_asked_for(options), is_given_data ? "given data" : "the sources")),
      scan_id_(options.scan_id) {
  if (scan_id_.value_or(0) < 0) fail("the scan's number must not be negative");
  name_ = name_of_suite(suite.partial_root(), context.variables);
  if (name_.empty()) name_ = identity_.key;
  alerts_ = RunAlerts(read_channels(suite.partial_root(), context.variables, !options.dry_run), identity_);
  // Looking up the account reads files, which a run with nothing to record can spare.
  if (location_ || alerts_.has_channels()) present_ = history::Present::from(options.now, terms.user);
}

std::vector<std::string> RunHistory::files() const {
  if (!location_ || location_->is_postgres()) return {};
  return {location_->place(), location_->key_file()};
}

void RunHistory::open() {
  if (database_) return;
  if (!location_) {
    database_ = history::Database::in_memory();
  } else {
    database_ =
        options_.dry_run ? history::Database::open_to_rehearse(*location_) : history::Database::create(*location_);
  }
}

void RunHistory::give_up(const Error& error, std::vector<std::string>& warnings) {
  warnings.push_back(format("{}: {}", kNotRecorded, error.what()));
  location_.reset();
  database_.reset();
  alerts_.forget_posted();
}

Baselines RunHistory::read_baselines(const PlannedSuite& suite, std::vector<std::string>& warnings) {
  if (!location_)
    return baselines_lacking(suite, "it needs the history, which is off: run a suite file, or give --history FILE");
  try {
    open();
    // To write, so that a history that cannot be written is known now.
    history::Transaction transaction(*database_, history::Access::Write);
    adopt(suite);
    history::OuterKey outer_key(location_->key_file(), !options_.dry_run);
    Baselines baselines = stored_baselines(*database_, identity_, suite, scan_id_, present_, outer_key);
    if (!options_.dry_run) transaction.commit();
    is_open_ = true;
    return baselines;
  } catch (const Error& error) {
    give_up(error, warnings);
    return baselines_lacking(suite, error.what());
  }
}

void RunHistory::adopt(const PlannedSuite& suite) const {
  const std::optional<std::string> old_key = location_.value().old_suite_key(suite_.suite().path);
  if (old_key) adopt_old_scans(database_.value(), identity_, *old_key, suite);
}

history::NewScan RunHistory::new_scan(const PlannedSuite& suite, const Verdicts& verdicts, const Findings* found,
                                      Result assembled) const {
  RecordedVariables variables = variables_to_record(suite_.partial_root(), options_, masks_);
  history::NewScan scan{
      .id = scan_id_,
      .suite = identity_.key,
      .job = job_,
      .masks_of = [this](const std::string& table) { return masks_of(table); },
      .seconds_to_keep_of =
          [this](const std::string& table) { return seconds_to_keep_if_readable(table, suite_, variables_); },
      .secrets = std::move(variables.secrets)};
  if (found != nullptr) {
    scan.tables = table_scans(identity_, suite, verdicts, *found, std::exchange(assembled.tables, {}), masks_);
  }
  for (history::TableScan& table : scan.tables) table.by_service = terms_.is_of_service();
  assembled.error = plain_error(suite, assembled.error);
  scan.run = std::move(assembled);
  ScanInfo& origin = scan.run.scan;
  origin.suite = name_;
  origin.suite_digest = digest_of(suite_);
  origin.env = identity_.env;
  origin.user = present_.user;
  origin.host = os::host_name();
  origin.variables = std::move(variables.given);
  return scan;
}

history::RecordedScan RunHistory::store(const PlannedSuite& suite, history::NewScan scan,
                                        std::vector<std::string>& warnings) {
  open();
  const history::Database& database = database_.value();
  history::Transaction transaction(database, history::Access::Write);
  history::OuterKey outer_key(location_ ? location_->key_file() : "", !options_.dry_run);
  if (options_.dry_run) {
    adopt(suite);
    const int64_t first_new = database.next_id("anomalies");
    history::RecordedScan rehearsed = history::rehearse_scan(database, std::move(scan), outer_key, present_);
    for (TableResult& table : rehearsed.tables) forget_anomalies_from(first_new, table);
    return rehearsed;
  }
  if (terms_.job && !terms_.follows_another && location_)
    scan.id = history::number_to_record(database, *terms_.job, scan);
  history::RecordedScan recorded = history::record_scan(database, std::move(scan), outer_key, present_);
  warnings.insert(warnings.end(), recorded.warnings.begin(), recorded.warnings.end());
  alerts_.post(database, recorded, present_, warnings);
  transaction.commit();
  has_recorded_ = true;
  scan_id_ = recorded.id;
  return recorded;
}

Result RunHistory::record(const PlannedSuite& suite, const Verdicts& verdicts, const Findings* found,
                          Result assembled) {
  if (terms_.before_record) terms_.before_record();
  if (location_) {
    try {
      history::RecordedScan recorded = store(suite, new_scan(suite, verdicts, found, assembled), assembled.warnings);
      assembled.scan.id = recorded.id;
      assembled.tables = std::move(recorded.tables);
      return assembled;
    } catch (const Error& error) {
      give_up(error, assembled.warnings);
    }
  }
  if (alerts_.has_channels()) store(suite, new_scan(suite, verdicts, found, assembled), assembled.warnings);
  return assembled;
}

void RunHistory::send_alerts(std::vector<std::string>& warnings) {
  if (!database_) return;
  const history::Reader reader{present_,
                               [this](const history::Lineage& lineage) { return masks_of(lineage.key.table); }};
  alerts_.deliver_all(*database_, location_.has_value(), reader, resources_, warnings);
}

history::MaskedFields RunHistory::masks_of(const std::string& table) const {
  return history::MaskedFields::of_table(table, masks_).with({.own = options_.mask});
}

}  // namespace sluice
