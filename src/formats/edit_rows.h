// Copies a file with some of its rows left out, and with rows of another file in their place or after them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/output_stream.h"
#include "table/table.h"

namespace sluice {

struct RowEdits {
  /// The file whose rows are taken, by their columns' names. Text takes only from text of its kind, and a columnar file
  /// from a columnar one. It may be null if no row is.
  const Table::Part* lender = nullptr;
  /// Those of its columns that are never taken.
  std::vector<std::string> ignored;

  bool keeps_own_rows = true;
  /// For some of the file's own rows: the lender's row that takes its place, or nothing to leave it out.
  std::map<uint64_t, std::optional<uint64_t>> changed;
  /// Rows of the lender.
  std::vector<uint64_t> appended;
};

bool can_lend_rows(FileFormat lender, FileFormat borrower);

/// In the file's own format, encoding and compression. The rows that stay keep their bytes if they are text. Throws
/// Error if it cannot hold a value that it takes.
void write_edited(const Table::Part& part, const RowEdits& edits, const std::string& encoding, OutputStream& out,
                  const Resources& resources);

/// The same as a temporary file, opened, with the part's path and partition.
Table::Part edited_part(const Table::Part& part, const RowEdits& edits, const std::string& name,
                        const OpenRequest& open_request);

}  // namespace sluice
