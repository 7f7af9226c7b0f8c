// What `--format` takes.
#pragma once

#include <string>

#include "sluice/report.h"

namespace sluice {

/// Throws Error for a name that is no format's.
Format report_format_named(const std::string& name);
/// For scans, anomalies and waivers. Throws Error unless it is `text` or `json`.
Format listing_format_named(const std::string& name);

/// The report for standard output. With `is_unfolded`, text shows every table.
std::string report_to_print(const Result& result, Format format, bool is_unfolded);

}  // namespace sluice
