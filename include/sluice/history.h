// Past scans, their anomalies, and waivers.
//
//   sluice::History history({.suite = "sluice.yaml"});
//   for (const auto& anomaly : history.anomalies({.statuses = {sluice::AnomalyStatus::Active}}).items)
//     history.triage({anomaly.id}, {.status = sluice::AnomalyStatus::Acknowledged});
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sluice/report.h"
#include "sluice/result.h"

namespace sluice {

/// Which history, and which part of it.
struct HistoryOptions {
  /// A suite's file. If it is set, only that suite's past is seen.
  std::string suite;
  /// A file or a `postgresql://` URL. Empty for the history that a run of `suite`, or else of `./sluice.yaml`, uses.
  std::string history;
  /// As Options::env. What is asked for by its number is found whatever this says.
  std::string env;
  /// Only this table.
  std::string table;
  /// Fields to hide, besides those that the suite masks or has masked.
  std::vector<std::string> mask;
  /// Values for `${NAME}` in the suite's `history`, `name` and `masked`.
  std::map<std::string, std::string> vars;
  /// An ISO 8601 time that stands for the present. Empty for the clock.
  std::string now;
  /// Who a change is put down to. Empty for `SLUICE_USER`, or else the account's name.
  std::string user;
};

enum class AnomalyStatus { Active, Acknowledged, Resolved, Invalid, Discarded };

/// `active`, `acknowledged`, `resolved`, `invalid` or `discarded`.
std::string_view to_string(AnomalyStatus status);
/// Throws Error for any other word.
AnomalyStatus anomaly_status_named(std::string_view name);
/// The same, and `open` for the first two, `archived` for the other three, and `all`.
std::vector<AnomalyStatus> anomaly_statuses_named(std::string_view name);

/// `record` or `shape`. Throws Error for any other word.
Anomaly::Type anomaly_type_named(std::string_view name);

/// One line of an anomaly's timeline.
struct AnomalyEvent {
  /// A scan makes the first four, and a person the rest.
  enum class Kind { Opened, Returned, Grew, Recovered, Triaged, Undid };

  Kind kind = Kind::Opened;
  std::string at;  ///< ISO 8601, UTC.
  std::string user;
  std::optional<int64_t> scan;
  /// What it set, if it changed that. An empty assignee is nobody.
  std::optional<AnomalyStatus> status;
  std::optional<std::string> assignee;
  std::string comment;
  /// Whether a later event took it back.
  bool is_undone = false;
};

/// `opened`, `returned`, `grew`, `recovered`, `triaged` or `undid`.
std::string_view to_string(AnomalyEvent::Kind kind);

/// An anomaly over all the scans that have found it. Its texts are those of the last.
struct TrackedAnomaly {
  int64_t id = 0;
  Anomaly::Type type = Anomaly::Type::Shape;
  std::string suite;
  std::string env;
  std::string table;
  AnomalyStatus status = AnomalyStatus::Active;
  std::string assignee;
  std::string description;
  std::vector<FailedCheck> failed_checks;
  int64_t first_scan = 0;
  int64_t last_scan = 0;
  /// How many scans have found it.
  uint64_t occurrences = 0;

  // Only History::anomaly() gives these.
  /// Empty unless the suite keeps rows, and they have not expired.
  std::vector<SourceRecord> source_records;
  /// Oldest first.
  std::vector<AnomalyEvent> timeline;

  /// The batch that it was found in, if its table has batches.
  std::string batch;
};

struct AnomalyQuery {
  /// Empty for any.
  std::vector<AnomalyStatus> statuses;
  /// At most 10,000.
  int64_t limit = 100;
  int64_t offset = 0;
  std::optional<Anomaly::Type> type;
  /// Only those that fail the check of this name.
  std::string check;
  /// Empty for nobody.
  std::optional<std::string> assignee;
  /// An anomaly's number, or words that each stand in its table's name, its checks' names or standard messages, or its
  /// assignee, in any case.
  std::string search;
  /// Only those that fail a check of this owner, going by the last scan of their table.
  std::string owner;
};

struct AnomalyPage {
  /// Those that were found last come first.
  std::vector<TrackedAnomaly> items;
  /// How many match, on all pages.
  uint64_t total = 0;
  /// Set if an empty page may be no good news, as when nothing has been scanned of that table or in that env.
  std::string warning;
};

/// What is not set stays as it is.
struct TriageRequest {
  std::optional<AnomalyStatus> status;
  /// Empty for nobody.
  std::optional<std::string> assignee;
  std::string comment;
};

struct WaiverRequest {
  /// Its name, as reports show it.
  std::string check;
  /// A span such as `2d`, or an ISO 8601 date or time.
  std::string until;
  std::string reason;
  /// The worst failure to cover: a count of rows, or the check's own figure. Empty for that of the last scan.
  std::string up_to;
  /// The only batch to cover, whose last scan then counts. Empty for any.
  std::string batch;
};

struct GrantedWaiver {
  enum class State { Active, Expired, Revoked };

  Waiver waiver;
  State state = State::Active;
  std::string suite;
  std::string env;
  std::string table;
  std::string check;
  /// In words, as `up to 412 failed rows, as in scan #7`.
  std::string covers;
  std::string granted_at;
  std::string revoked_by;
  std::string revoked_at;
  /// Empty if it covers any.
  std::string batch;
};

/// `active`, `expired` or `revoked`.
std::string_view to_string(GrantedWaiver::State state);

struct PastScans {
  struct Scan {
    struct Table {
      std::string name;
      uint64_t rows = 0;
      int64_t failed_checks = 0;
      /// Whether baselines start here.
      bool accepted = false;
      /// Whether its gate was open: its own, or else that of its run.
      bool success = false;
      std::string batch;
    };

    int64_t id = 0;
    std::string started_at;
    bool success = false;
    std::vector<Table> tables;
  };

  struct Trends {
    std::string suite;
    std::string table;
    /// Those of the table's last scan. Each has only its name, its rule and its trend.
    std::vector<CheckResult> checks;
  };

  /// Oldest first.
  std::vector<Scan> scans;
  std::vector<Trends> trends;
};

/// How one batch of a table stands.
struct BatchStanding {
  enum class State { Published, Passed, Failed, Error, Absent, Skipped };

  std::string table;
  std::string batch;
  State state = State::Error;
  /// Its last scan, and the rows that this read. A batch may be skipped before it has any.
  std::optional<int64_t> scan;
  std::optional<uint64_t> rows;
  /// The checks that did not hold in that scan, whether or not they closed the gate.
  int64_t failed_checks = 0;
  /// If it is skipped.
  std::string skipped_by;
  std::string reason;
};

/// `published`, `passed`, `failed`, `error`, `absent` or `skipped`.
std::string_view to_string(BatchStanding::State state);

/// Each call opens the history and is one transaction, so any number of threads and processes may use one at once.
/// Each throws Error if there is no such history or it cannot do what is asked, and has then changed nothing.
class History {
 public:
  explicit History(HistoryOptions options = {}) : options_(std::move(options)) {}

  /// The result of a past scan, or of the last.
  [[nodiscard]] Result show(std::optional<int64_t> scan = {}) const;
  /// The last few scans.
  [[nodiscard]] PastScans scans(int64_t most = 15) const;
  /// Makes a scan the start of its tables' baselines, and returns their names.
  std::vector<std::string> accept(int64_t scan);

  /// The batches that have been scanned or skipped, table by table and in their order.
  [[nodiscard]] std::vector<BatchStanding> batches() const;
  /// Retires a batch of HistoryOptions::table, so that it is checked again only by name, and discards its open
  /// anomalies. `FIRST..LAST` retires those in between whose last scans failed. Returns what it retired.
  std::vector<BatchStanding> skip(const std::string& batch, const std::string& reason);

  [[nodiscard]] AnomalyPage anomalies(const AnomalyQuery& query = {}) const;
  [[nodiscard]] TrackedAnomaly anomaly(int64_t id) const;
  /// Returns the anomalies as they then are. It never changes a verdict.
  std::vector<TrackedAnomaly> triage(const std::vector<int64_t>& ids, const TriageRequest& request);
  /// Takes back the last change to each that has not been taken back already.
  std::vector<TrackedAnomaly> undo(const std::vector<int64_t>& ids);

  /// Lets a check that failed in its table's last scan fail that far again. It ends the check's earlier waiver.
  GrantedWaiver waive(const WaiverRequest& request);
  /// Oldest first.
  [[nodiscard]] std::vector<GrantedWaiver> waivers(bool with_ended = false) const;
  /// Ends the waiver of the check of this name, or the waiver of this number.
  GrantedWaiver revoke(const std::string& check_or_number);

 private:
  HistoryOptions options_;
};

// As the command prints them. Each throws Error for a format other than Text and Json.
std::string render(const AnomalyPage& page, Format format, const Terminal& terminal = {});
std::string render(const TrackedAnomaly& anomaly, Format format, const Terminal& terminal = {});
std::string render(const std::vector<GrantedWaiver>& waivers, Format format, const Terminal& terminal = {});
std::string render(const std::vector<BatchStanding>& batches, Format format, const Terminal& terminal = {});
std::string render(const PastScans& past, Format format, const Terminal& terminal = {});

}  // namespace sluice
