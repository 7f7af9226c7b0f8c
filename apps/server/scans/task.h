// What a child process is told to do, and what it answers.
#pragma once

#include <cstdint>
#include <string>

#include "server/entry.h"
#include "server/past/job_batches.h"
#include "server/scans/tether.h"
#include "sluice/sluice.h"

namespace sluice::server {

struct Task {
  enum class Kind {
    Scan,
    /// Tells the history and the channels of a scan whose own process could not.
    TellFailure,
    DryRun,
    ListColumns,
  };

  Kind kind = Kind::Scan;
  SuiteOptions served;
  ScanOptions scans;
  /// As Options::table.
  std::string table;

  // For the first two kinds.
  int64_t job = 0;
  std::string user;
  std::string failure;
  AskedBatches batches;
  /// Whether a scan that has ended has the job's number, so that the failure needs another.
  bool follows_a_scan = false;

  /// For a dry run: the keys that Trials::dry_run() was given.
  std::string yaml;

  /// Those of its run.
  [[nodiscard]] Options options() const;
};

struct Answer {
  /// Why the task failed. It holds no cell and no secret.
  std::string error;
  /// A scan's warnings, a dry run's result in the whole form, or each column's name, type and mask.
  Words texts;
};

Words to_words(const Task& task);
/// Throws Error if another version of Sluice wrote it.
Task task_in(const Words& words);

Words to_words(const Answer& answer);
Answer answer_in(const Words& words);

}  // namespace sluice::server
