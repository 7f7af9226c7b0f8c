// What render() chooses among.
#pragma once

#include <string>

#include "sluice/report.h"

namespace sluice {

/// If it is long, the tables that passed are folded.
std::string render_text(const Result& result, const Terminal& terminal);
std::string render_unfolded_text(const Result& result, const Terminal& terminal);
std::string render_junit(const Result& result);
std::string render_markdown(const Result& result);
std::string render_html(const Result& result);

}  // namespace sluice
