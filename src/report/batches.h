// The report of a run of batches.
#pragma once

#include <string>

#include "sluice/report.h"

namespace sluice {

/// The one line that a scan gets in the text. It can be printed as soon as the scan has ended.
std::string render_scan_line(const Result& scan, const Terminal& terminal);
/// What follows those lines: the report of each scan that found something, and the verdict. `is_unfolded` gives every
/// scan's.
std::string render_after_scan_lines(const Result& run, const Terminal& terminal, bool is_unfolded);

/// In any format but JSON.
std::string render_batches(const Result& run, Format format, const Terminal& terminal);

}  // namespace sluice
