// What render() chooses among.
#pragma once

#include <string>

#include "report/records.h"
#include "sluice/report.h"

namespace sluice {

/// If it is long, the tables that passed are folded.
std::string render_text(const Result& result, const Terminal& terminal);
std::string render_unfolded_text(const Result& result, const Terminal& terminal);
std::string render_junit(const Result& result);
std::string render_markdown(const Result& result);
std::string render_html(const Result& result);
/// For the tables of several scans.
std::string render_html_of_many(const std::string& summary, const Result& result);
/// For a run that is no gate's, and has no number.
std::string render_html_under(std::string_view verdict, const std::string& summary, const Result& result);

// Parts of a Markdown report.
std::string markdown_prose(std::string_view text);
std::string markdown_rows(const std::vector<ShownRow>& rows);

}  // namespace sluice
