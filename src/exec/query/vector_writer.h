// Sluice's values as DuckDB holds them.
#pragma once

#include <span>

#include "exec/query/column_survey.h"
#include "exec/query/duckdb_api.h"

namespace sluice {

duck::Object logical_type_of(const FedType& fed);

/// Fills DuckDB's vectors for one column.
struct VectorWriter {
  FedType fed;
  /// How the column's texts are spelled.
  const Locale& locale;

  /// Writes those rows of `values` from the start of `vector`. Throws Error if one is not of the type.
  void write(const Vector& values, std::span<const uint32_t> rows, duck::Handle vector) const;
};

}  // namespace sluice
