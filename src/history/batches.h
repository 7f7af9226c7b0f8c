// How each batch of a table stands: what its last scan found, what was published of it, and whether it is skipped.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "history/present.h"
#include "history/table_scan.h"
#include "sluice/history.h"

namespace sluice::history {

/// What went to a batch's `publish` path last.
struct Publication {
  enum class Stage {
    None = 0,
    /// It was about to be committed. What is at the path is either that or the one before.
    Begun = 1,
    Done = 2,
  };

  Stage stage = Stage::None;
  // Of the batch as it was read.
  std::string fingerprint;
  /// A digest of each file's name.
  std::vector<std::string> files;
  uint64_t rows = 0;
  /// A digest of what is at the path, once it is Done.
  std::string output;
};

struct KnownBatch {
  /// It has no `table`.
  BatchStanding standing;
  // Of its last scan.
  std::string fingerprint;
  bool gate_was_open = false;
  bool was_absent = false;
  Publication publication;

  [[nodiscard]] bool is_skipped() const { return standing.state == BatchStanding::State::Skipped; }
};

/// In their order.
std::vector<KnownBatch> batches_of(const Database& database, int64_t lineage);
std::optional<KnownBatch> find_batch(const Database& database, int64_t lineage, const std::string& name);
/// Those of the scope's tables.
std::vector<BatchStanding> list_batches(const Database& database, const Scope& scope);

/// Makes this its last scan. One that passes is no longer skipped.
void note_scan_of_batch(const Database& database, int64_t lineage, int64_t scan, const TableScan& table,
                        bool gate_open);
void store_publication(const Database& database, int64_t lineage, const std::string& name,
                       const Publication& publication);
/// Once a batch has lost rows, those whose last scans set rows aside as not unique are no longer done.
void reopen_held_for_keys(const Database& database, int64_t lineage);
/// For a batch whose rows are the same, but are now summed up in another way.
void replace_fingerprint(const Database& database, int64_t lineage, const std::string& name, const std::string& before,
                         const std::string& after);

/// As History::skip().
std::vector<BatchStanding> skip_batches(const Database& database, const Scope& scope, const std::string& batch,
                                        const std::string& reason, const Present& present);

}  // namespace sluice::history
