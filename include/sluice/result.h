// What a run found. These are plain values: they own their text, outlive the data, and may be read from any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sluice {

/// A value as a report shows it.
struct Cell {
  enum class Kind { Missing, Masked, Text, Number, Boolean, Json };
  Kind kind = Kind::Missing;
  /// Valid UTF-8. For a Number, Boolean or Json cell it is valid JSON too. For a Missing cell it is the word that
  /// stood there (`NA`), if any. For a Masked cell it is `<masked>`.
  std::string text;
};

using NamedCells = std::vector<std::pair<std::string, Cell>>;

/// One violating row, whole.
struct SourceRecord {
  std::string file;                    ///< Empty where the source has no files.
  std::optional<uint64_t> row;         ///< Counts a file's data rows from 1.
  std::optional<uint64_t> line;        ///< The line on which the record starts.
  NamedCells values;                   ///< Empty for a malformed record.
  std::vector<std::string> highlight;  ///< The fields at fault. `a.b` lies inside the value of `a`.
  std::optional<std::string> text;     ///< The start of a malformed record, unless the run has any mask.
  /// What it is to the rows beside it, such as `new` and `old`, or `previous`. Empty if it needs no telling apart.
  std::string role;
  /// The row that it is at odds with: its neighbour, or its counterpart in another table. Those have none of their own.
  std::vector<SourceRecord> beside;
  /// The table that it is a row of, if that is not the check's own.
  std::string table;
};

struct FailedCheck {
  std::string check;
  std::string message;
  /// In a Record Anomaly: whether the message says what CheckResult::message does not, as a custom one does.
  bool adds_to_check = false;
  /// Set if `message` is the row's own: what it would say otherwise.
  std::string standard_message;
};

/// A Record Anomaly is one row with each check that it fails. A Shape Anomaly speaks for a whole check.
struct Anomaly {
  enum class Type { Record, Shape };
  Type type = Type::Shape;
  std::string description;
  std::vector<FailedCheck> failed_checks;
  std::vector<SourceRecord> source_records;
  /// Its number in the history, if the run has one.
  std::optional<int64_t> id;
};

enum class Status { Passed, Failed, Warned, Quarantined, Error, NoRows, Waived, Learning };

/// `passed`, `failed`, `warned`, `quarantined`, `error`, `no_rows`, `waived` or `learning`.
std::string_view to_string(Status status);

/// Between which figures a check passes: its failed rows, if it counts rows, or else what it observes. Each is a number
/// or a time, and is empty if there is no such limit or it is masked.
struct Limits {
  std::string lowest;
  std::string highest;
};

/// How a check fared in one earlier scan.
struct PastResult {
  int64_t scan_id = 0;
  Status status = Status::Passed;
  std::optional<uint64_t> asserted_rows;
  std::optional<uint64_t> failed_rows;
  std::string started_at;  ///< ISO 8601, UTC.
  /// The whole table's.
  std::optional<uint64_t> table_rows;
  std::optional<Cell> observed;
  std::optional<Limits> limits;
  /// The scan's batch, if it had one. `started_at` is then the batch's own date, if it has that.
  std::string batch;
};

/// What the rows that fail a check have in common. Each count is exact.
struct Explanation {
  struct Common {
    /// One for each of `fields`.
    std::vector<Cell> cells;
    uint64_t rows = 0;
  };

  std::vector<std::string> fields;
  /// The commonest values of those fields among the failing rows, commonest first.
  std::vector<Common> values;
  /// The partition (`partner=acme`) or the file where they concentrate, if there is one.
  std::string place;
  std::optional<uint64_t> rows_in_place;
};

/// A group in which a check does not hold.
struct GroupResult {
  /// Its value of each field that makes the groups.
  NamedCells key;
  /// Set for rules that count rows.
  std::optional<uint64_t> asserted_rows;
  std::optional<uint64_t> failed_rows;
  /// Set for rules about a figure.
  std::optional<Cell> observed;
  /// The other table's figure, if the check compares two.
  std::optional<Cell> expected;
  std::string message;
};

/// One figure that a monitor watches over the whole table.
struct WatchedFigure {
  /// As `of` names it.
  std::string of;
  /// Passed, Learning, or Warned if it is not as expected.
  Status status = Status::Learning;
  /// Of a distribution, the share of the rows that have changed.
  std::optional<Cell> observed;
  /// The band in which it was expected.
  std::optional<Cell> lowest;
  std::optional<Cell> highest;
};

/// Someone's leave for a check to fail.
struct Waiver {
  int64_t id = 0;
  std::string by;
  std::string reason;
  std::string until;  ///< ISO 8601, UTC.
};

/// Who has looked at a failing check's anomalies.
struct Triage {
  int64_t anomaly = 0;
  std::string status;
  std::string assignee;
};

/// How far a check fails, which is what a waiver is held to.
struct Extent {
  /// What was measured, and on which side of its limit it lies. Only extents of one kind compare.
  std::string kind;
  /// A number or a time. Empty if the failure has none, or it is masked.
  std::string figure;
  /// Whether a lower figure is worse, rather than a higher one.
  bool lower_is_worse = false;
  /// For a failure that is a list, such as of absent columns: a digest of each item.
  std::vector<std::string> faults;
  /// A digest of what the check measures, which a named check may change without losing its past.
  std::string subject;
  /// Of a grouped check: how far out the worst group with a figure is, as a number that grows as it worsens. Empty if
  /// that is not known.
  std::string furthest;
  /// Of a grouped check: whether some group is absent or has no figure.
  bool lacks_a_figure = false;
};

/// What a check's texts give away, so that a history can hide it afterwards.
struct Exposure {
  struct Quotation {
    std::string text;
    std::string instead;
  };

  /// The columns that it reads, of any table.
  std::vector<std::string> columns;
  /// The other table's keys, if a failing row's own fields hold the same values.
  std::vector<std::string> counterparts;
  std::string message_field;
  /// Whether `observed` is made of the values, rather than of counts.
  bool figure_is_of_values = false;
  /// What quotes a cell.
  std::vector<Quotation> of_cells;
  /// What else a mask on one of the columns would hide.
  std::vector<Quotation> of_values;
};

struct CheckResult {
  std::string name;
  std::string rule;
  std::vector<std::string> fields;
  std::string description;
  std::string filter;
  Status status = Status::Error;
  bool success = false;  ///< Whether the assertion held, whatever `on_fail` says.
  std::string message;   ///< Why it did not hold, in the words of a Shape Anomaly.
  std::string error;     ///< Why it could not run.
  /// The `schema` check that failed for want of the column that this one lacks, if that is why it could not run.
  std::string explained_by;
  /// Set for rules that count rows.
  std::optional<uint64_t> asserted_rows;
  std::optional<uint64_t> failed_rows;
  /// The rule's other counts, such as `empty_strings`, `missing_rows` and `duplicate_count`.
  std::vector<std::pair<std::string, uint64_t>> counts;
  /// Set for rules about the whole table.
  std::optional<Cell> observed;
  std::optional<Limits> limits;
  /// In words, as `coverage 99.5%`, if it may pass with rows that fail.
  std::string tolerance;
  std::vector<std::string> notes;
  /// From the history: recent results, oldest first, and the scan since which the assertion has not held.
  std::vector<PastResult> trend;
  std::optional<int64_t> failing_since;
  std::optional<Explanation> explanation;
  /// Set if the status is Waived.
  std::optional<Waiver> waiver;
  std::optional<Triage> triage;

  // For the history.
  std::string id;
  std::optional<Extent> extent;
  std::optional<Exposure> exposure;

  /// The fields that make its groups. `counts` then has `groups` and `failed_groups`.
  std::vector<std::string> group_by;
  /// Worst first.
  std::vector<GroupResult> worst_groups;
  /// For a check that compares two tables: the rows in which each column differs.
  std::vector<std::pair<std::string, uint64_t>> changed_columns;
  /// Its own, if it has any besides its table's.
  std::string owner;
  std::vector<std::string> tags;
  /// For a monitor with no groups.
  std::vector<WatchedFigure> figures;

  /// One of `counts`, or 0.
  [[nodiscard]] uint64_t count(std::string_view key) const;
};

struct TableResult {
  std::string name;
  std::string source;
  uint64_t rows = 0;
  std::string error;  ///< Why the table could not be read. Each of its checks then has the status Error.
  std::vector<std::string> notes;
  std::vector<CheckResult> checks;
  std::vector<Anomaly> anomalies;
  std::optional<uint64_t> published_rows;
  std::optional<uint64_t> quarantined_rows;
  std::string owner;
  std::vector<std::string> tags;
  /// Set if each table has a gate of its own: whether this one's is open.
  std::optional<bool> success;
  /// The tables that it refers to and whose gates are closed, which closes its own.
  std::vector<std::string> held_back_by;
};

/// A file or a folder of rows that a run wrote.
struct Written {
  /// Readmitted rows were added to what was published before.
  enum class Role { Published, Quarantine, FailedRows, Readmitted };
  Role role = Role::Published;
  std::string table;  ///< Empty for failed rows, which may be of several tables.
  std::string path;
  uint64_t rows = 0;
  std::string replaced;  ///< What stood at the path, in words. Empty if nothing did.
  std::string moved_to;  ///< Where that is now, if it was kept.
};

struct ScanInfo {
  int64_t id = 1;
  std::string started_at;  ///< ISO 8601, UTC.
  double seconds = 0;

  // Only a scan that is read from the history has these.
  std::string suite;
  std::string suite_digest;
  std::string env;
  std::string user;
  std::string host;
  /// Those that the run was given, as Text cells. A secret is a Masked one.
  NamedCells variables;

  /// Empty for a full scan.
  std::string batch;
};

struct Result {
  bool success = false;  ///< Whether the gate is open.
  ScanInfo scan;
  std::vector<TableResult> tables;
  bool dry_run = false;
  /// In the order in which they were committed.
  std::vector<Written> written;
  /// Why the run as a whole failed, as when its suite cannot be read.
  std::string error;
  /// Trouble that does not bear on the verdict, such as a history that could not be written.
  std::vector<std::string> warnings;

  /// Whether the run had a table with `batch`. Its tables are then in `scans`, its own `scan` has no number, and
  /// `written` and `warnings` are those of all the scans.
  bool is_of_batches = false;
  /// In the order in which they ran. There are none if nothing was new.
  std::vector<Result> scans;
  /// What there is to say of the batches that were not checked.
  std::vector<std::string> notes;

  /// Each distinct reason why a table or a check could not run. Any of them closes the gate.
  [[nodiscard]] std::vector<std::string> errors() const;
  /// Whether each of those, if there are any, is explained by a `schema` check, so that only the data is at fault.
  [[nodiscard]] bool errors_are_explained() const;
  /// 0 if the gate is open, 1 if the data failed, 2 if something could not run.
  [[nodiscard]] int exit_status() const;
};

}  // namespace sluice
