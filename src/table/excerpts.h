// Deals the rows of one pass over a table into excerpts, each of which can then be scanned as a table by itself.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/os/descriptor.h"
#include "table/table.h"

namespace sluice {

/// The rows wait in a temporary file. In an excerpt they keep their numbers, so reports name the lines of the whole.
class Excerpts {
 public:
  /// Some rows of a batch, ascending, and the excerpt that they go to.
  struct Hand {
    int64_t excerpt = 0;
    std::vector<uint32_t> rows;
  };

  /// The table must outlive it. `with_raw` keeps each record's text, for publishing.
  Excerpts(const Table& whole, bool with_raw) : whole_(whole), with_raw_(with_raw) {}

  /// The batch is from request_for_whole_rows(). Any thread may call it.
  void add(size_t part, const Batch& batch, std::span<const Hand> hands);

  /// These come after the last add().
  [[nodiscard]] bool has(int64_t excerpt) const { return pieces_.contains(excerpt); }
  /// The parts that have any of its rows. They may outlive this.
  [[nodiscard]] std::vector<Table::Part> parts_of(int64_t excerpt) const;

  /// What one Hand became.
  struct Piece {
    size_t part = 0;
    uint64_t first_row = 0;
    uint64_t offset = 0;
    size_t size = 0;
  };

 private:
  const Table& whole_;
  bool with_raw_;
  std::mutex mutex_;
  std::shared_ptr<const Descriptor> file_;
  uint64_t file_size_ = 0;
  std::map<int64_t, std::vector<Piece>> pieces_;
};

/// Those of a part's rows that are among `rows`, which count within it and of which there is at least one.
Table::Part excerpt_of(const Table::Part& whole, const RowSet& rows, const Resources& resources);

/// A part with the same columns and none of the rows.
Table::Part without_rows(const Table::Part& whole);

}  // namespace sluice
