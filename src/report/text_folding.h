// What keeps the terminal report of many tables short.
#pragma once

#include <string>
#include <vector>

#include "report/page.h"
#include "sluice/result.h"

namespace sluice {

/// Whether each of its checks passed with nothing to remark on, so that its name says enough.
bool can_be_folded(const TableResult& table);

/// A line for those of the tables that are held back by the same others, and one for the rest.
void write_folded(Page& page, const std::vector<const TableResult*>& tables);

/// As deeds_of(), less the plain writes of the tables that can be folded.
std::vector<std::string> deeds_beside_folded(Result result);

/// `orders: not_null(id), unique(id); lines: not read`, of a bounded length. Empty if no table closed the gate.
std::string closers_of(const Result& result);

}  // namespace sluice
