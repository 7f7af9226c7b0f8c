// For a program that needs more of a run than check() gives: the rows at fault, or word of a run that failed.
#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sluice/sluice.h"

namespace sluice {

class Masks;
struct MeasuredRows;

/// What a caller asks of a run besides its result.
struct RunRequest {
  /// To ask for the failing rows afterwards. Those of a table that is checked in its database are not fetched for it.
  bool failing_rows = false;
  /// To quarantine in memory, with no `quarantine` path, and ask for the rows set aside afterwards. That is only for
  /// frames and an engine's tables: any other needs its paths.
  bool split = false;
  /// Called when the run can no longer be cancelled, just before its outputs are committed.
  std::function<void()> on_commit;
  /// In a run of batches: called with each scan once it has ended, and before the next starts.
  std::function<void(const Result&)> on_scan;
};

enum class RowChoice {
  Failing,   ///< Those that fail any check.
  SetAside,  ///< Those that quarantine takes.
};

/// Rows of a frame, each with the checks that it fails.
struct FrameRows {
  /// Ascending, counted from 0.
  std::vector<int64_t> positions;
  /// For each row, a position in `reason_texts`.
  std::vector<int32_t> reasons;
  std::vector<std::string> reason_texts;
  /// A bit for each row up to the last of `positions`, set for those, in Arrow's order.
  std::vector<uint8_t> marks;
};

/// A table's masked fields, for a caller that shows rows itself. By default there are none.
class MaskedFields {
 public:
  /// What stands for a masked value.
  static std::string_view placeholder();

  [[nodiscard]] bool empty() const;
  /// Whether the column is masked, or lies inside one that is.
  [[nodiscard]] bool covers(std::string_view column) const;
  /// The same, or that a masked field lies inside it.
  [[nodiscard]] bool touches(std::string_view column) const;

 private:
  friend class Run;
  std::shared_ptr<const Masks> masks_;
};

/// A finished run. It keeps its data open, so that it can be asked for the rows that the RunRequest named.
///
/// Each `data` is one of those that the run was given, with its rows in memory or in an engine. All but result()
/// throw Error if the run has let go of a database, whose transaction would otherwise stay open.
class Run {
 public:
  [[nodiscard]] const Result& result() const { return result_; }

  /// The name of its table. Nothing if that was left out or only looked in, and the next three then throw Error.
  [[nodiscard]] std::optional<std::string> checked_as(const Data& data) const;
  /// For rows in memory. Throws Error unless the RunRequest asked for rows.
  [[nodiscard]] FrameRows rows(const Data& data, RowChoice choice) const;
  /// A query for all rows of an engine's table, in which `_failed_checks` is empty for those that are not chosen.
  [[nodiscard]] std::string rows_sql(const Data& data, RowChoice choice) const;
  [[nodiscard]] MaskedFields masks(const Data& data) const;
  /// Writes what Options::failed_rows would, or only the rows of one `table`, to a file that must not exist.
  /// `on_progress` is as in Options.
  void write_failed_rows(const std::string& path, const std::optional<std::string>& table = {},
                         std::function<void(const Progress&)> on_progress = {}) const;

 private:
  friend Run run_suite(const Suite& suite, const std::vector<Data>& data, const Options& options,
                       const RunRequest& request);
  [[nodiscard]] const MeasuredRows& kept_rows() const;

  Result result_;
  std::shared_ptr<const MeasuredRows> rows_;
};

/// Does what check() does.
Run run_suite(const Suite& suite, const std::vector<Data>& data, const Options& options,
              const RunRequest& request = {});

/// Checks corrected rows of a table's quarantine with what is published, and if they pass, publishes them and takes
/// them out of the quarantine. `fixed` is their file. Options::table says which table, and Options::batch which batch,
/// if that cannot be told from the rows. It throws as check() does.
Result readmit(const Suite& suite, const std::string& fixed, const Options& options, const RunRequest& request = {});

/// The Error of a run that has failed as a whole. Its text says what was committed before that, if anything was.
class RunFailed : public Error {
 public:
  explicit RunFailed(const Result& result);
  [[nodiscard]] const Result& result() const { return *result_; }

 private:
  std::shared_ptr<const Result> result_;
};

/// The result of a run that failed before it had one.
Result failed_result(const Options& options, const std::string& why);

/// The same, for a caller that fails before it can start the run. As a run would, it writes the result to each of
/// Options::reports and removes an earlier run's failed rows, so that neither looks current. It never throws Error.
Result report_failure(const Suite& suite, const std::vector<Data>& data, const Options& options,
                      const std::string& why);

/// For a caller that cannot open the data that it was to give. As a run would, it tells the history and the suite's
/// channels, so `why` must quote no cell. Returns warnings, and never throws Error.
std::vector<std::string> record_failure(const Suite& suite, const Options& options, const std::string& why);

/// The exception's text, or what to do about a lack of memory.
std::string reason_for(const std::exception& exception);

/// A sentence that names each of Result::written. Empty if there is none.
std::string already_written(const Result& result);

/// Whether a run may have a mask, for an error that comes before its suite is loaded. True if that cannot be told.
bool may_have_mask(const Suite& suite, const Options& options);

/// What the columns that failing rows gain are called.
struct AddedColumns {
  std::string row;
  std::string failed_checks;
};

/// `_row` and `_failed_checks`, or `_row (2)` and so on where one of the table's own `columns` has the name.
AddedColumns added_columns_beside(const std::vector<std::string>& columns);

}  // namespace sluice
