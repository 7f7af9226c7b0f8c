#include "gate/gate.h"

#include "base/os/file_status.h"
#include "gate/aftermath.h"
#include "gate/explain.h"
#include "gate/failure.h"
#include "gate/named_paths.h"
#include "gate/plan.h"
#include "gate/present.h"
#include "gate/provenance.h"
#include "gate/read_back.h"
#include "gate/record.h"
#include "gate/scan_hooks.h"
#include "judge/judge.h"
#include "judge/plain_error.h"
#include "publish/corrections.h"
#include "suite/given_variables.h"
#include "suite/with_sources.h"
#include "value/time.h"

namespace sluice {
namespace {

/// Whoever cancels a run knows of it, and expects no new file. Only the last run's reports could mislead.
Options with_only_existing_reports(Options options) {
  std::erase_if(options.reports, [](const std::string& path) { return !os::status_of(path); });
  return options;
}

/// Holds what the stages have made, so that a run that fails can say how far it got.
class Gate {
 public:
  Gate(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options, const RunRequest& request,
       const ScanTerms& terms)
      : parsed_suite_(suite),
        data_(data),
        options_(options),
        request_(request),
        terms_(terms),
        named_paths_(parsed_suite_, data, options),
        report_{.scan = scan_starting_at(started_, options), .dry_run = options.dry_run} {
    report_.scan.batch = terms.batch;
  }

  FinishedRun run_stages(const Reporter& reporter) {
    const RunContext context = RunContext::from(options_);
    if (!options_.now.empty()) report_.scan.started_at = scan_starting_at(context.now, options_).started_at;
    const Resources& resources = context.resources;
    RunHistory& history = history_.emplace(parsed_suite_, options_, terms_, context, !data_.empty());

    for (const Data& given : data_) rows_->given.push_back(given.source);
    LoadedSuite loaded = load(context.variables);
    const References references = references_in(loaded, parsed_suite_, context.variables);
    const MasksByTable masks = masks_of(loaded, context.variables);
    rows_->suite = plan_run(std::move(loaded), references, masks, options_, request_, terms_, context);
    const PlannedSuite& suite = rows_->suite;
    std::vector<std::string> other_inputs = history.files();
    other_inputs.insert(other_inputs.end(), named_paths_.suite_files.begin(), named_paths_.suite_files.end());
    const OutputPlan plan(suite, options_, named_paths_, other_inputs);
    const Baselines baselines = history.read_baselines(suite, report_.warnings);

    if (terms_.hooks != nullptr) terms_.hooks->adjust_plan(rows_->suite);

    const MeasuredSuite& measured = rows_->measured.emplace(measure_suite(suite, resources));
    Verdicts first_verdicts = judge(suite, suite.plan, measured.metrics, baselines, resources);
    Quarantine proposed =
        quarantine_rows(measured, std::move(first_verdicts), Gates(suite, references, terms_.closed_tables), baselines,
                        request_.split, resources);
    rows_->quarantine = confirm_read_back(suite, std::move(proposed), plan, options_, resources);
    const Quarantine& quarantine = rows_->quarantine;
    const Verdicts& verdicts = quarantine.verdicts;
    const Findings& found = report_.found.emplace(explain_run(measured, verdicts, quarantine.gates, resources));

    Outputs outputs(plan, suite, options_, resources);
    const StagingInput to_stage{measured, quarantine, found.result, found.gates, plan,
                                options_, request_,   terms_,       resources};
    report_.staging = stage_outputs(to_stage, outputs, report_.warnings);
    corrections_.require_no_news();
    Result staged = assemble(report_);
    if (terms_.hooks != nullptr) terms_.hooks->before_record(suite, staged);
    // The last chance to cancel.
    Heartbeat(resources, "").beat_now(0);

    // The scan is recorded before the commit, since its reports give its number and its trends.
    report_.scan.seconds = seconds_since(started_);
    staged.scan.seconds = report_.scan.seconds;
    Result result = present(suite, history.record(suite, verdicts, &found, std::move(staged)));
    report_.warnings = result.warnings;

    const ReportWriter of_result = [&](Format format) { return render(result, format); };
    outputs.stage_reports(reporter ? reporter({result, rows_}) : of_result);
    if (request_.on_commit) request_.on_commit();
    outputs.commit(committed_, [&] {
      if (terms_.hooks != nullptr) terms_.hooks->after_commit(committed_, result.warnings);
    });
    return {std::move(result), rows_};
  }

  /// After run_stages() has thrown: tells the history, and the reports that `options` name.
  Result give_up(const std::string& why, const Options& options, bool was_cancelled = false) {
    Result result = as_failure(assemble(report_), why, committed_);
    // Each scan of a run of batches needs a number of its own.
    const bool is_worth_telling = history_ && (history_->wants_failures() || !terms_.batch.empty()) && !was_cancelled;
    if (history_ && (history_->has_recorded() || is_worth_telling)) {
      const Findings* found = report_.found ? &*report_.found : nullptr;
      result = history_->record(rows_->suite, rows_->quarantine.verdicts, found, std::move(result));
    }
    result = present(rows_->suite, std::move(result));
    result.error = leave_failure(result, named_paths_, rows_->suite, options);
    // A service stores it, as the history does its own.
    if (terms_.is_of_service()) result.error = plain_error(rows_->suite, result.error);
    return result;
  }

  /// The last stage, whether the others went well or not. Cancelling it undoes nothing.
  Result with_alerts_sent(Result result) {
    if (history_) cancellable([&] { history_->send_alerts(result.warnings); });
    return result;
  }

 private:
  LoadedSuite load(const Variables& variables) {
    LoadedSuite loaded = terms_.hooks != nullptr ? terms_.hooks->load(variables) : load_as_given(variables);
    for (TableSpec& table : loaded.tables) {
      corrections_.add(table);
      apply_corrections(table);
    }
    return loaded;
  }

  LoadedSuite load_as_given(const Variables& variables) {
    LoadedSuite loaded = terms_.is_of_service()
                             ? load_tables_with_sources(parsed_suite_, options_, variables, report_.warnings)
                             : load_suite(parsed_suite_, data_, options_, variables);
    if (!options_.batch.empty() || options_.all_batches)
      fail("--batch and --all-batches are for a table with `batch`, and none of those that this run checks has it");
    // A service looks at them when it starts, and its suite may since have been edited.
    if (!terms_.is_of_service()) require_known_variables(parsed_suite_.root(), options_.vars);
    for (const std::string& table : loaded.disabled_tables)
      report_.warnings.push_back(format("the table {} was not checked, since it is disabled", quote(table)));
    return loaded;
  }

  [[nodiscard]] MasksByTable masks_of(const LoadedSuite& loaded, const Variables& variables) const {
    const ParsedSuite& whole = terms_.whole_suite != nullptr ? *terms_.whole_suite : parsed_suite_;
    return masks_of_loaded_tables(loaded, options_.mask, whole.root(), variables);
  }

  const Value started_ = clock_now();
  const ParsedSuite& parsed_suite_;
  const std::vector<Data>& data_;
  const Options& options_;
  const RunRequest& request_;
  const ScanTerms& terms_;
  const NamedPaths named_paths_;

  std::optional<RunHistory> history_;
  std::shared_ptr<MeasuredRows> rows_ = std::make_shared<MeasuredRows>();
  CorrectionsWatch corrections_;
  RunReport report_;
  std::vector<Written> committed_;
};

}  // namespace

FinishedRun run_gate(const Suite& suite, const std::vector<Data>& data, const Options& options,
                     const RunRequest& request, const ScanTerms& terms, const Reporter& reporter) {
  return run_gate(ParsedSuite(suite), data, options, request, terms, reporter);
}

FinishedRun run_gate(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options,
                     const RunRequest& request, const ScanTerms& terms, const Reporter& reporter) {
  Gate gate(suite, data, options, request, terms);
  FinishedRun run;
  try {
    run = gate.run_stages(reporter);
  } catch (const Cancelled& cancelled) {
    gate.give_up("interrupted", with_only_existing_reports(options), true);
    std::rethrow_exception(cancelled.reason);
  } catch (const ScanHooks::Abandoned&) {
    throw;
  } catch (const Error& error) {
    throw RunFailed(gate.with_alerts_sent(gate.give_up(error.what(), options)));
  } catch (const std::bad_alloc&) {
    const Result result = gate.with_alerts_sent(gate.give_up(std::string(kOutOfMemory), options));
    if (result.written.empty()) throw;
    throw RunFailed(result);
  } catch (...) {
    // Another library's words may quote a masked value, so only the caller gets them.
    const Result result = gate.with_alerts_sent(
        gate.give_up("an unexpected error stopped the run; its caller was given the cause", options));
    if (result.written.empty()) throw;
    throw RunFailed(result);
  }
  run.result = gate.with_alerts_sent(std::move(run.result));
  return run;
}

}  // namespace sluice
