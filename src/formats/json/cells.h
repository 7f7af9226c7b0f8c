// Gathers the values of JSON records into columns.
#pragma once

#include <vector>

#include "base/buffer.h"
#include "formats/json/discovery.h"
#include "formats/json/object_reader.h"
#include "value/vector.h"

namespace sluice {

/// Of very many columns, a record mostly has few. Then only the keys that it has cost anything, and the columns that a
/// whole batch lacks share one run of missing values.
class JsonCells {
 public:
  /// Adds the columns below `root`, which `reader` is then to read records into.
  JsonCells(const std::vector<const KeyPath*>& columns, JsonField& root, JsonObjectReader& reader);

  /// Points `columns` at the cells of a new batch.
  void start(size_t rows, std::vector<Vector>& columns);
  /// Moves the values of the record that was just read into its row.
  void take(size_t row, std::vector<Vector>& columns);
  /// Drops those values.
  void forget();

 private:
  void take_sparse(size_t row, std::vector<Vector>& columns);

  bool sparse_;
  std::vector<JsonField*> fields_;
  std::vector<Buffer<Value>> stores_;

  // Only if sparse.
  std::vector<JsonField*> met_;
  std::vector<Value> missing_;
  /// For each column, its cells, which are null until a record of the batch has the key.
  std::vector<Value*> cells_;
  size_t stores_used_ = 0;
};

}  // namespace sluice
