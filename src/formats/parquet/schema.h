#pragma once

#include <string_view>
#include <vector>

#include "formats/parquet/footer.h"
#include "formats/parquet/thrift.h"

namespace sluice {

/// Takes the list of SchemaElements, and sets `leaves` and `leaves_are_columns`.
void read_schema(ThriftReader& in, Footer& footer);

/// Whether the Arrow schema that a file carries leaves its 64-bit integers as integers. It alone marks durations.
bool keeps_integers(std::string_view base64, const std::vector<Leaf>& leaves);

}  // namespace sluice
