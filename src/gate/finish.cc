// From a run's result to its outputs, or to word of its failure.
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "gate/failure.h"
#include "gate/gate.h"
#include "gate/outputs.h"
#include "publish/existing.h"
#include "report/format.h"

namespace sluice {
namespace {

std::string dry_run_note(const PlannedTable& table, uint64_t published, uint64_t quarantined,
                         const std::vector<std::string>& masked, const Resources& resources) {
  const Place publish(table.spec.publish, masked);
  std::string note = format("without the dry run, {} would go to {}", grouped(published, "row"), publish.name);
  if (is_taken(publish)) note += ", replacing " + describe_existing(publish);
  if (table.spec.quarantine.empty()) return note;
  const Place quarantine(table.spec.quarantine, masked);
  note += format(", and {} to {}", grouped(quarantined), quarantine.name);
  if (!is_taken(quarantine)) return note;
  const HeldBefore held = held_before(quarantine, table, resources);
  if (held.is_kept) return format("{}, moving {} to {}/", note, held.description, kEarlierFolder);
  return format("{}, replacing {}", note, held.description);
}

/// What a real run finds out by trying.
void require_could_be_staged(const std::string& path, const std::vector<std::string>& masked) {
  if (path.empty()) return;
  const Place place(path, masked);
  std::filesystem::path folder = place.target.parent_path();
  while (access(folder.c_str(), F_OK) != 0 && errno == ENOENT) folder = folder.parent_path();
  if (access((folder / "").c_str(), W_OK | X_OK) != 0) fail_errno("cannot write " + place.name);
}

bool could_not_run(const Result& result) { return result.exit_status() == 2; }

bool has(const std::vector<Written>& all, Written::Role role, const std::string& table) {
  return std::ranges::any_of(all,
                             [&](const Written& written) { return written.role == role && written.table == table; });
}

/// Takes back what a result says of commits that were never made.
void keep_to_what_happened(Result& result) {
  for (TableResult& table : result.tables) {
    if (!has(result.written, Written::Role::Published, table.name)) table.published_rows.reset();
    if (has(result.written, Written::Role::Quarantine, table.name)) continue;
    table.quarantined_rows.reset();
    for (CheckResult& check : table.checks) fail_if_quarantined(check, "the run failed before any row was set aside");
  }
}

}  // namespace

void Gate::present() {
  for (size_t i = suite_.tables.size(); i-- > 0;) {
    TableResult& table = result_.tables[i];
    for (Anomaly& anomaly : table.anomalies) anomaly.description += format(" during full scan #{}", result_.scan.id);
    for (size_t c = table.checks.size(); c-- > 0;) {
      const Status status = table.checks[c].status;
      if (suite_.tables[i].checks[c].check->added && status != Status::Failed &&
          (status != Status::Error || !table.error.empty()))
        table.checks.erase(table.checks.begin() + c);
    }
    if (!suite_.tables[i].spec.selected && table.checks.empty() && table.error.empty())
      result_.tables.erase(result_.tables.begin() + i);
  }
}

void Gate::stage_rows(Outputs& outputs) {
  if (outputs_->failed_rows) {
    const Place& place = *outputs_->failed_rows;
    const bool all_were_read = std::ranges::all_of(result_.tables, &std::string::empty, &TableResult::error);
    if (could_not_run(result_) && is_taken(place) && !holds_failed_rows(place)) {
      result_.warnings.push_back(left_alone(place));
    } else if (all_were_read) {
      outputs.stage_failed_rows(failing_rows());
    } else if (is_taken(place) && holds_failed_rows(place)) {
      remove_file(place);
      result_.warnings.push_back(removed_failed_rows(place));
    }
  }
  if (!result_.success) return;
  for (size_t i = 0; i < suite_.tables.size(); ++i) {
    const TableSpec& spec = suite_.tables[i].spec;
    TableResult& table = result_.tables[i];
    const uint64_t left = measurements_.back().tables[i].rows;
    const uint64_t aside = table.rows - left;
    const bool publishes = !spec.publish.empty();
    if (options_.dry_run) {
      if (!publishes) continue;
      require_could_be_staged(spec.publish, outputs_->masked);
      require_could_be_staged(spec.quarantine, outputs_->masked);
      table.notes.push_back(dry_run_note(suite_.tables[i], left, aside, outputs_->masked, resources_));
    } else if (publishes || request_.split) {
      if (publishes) outputs.stage_table(i, set_aside_[i], left, aside);
      table.published_rows = left;
      table.quarantined_rows = aside;
    }
  }
}

void Gate::write_outputs() {
  Outputs outputs(*outputs_, suite_, options_, resources_);
  std::ranges::move(outputs.clear_up(), std::back_inserter(result_.warnings));
  if (could_not_run(result_)) {
    for (const Place& place : outputs.spare_foreign_reports()) result_.warnings.push_back(left_alone(place));
  }
  stage_rows(outputs);
  result_.written = outputs.prepare();
  Heartbeat(resources_, "").beat_now(0);

  const auto milliseconds = (clock_now().exact - started_.exact) / 1'000'000;
  result_.scan.seconds = static_cast<double>(milliseconds) / 1000;
  past_->record(suite_, verdicts_, result_);
  recorded_ = true;
  present();
  outputs.stage_reports(result_);
  if (request_.on_commit) request_.on_commit();
  outputs.commit(committed_);
}

void Gate::record_failure(const std::string& why) {
  if (recorded_) {
    past_->retract();
  } else if (!result_.tables.empty()) {
    present();
  }
  result_.success = false;
  result_.error = why;
  result_.written = committed_;
  keep_to_what_happened(result_);
  result_.error = leave_failure(result_, suite_path_, *named_, suite_, options_);
}

void Gate::reporting_failure(const std::function<void()>& work) {
  try {
    work();
  } catch (const Cancelled& cancelled) {
    // Whoever cancels a run knows of it, and expects no new file. Only the last run's reports could mislead.
    std::erase_if(options_.reports, [](const std::string& path) { return access(path.c_str(), F_OK) != 0; });
    record_failure("interrupted");
    std::rethrow_exception(cancelled.reason);
  } catch (const Error& error) {
    record_failure(error.what());
    throw RunFailed(result_);
  } catch (const std::bad_alloc&) {
    record_failure(std::string(kOutOfMemory));
    if (committed_.empty()) throw;
    throw RunFailed(result_);
  } catch (...) {
    // Another library's words may quote a masked value, so only the caller gets them.
    record_failure("an unexpected error stopped the run; its caller was given the cause");
    if (committed_.empty()) throw;
    throw RunFailed(result_);
  }
}

}  // namespace sluice
