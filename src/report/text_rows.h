// Source records in a terminal.
#pragma once

#include <cstddef>
#include <vector>

#include "report/page.h"
#include "report/records.h"

namespace sluice {

/// Where rows start, and whatever else stands under a check or an anomaly.
inline constexpr size_t kDetailIndent = 6;

void write_rows(Page& page, const std::vector<ShownRow>& rows);

}  // namespace sluice
