// Moves corrected rows from a table's quarantine to its publication.
//
// The corrections are stored first, then the publication is committed, and then the quarantine. So a row is never in
// neither, and one that a kill leaves in both is known for that, by the next readmission or by the table's next run.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/edit_rows.h"
#include "series/held_rows.h"
#include "sluice/result.h"
#include "store/commit_lock.h"

namespace sluice {

/// The steps come in the order in which they are declared, and each throws Error.
class RowMove {
 public:
  /// Locks both destinations, and matches the rows of the file `fixed`. `open_request` is for the table's own files.
  RowMove(const TableSpec& table, const std::string& fixed, OpenRequest open_request);

  [[nodiscard]] const Place& publication() const { return publish_; }
  /// The published files, and then the corrected rows as they will be written.
  [[nodiscard]] std::unique_ptr<Table> rows_to_check() const;
  /// CorrectedRows::changes(), unless a field is masked.
  [[nodiscard]] const std::string& changes() const { return changes_; }
  [[nodiscard]] bool finishes_an_earlier_one() const { return are_published_; }
  [[nodiscard]] uint64_t rows_moved() const { return keys_.size(); }
  [[nodiscard]] uint64_t rows_left() const { return held_.rows() - keys_.size(); }

  /// Returns what commit() is going to write.
  std::vector<Written> stage(const std::string& table_name);
  /// Adds each to `committed` as soon as it is in place.
  void commit(std::vector<Written>& committed);

 private:
  /// Corrected rows that go to one published file, which may be new.
  struct Addition {
    /// The file itself, or for a new one, another that it is to be like.
    size_t model = 0;
    bool is_new = false;
    std::vector<uint64_t> rows;
  };

  void require_columns_of_publication() const;
  void require_known_keys() const;
  void resume_if_cut_short();
  void assign_rows_to_files();
  [[nodiscard]] RowEdits edits_for(const Addition& addition, bool keeps_own_rows) const;
  void stage_publication();
  void stage_quarantine();

  OpenRequest open_request_;
  Place publish_;
  Place quarantine_;
  CommitLock lock_;
  std::unique_ptr<Table> published_;
  QuarantinedRows held_;
  HeldFile fixed_;
  std::vector<HeldKey> keys_;
  /// For each of those.
  std::vector<RowId> held_rows_;
  std::string changes_;
  /// Whether an earlier readmission of these rows got as far as publishing them.
  bool are_published_ = false;
  /// An earlier one that did not.
  std::optional<Readmission> never_published_;
  /// By the path below the publication.
  std::map<std::string, Addition> additions_;

  Readmission readmission_;
  std::unique_ptr<Staged> staged_publication_;
  std::unique_ptr<Staged> staged_quarantine_;
  std::vector<Written> written_;
};

}  // namespace sluice
