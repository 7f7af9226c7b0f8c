#include "server/pages/badges.h"

#include "base/assert.h"

namespace sluice::server {
namespace {

View badge_of_gate(Gate gate) {
  switch (gate) {
    case Gate::Error:
      return badge_view("broken", "Error");
    case Gate::Closed:
      return badge_view("bad", "Gate closed");
    case Gate::Open:
      return badge_view("good", "Gate open");
    case Gate::Unscanned:
      return badge_view("idle", "Never scanned");
  }
  unreachable();
}

}  // namespace

View badge_view(const char* look, const char* text) { return {{"look", look}, {"text", text}}; }

View badge_of(const TableInScan& scan) {
  return scan.was_held_back ? badge_view("held", "Held back") : badge_of_gate(scan.gate);
}

View badge_of(const TableState& table) {
  if (table.failed_run) return badge_view("broken", "Run failed");
  if (table.scans.empty() || !table.failing_batches.empty()) return badge_of_gate(table.gate);
  const TableInScan& last = table.scans.back();
  if (table.gate == last.gate) return badge_of(last);
  return table.gate == Gate::Error ? badge_view("broken", "Run failed") : badge_of_gate(table.gate);
}

View badge_of(const ScanSummary& scan) {
  if (scan.found_nothing_new()) return badge_view("idle", "Nothing new");
  switch (scan.status) {
    case history::JobStatus::Queued:
      return badge_view("idle", "Queued");
    case history::JobStatus::Running:
      return badge_view("busy", "Running");
    case history::JobStatus::Done:
      return badge_of_gate(scan.success.value_or(false) ? Gate::Open : Gate::Closed);
    case history::JobStatus::Failed:
      return badge_view("broken", "Run failed");
    case history::JobStatus::Cancelled:
      return badge_view("void", "Cancelled");
  }
  unreachable();
}

View badge_of(BatchStanding::State state) {
  switch (state) {
    case BatchStanding::State::Published:
      return badge_view("good", "Published");
    case BatchStanding::State::Passed:
      return badge_view("good", "Passed");
    case BatchStanding::State::Failed:
      return badge_view("bad", "Failed");
    case BatchStanding::State::Error:
      return badge_view("broken", "Error");
    case BatchStanding::State::Absent:
      return badge_view("wary", "Absent");
    case BatchStanding::State::Skipped:
      return badge_view("void", "Skipped");
  }
  unreachable();
}

View badge_of(Status status) {
  switch (status) {
    case Status::Passed:
      return badge_view("good", "Passed");
    case Status::Failed:
      return badge_view("bad", "Failed");
    case Status::Warned:
      return badge_view("wary", "Warned");
    case Status::Quarantined:
      // True also of a scan that did not publish, and so set no row aside.
      return badge_view("aside", "To quarantine");
    case Status::Error:
      return badge_view("broken", "Error");
    case Status::NoRows:
      return badge_view("wary", "No rows");
    case Status::Waived:
      return badge_view("aside", "Waived");
    case Status::Learning:
      return badge_view("aside", "Learning");
  }
  unreachable();
}

View badge_of(AnomalyStatus status) {
  switch (status) {
    case AnomalyStatus::Active:
      return badge_view("live", "Active");
    case AnomalyStatus::Acknowledged:
      return badge_view("seen", "Acknowledged");
    case AnomalyStatus::Resolved:
      return badge_view("good", "Resolved");
    case AnomalyStatus::Invalid:
      return badge_view("void", "Invalid");
    case AnomalyStatus::Discarded:
      return badge_view("void", "Discarded");
  }
  unreachable();
}

View badge_of(GrantedWaiver::State state) {
  switch (state) {
    case GrantedWaiver::State::Active:
      return badge_view("aside", "In force");
    case GrantedWaiver::State::Expired:
      return badge_view("void", "Expired");
    case GrantedWaiver::State::Revoked:
      return badge_view("void", "Revoked");
  }
  unreachable();
}

}  // namespace sluice::server
