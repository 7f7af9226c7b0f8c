#include "report/batches.h"

#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "base/list_of.h"
#include "report/format.h"
#include "report/page.h"
#include "report/renderers.h"

namespace sluice {
namespace {

/// A first run may find the same fault in a thousand batches.
constexpr size_t kMostScansInDetail = 10;

bool needs_attention(const Result& scan) {
  const auto has_news = [](const TableResult& table) {
    return std::ranges::any_of(table.checks, [](const CheckResult& check) { return !check.success; });
  };
  return !scan.success || std::ranges::any_of(scan.tables, has_news);
}

std::string batch_or_full(const Result& scan) { return scan.scan.batch.empty() ? "full scan" : scan.scan.batch; }

std::string tables_and_rows_of(const Result& scan) {
  constexpr size_t kMostTablesNamed = 3;
  std::vector<std::string> tables;
  for (const TableResult& table : scan.tables) tables.push_back(format("{} {}", table.name, rows_of(table)));
  if (tables.size() > kMostTablesNamed) return grouped(tables.size(), "table");
  return join(tables, "; ");
}

std::string summary_of_batches(const Result& run) {
  if (!run.error.empty()) return summary_of(run);
  const auto is_batch = [](const Result& scan) { return !scan.scan.batch.empty(); };
  const uint64_t batches = std::ranges::count_if(run.scans, is_batch);
  const uint64_t closed =
      std::ranges::count_if(run.scans, [&](const Result& scan) { return is_batch(scan) && !scan.success; });
  const std::string all = format("{} {}", grouped(batches), batches == 1 ? "batch" : "batches");
  std::string text = "nothing new";
  if (batches > 0) text = closed == 0 ? all + " passed" : format("{} of {} did not pass", grouped(closed), all);
  if (batches < run.scans.size())
    text += run.scans[0].success ? ", the full scan passed" : ", the full scan did not pass";
  uint64_t warnings = 0;
  for (const Result& scan : run.scans)
    warnings += count_checks(scan, Status::Warned) + count_checks(scan, Status::NoRows);
  if (warnings > 0) text += ", " + grouped(warnings, "warning");
  return text + (run.dry_run ? " (dry run)" : "");
}

std::vector<const Result*> scans_in_detail(const Result& run, bool is_unfolded) {
  std::vector<const Result*> scans;
  for (const Result& scan : run.scans) {
    if (is_unfolded || run.scans.size() == 1 || needs_attention(scan)) scans.push_back(&scan);
  }
  if (is_unfolded || scans.size() <= kMostScansInDetail) return scans;
  // The last of those that closed their gates, and then the last of the others.
  std::ranges::stable_sort(scans, {}, [](const Result* scan) { return !scan->success; });
  scans.erase(scans.begin(), scans.end() - kMostScansInDetail);
  std::ranges::sort(scans);
  return scans;
}

/// Empty if all are shown.
std::string say_scans_left_out(const Result& run, size_t shown) {
  const size_t all = std::ranges::count_if(run.scans, needs_attention);
  if (all <= shown) return "";
  return format("{} more {} findings, which `sluice show SCAN` gives", grouped(all - shown),
                all - shown == 1 ? "scan has" : "scans have");
}

/// As one scan, for a format that has no place for several. Each table's name has its batch.
Result as_one_scan(const Result& run) {
  Result all{.success = run.success,
             .scan = run.scan,
             .dry_run = run.dry_run,
             .written = run.written,
             .error = run.error,
             .warnings = run.warnings};
  for (const Result& scan : run.scans) {
    const std::string suffix = scan.scan.batch.empty() ? "" : format(" [{}]", scan.scan.batch);
    if (!scan.error.empty()) all.tables.push_back({.name = "run" + suffix, .error = scan.error});
    for (TableResult table : scan.tables) {
      table.name += suffix;
      table.notes.insert(table.notes.begin(), format("scan #{}", scan.scan.id));
      for (CheckResult& check : table.checks) check.failing_since.reset();
      all.tables.push_back(std::move(table));
    }
  }
  return all;
}

std::string markdown_of_batches(const Result& run) {
  std::string out = format("# {}\n\n{}\n", run.success ? "✅ Gate open" : "❌ Gate closed", summary_of_batches(run));
  if (!run.error.empty()) out += format("\n**Error:** {}\n", markdown_prose(run.error));
  for (const std::string& note : run.notes) out += format("\nNote: {}\n", markdown_prose(note));
  if (!run.scans.empty()) out += "\n| Gate | Batch | Scan | Tables | Checks |\n|---|---|---|---|---|\n";
  for (const Result& scan : run.scans) {
    out += format("| {} | {} | {} | {} | {} |\n", scan.success ? "✅ open" : "❌ closed",
                  markdown_prose(batch_or_full(scan)), scan.scan.id, markdown_prose(tables_and_rows_of(scan)),
                  summary_of(scan));
  }
  const std::vector<const Result*> in_detail = scans_in_detail(run, false);
  for (const Result* scan : in_detail) out += "\n" + render_markdown(*scan);
  const std::string left_out = say_scans_left_out(run, in_detail.size());
  return left_out.empty() ? out : format("{}\n{}.\n", out, left_out);
}

std::string text_of_batches(const Result& run, const Terminal& terminal) {
  std::string text;
  for (const Result& scan : run.scans) text += render_scan_line(scan, terminal);
  return text + render_after_scan_lines(run, terminal, false);
}

}  // namespace

std::string render_scan_line(const Result& scan, const Terminal& terminal) {
  Page::Span mark{"✓ ", Ink::Good};
  if (needs_attention(scan)) mark = scan.success ? Page::Span{"! ", Ink::Warning} : Page::Span{"✗ ", Ink::Bad};
  const std::string tables = tables_and_rows_of(scan);
  Page page(terminal);
  page.line(0,
            {mark,
             {batch_or_full(scan), Ink::Strong},
             {tables.empty() ? "" : "  " + tables},
             {"  " + summary_of(scan)},
             {format("  scan #{}", scan.scan.id), Ink::Faint}},
            4);
  return page.text();
}

std::string render_after_scan_lines(const Result& run, const Terminal& terminal, bool is_unfolded) {
  const std::vector<const Result*> in_detail = scans_in_detail(run, is_unfolded);
  std::string text;
  for (const Result* scan : in_detail)
    text += "\n" + (is_unfolded ? render_unfolded_text(*scan, terminal) : render_text(*scan, terminal));
  Page page(terminal);
  const bool is_told_already = run.scans.size() == 1 && !run.scans[0].scan.batch.empty() && run.error.empty();
  if (!run.scans.empty() && !(is_told_already && run.notes.empty())) page.gap();
  if (!is_told_already) {
    page.line(0,
              {run.success ? Page::Span{"✓ GATE OPEN", Ink::Good} : Page::Span{"✗ GATE CLOSED", Ink::Bad},
               {"  " + summary_of_batches(run)},
               {format("  {:.2f} s", run.scan.seconds), Ink::Faint}},
              2);
  }
  if (!run.error.empty()) page.line(2, {{"error: ", Ink::Bad}, {run.error}}, 9);
  for (const std::string& note : run.notes) page.line(2, {{note, Ink::Faint}}, 4);
  if (const std::string left_out = say_scans_left_out(run, in_detail.size()); !left_out.empty())
    page.line(2, {{left_out, Ink::Faint}}, 4);
  return text + page.text();
}

std::string render_batches(const Result& run, Format format, const Terminal& terminal) {
  switch (format) {
    case Format::Text:
      return text_of_batches(run, terminal);
    case Format::Junit:
      return render_junit(as_one_scan(run));
    case Format::Markdown:
      return markdown_of_batches(run);
    case Format::Html:
      if (run.scans.size() == 1 && run.error.empty()) return render_html(run.scans[0]);
      return render_html_of_many(summary_of_batches(run), as_one_scan(run));
    case Format::Json:
      break;
  }
  unreachable();
}

}  // namespace sluice
