// Reads a suite outside any scan, when nothing gives its batches' variables a value.
#pragma once

#include <string>

#include "suite/parsed_suite.h"
#include "suite/table_entries.h"
#include "suite/variables.h"

namespace sluice::server {

/// `given`, with a made-up date for each variable that names a batch and is not among them.
VariableValues with_any_batch_named(const Node& root, VariableValues given);

// Each of these takes a table that has batches, and throws Error if its keys do not suit them.

/// What reports call it, whichever batch they are of.
std::string name_of_batched_table(const ParsedSuite& suite, const TableEntry& table, const VariableValues& given);

/// `given`, with what makes its source that of its last batch. A table that is split by a column is read whole.
VariableValues with_last_batch_named(const ParsedSuite& suite, const TableEntry& table, VariableValues given);

}  // namespace sluice::server
