// The report that someone on call reads in five seconds.
#include <algorithm>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "report/background.h"
#include "report/escape.h"
#include "report/format.h"
#include "report/page.h"
#include "report/records.h"
#include "report/renderers.h"
#include "report/text_folding.h"
#include "report/text_rows.h"
#include "result/quarantining.h"

namespace sluice {
namespace {

constexpr size_t kWidestAlignedName = 32;
constexpr int64_t kLinesOnAScreen = 22;
constexpr int64_t kMostLinesUnfolded = 2 * kLinesOnAScreen;
constexpr size_t kFewestTablesToFold = 2;

using Spans = std::vector<Page::Span>;

std::string label_of(Status status, const Result& result) {
  switch (status) {
    case Status::Passed:
    case Status::Failed:
      return "";
    case Status::Warned:
    case Status::NoRows:
      return "warning: ";
    case Status::Quarantined:
      return only_would_quarantine(result) ? "would quarantine: " : "quarantined: ";
    case Status::Error:
      return "error: ";
    case Status::Waived:
      return "waived: ";
    case Status::Learning:
      return "learning: ";
  }
  unreachable();
}

bool speaks_for(const Anomaly& anomaly, const CheckResult& check) {
  return anomaly.type == Anomaly::Type::Shape && !anomaly.failed_checks.empty() &&
         anomaly.failed_checks.front().check == check.name;
}

void write_check(Page& page, const Result& result, const TableResult& table, const CheckResult& check,
                 size_t name_width) {
  const bool quiet = check.status == Status::Passed || check.status == Status::Learning;
  const std::string name = printable(check.name);
  const size_t padding = name_width - std::min(name_width, display_width(name)) + 2;
  page.line(2,
            {{format("{} ", symbol_of(check.status)), ink_of(check.status)},
             {name + std::string(padding, ' '), quiet ? Ink::Plain : Ink::Strong},
             {label_of(check.status, result), ink_of(check.status)},
             {outcome_in(result, table, check), quiet ? Ink::Faint : Ink::Plain},
             {bracketed_past_of(check, result), Ink::Faint}},
            name_width + 6);
  if (!quiet && !check.description.empty()) page.line(kDetailIndent, {{check.description, Ink::Faint}});
  if (!quiet && !check.owner.empty()) page.line(kDetailIndent, {{labels_of(check.owner, {}), Ink::Faint}});
  if (check.waiver) page.line(kDetailIndent, {{waiver_of(check), ink_of(Status::Waived)}}, kDetailIndent + 2);
  for (const std::string& line : explanation_lines(check)) page.line(kDetailIndent, {{line}}, kDetailIndent + 2);
  for (const std::string& note : check.notes)
    page.line(kDetailIndent, {{"note: ", Ink::Warning}, {note}}, kDetailIndent + 6);
  write_rows(page, rows_shown_for(table, check));
  const bool counts_rows = check.failed_rows.has_value();
  for (const Anomaly& anomaly : table.anomalies) {
    if (counts_rows && speaks_for(anomaly, check)) page.line(kDetailIndent, {{anomaly.description, Ink::Faint}});
  }
}

void write_error(Page& page, const std::string& error) { page.line(2, {{"error: ", Ink::Bad}, {error}}, 9); }

void write_table(Page& page, const Result& result, const TableResult& table) {
  const std::string source = table.source.empty() ? "" : "  " + table.source;
  const std::string owner = table.owner.empty() ? "" : "  " + labels_of(table.owner, {});
  page.line(0, {{table.name, Ink::Strong}, {"  " + rows_of(table)}, {source + owner, Ink::Faint}}, 2);
  if (!table.error.empty()) write_error(page, error_in(result, table));
  for (const std::string& note : table.notes) page.line(2, {{"note: ", Ink::Warning}, {note}}, 8);
  size_t widest_name = 0;
  for (const CheckResult& check : table.checks)
    widest_name = std::max(widest_name, display_width(printable(check.name)));
  for (const CheckResult& check : table.checks)
    write_check(page, result, table, check, std::min(widest_name, kWidestAlignedName));
}

/// `closers` is from closers_of(), or empty.
void write_verdict(Page& page, const Result& result, const std::string& closers) {
  Spans spans = {result.success ? Page::Span{"✓ GATE OPEN", Ink::Good} : Page::Span{"✗ GATE CLOSED", Ink::Bad},
                 {"  " + summary_of(result)}};
  if (!closers.empty()) spans.push_back({"  closed by " + closers, Ink::Strong});
  if (!result.tables.empty())
    spans.push_back(
        {format("  {}scan #{}, {:.2f} s", batch_before_scan(result.scan), result.scan.id, result.scan.seconds),
         Ink::Faint});
  page.line(0, spans, 2);
}

/// `folded` is empty, or has each table that can be.
std::string text_of(const Result& result, const Terminal& terminal, const std::vector<const TableResult*>& folded) {
  Page page(terminal);
  write_verdict(page, result, "");
  if (const std::string origin = origin_of(result.scan); !origin.empty())
    page.line(2, {{format("{}, {}", result.scan.started_at, origin), Ink::Faint}}, 2);
  if (!result.error.empty()) write_error(page, result.error);
  for (const TableResult& table : result.tables) {
    if (!folded.empty() && can_be_folded(table)) continue;
    page.gap();
    write_table(page, result, table);
  }
  if (!folded.empty()) {
    page.gap();
    write_folded(page, folded);
  }
  const std::vector<std::string> deeds = folded.empty() ? deeds_of(result) : deeds_beside_folded(result);
  if (!deeds.empty()) page.gap();
  for (const std::string& deed : deeds) page.line(0, {{deed}}, 2);
  const bool verdict_scrolls_away = std::ranges::count(page.text(), '\n') > kLinesOnAScreen;
  if (verdict_scrolls_away || !folded.empty()) {
    page.gap();
    write_verdict(page, result, closers_of(result));
  }
  return page.text();
}

}  // namespace

std::string render_unfolded_text(const Result& result, const Terminal& terminal) {
  return text_of(result, terminal, {});
}

std::string render_text(const Result& result, const Terminal& terminal) {
  std::string whole = render_unfolded_text(result, terminal);
  std::vector<const TableResult*> folded;
  for (const TableResult& table : result.tables) {
    if (can_be_folded(table)) folded.push_back(&table);
  }
  const bool is_long = std::ranges::count(whole, '\n') > kMostLinesUnfolded;
  if (!is_long || folded.size() < kFewestTablesToFold) return whole;
  return text_of(result, terminal, folded);
}

}  // namespace sluice
