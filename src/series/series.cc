#include "series/series.h"

#include <algorithm>

#include "gate/aftermath.h"
#include "gate/failure.h"
#include "gate/provenance.h"
#include "series/schedule.h"
#include "series/series_outputs.h"
#include "suite/chosen_tables.h"
#include "suite/given_variables.h"
#include "value/time.h"

namespace sluice {
namespace {

/// Nothing if the run is one full scan, which is also what says why a suite cannot be read.
std::optional<ChosenTables> tables_of_series(const ParsedSuite& suite, const std::vector<Data>& data,
                                             const Options& options) {
  try {
    const Node& root = suite.root();
    const auto has_key = [](const Node& keys) { return keys.find(kBatchKey) != nullptr; };
    const Node* tables = root.find("tables");
    if (!has_key(root) && (tables == nullptr || std::ranges::none_of(tables->children, has_key))) return std::nullopt;
    ChosenTables chosen = tables_to_check(suite, data, options, Variables(options.vars));
    if (std::ranges::any_of(chosen.enabled, has_batches)) return chosen;
  } catch (const Error&) {
    return std::nullopt;
  }
  return std::nullopt;
}

class SeriesRun {
 public:
  SeriesRun(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options, const RunRequest& request,
            const ScanTerms& terms)
      : suite_(suite), data_(data), options_(options), request_(request), terms_(terms) {
    result_.is_of_batches = true;
    result_.success = true;
    result_.dry_run = options.dry_run;
    result_.scan.started_at = failed_result(options, "").scan.started_at;
  }

  FinishedRun run(ChosenTables chosen) {
    const RunContext context = RunContext::from(options_);
    const SeriesRequest run{suite_, data_, options_, request_, terms_, context};
    if (request_.split)
      fail("`split` takes one frame, and a table with `batch` is a series; take `batch` out, or use `check`");
    if (!terms_.is_of_service()) require_known_variables(suite_.root(), options_.vars);
    leave_out_unreadable(chosen);
    const BatchLedger ledger(run);
    std::list<TableInSeries> tables;
    for (const TableEntry& entry : chosen.enabled) {
      if (has_batches(entry)) tables.emplace_back(BatchedTable(run, ledger, entry));
    }
    for (TableInSeries& each : tables) {
      each.choice = choose_batches(run, ledger, each.table);
    }
    std::vector<PlannedScan> scans = schedule_scans(tables, options_);
    for (const TableInSeries& each : tables) add_notes_of(each);
    if (const PlannedScan full = full_scan_of(chosen); !full.whole_tables.empty()) scans.insert(scans.begin(), full);
    require_options_to_suit(scans);
    const SeriesOutputs& outputs = outputs_.emplace(run, ledger, tables);
    if (scans.size() != 1) {
      if (const std::optional<std::string> remark = outputs.clear_failed_rows()) result_.warnings.push_back(*remark);
    }
    std::shared_ptr<const MeasuredRows> rows;
    for (PlannedScan& scan : scans) {
      FinishedRun finished = run_scan(run, ledger, scan, scans.size() > 1);
      if (scans.size() == 1) rows = std::move(finished.rows);
      add(std::move(finished.result), scan);
    }
    result_.scan.seconds = seconds_since(started_);
    outputs.write_reports(result_);
    return {std::move(result_), std::move(rows)};
  }

  /// After run() has thrown. Its scans have each told of themselves.
  Result give_up(const std::string& why, bool tells_of_it) {
    result_.success = false;
    result_.error = why;
    if (tells_of_it && result_.scans.empty())
      std::ranges::copy(record_failure(suite_.suite(), options_, terms_, why), std::back_inserter(result_.warnings));
    result_.error = leave_failure(result_, NamedPaths(suite_, data_, options_), {}, options_);
    return result_;
  }

 private:
  void leave_out_unreadable(ChosenTables& chosen) {
    for (const std::string& table : chosen.disabled)
      result_.warnings.push_back(format("the table {} was not checked, since it is disabled", quote(table)));
    const auto lacks_source = [](const TableEntry& entry) { return entry.keys.find("source") == nullptr; };
    if (!terms_.is_of_service() || std::ranges::all_of(chosen.enabled, lacks_source)) return;
    for (const TableEntry& entry : chosen.enabled) {
      if (lacks_source(entry))
        result_.warnings.push_back(format("the table {} was not checked, since it has no `source`", quote(entry.name)));
    }
    std::erase_if(chosen.enabled, lacks_source);
  }

  void add_notes_of(const TableInSeries& each) {
    const size_t done = each.choice.done.size();
    if (each.choice.batches.empty() && done > 0) {
      result_.notes.push_back(format("{}: {}", each.table.spec().name,
                                     done == 1 ? "its one batch is done" : grouped(done) + " batches are done"));
    }
    std::ranges::copy(each.choice.notes, std::back_inserter(result_.notes));
  }

  /// A table with neither checks nor a destination is there to be looked in, and each scan that does so guards it.
  [[nodiscard]] static PlannedScan full_scan_of(const ChosenTables& chosen) {
    PlannedScan scan;
    for (const TableEntry& entry : chosen.enabled) {
      const Node* checks = entry.keys.find("checks");
      const bool has_work = (checks != nullptr && !checks->children.empty()) || entry.keys.find("publish") != nullptr;
      if (has_work && !has_batches(entry)) scan.whole_tables.insert(entry.name);
    }
    return scan;
  }

  void require_options_to_suit(const std::vector<PlannedScan>& scans) const {
    if (options_.scan_id && scans.size() > 1)
      fail("--scan-id numbers one scan, and this run has {}; name one batch with --batch, and its table with --table",
           scans.size());
    const bool has_destination = options_.settings.contains("publish") || options_.settings.contains("quarantine");
    const bool names_one =
        scans.size() == 1 && !scans[0].members.empty() && scans[0].members[0].chosen.naming == Naming::Exactly;
    if (has_destination && !names_one)
      fail("--publish and --quarantine take one batch, which would replace any other; name it with --batch");
  }

  FinishedRun run_scan(const SeriesRequest& run, const BatchLedger& ledger, PlannedScan& scan, bool is_one_of_several) {
    Heartbeat(run.context.resources, "").beat_now(0);
    Options options = options_;
    options.reports.clear();
    if (is_one_of_several && !scan.members.empty()) options.failed_rows = failed_rows_of(scan);
    ScanTerms terms = terms_;
    terms.follows_another = !result_.scans.empty();
    terms.closed_tables = closed_tables_;
    scan.published_tables.insert(tables_with_rows_set_aside_.begin(), tables_with_rows_set_aside_.end());
    return run_scan_of_series(run, ledger, scan, std::move(options), std::move(terms));
  }

  /// Two tables may each have a scan of one name.
  std::string failed_rows_of(const PlannedScan& scan) {
    const std::string& batch = scan.members[0].chosen.batch.named.name;
    const int copy = ++scans_by_batch_[batch];
    return outputs_.value().failed_rows_of(copy == 1 ? batch : format("{}.{}", batch, copy));
  }

  void add(Result scan, const PlannedScan& planned) {
    if (planned.members.empty()) note_full_scan(scan, planned);
    result_.success &= scan.success;
    std::ranges::copy(scan.written, std::back_inserter(result_.written));
    for (const std::string& warning : scan.warnings) {
      if (std::ranges::count(result_.warnings, warning) == 0) result_.warnings.push_back(warning);
    }
    result_.scans.push_back(std::move(scan));
    if (request_.on_scan) request_.on_scan(result_.scans.back());
  }

  void note_full_scan(const Result& scan, const PlannedScan& planned) {
    if (!scan.error.empty()) closed_tables_ = planned.whole_tables;
    for (const TableResult& table : scan.tables) {
      const auto closes_gate = [](const CheckResult& check) {
        return check.status == Status::Failed || check.status == Status::Error;
      };
      if (!table.error.empty() || std::ranges::any_of(table.checks, closes_gate)) closed_tables_.insert(table.name);
      if (table.quarantined_rows.value_or(0) > 0) tables_with_rows_set_aside_.insert(table.name);
    }
  }

  const Value started_ = clock_now();
  const ParsedSuite& suite_;
  const std::vector<Data>& data_;
  const Options& options_;
  const RunRequest& request_;
  const ScanTerms& terms_;

  Result result_;
  std::optional<SeriesOutputs> outputs_;
  std::map<std::string, int> scans_by_batch_;
  // From the full scan.
  std::set<std::string> closed_tables_;
  std::set<std::string> tables_with_rows_set_aside_;
};

}  // namespace

FinishedRun run_any(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options,
                    const RunRequest& request, const ScanTerms& terms) {
  std::optional<ChosenTables> chosen = tables_of_series(suite, data, options);
  if (!chosen) return run_gate(suite, data, options, request, terms);
  SeriesRun series(suite, data, options, request, terms);
  try {
    return series.run(std::move(*chosen));
  } catch (const Cancelled& cancelled) {
    series.give_up("interrupted", false);
    std::rethrow_exception(cancelled.reason);
  } catch (const Error& error) {
    throw RunFailed(series.give_up(error.what(), true));
  } catch (...) {
    // A scan lets out what cancelled it.
    series.give_up("interrupted", false);
    throw;
  }
}

}  // namespace sluice
