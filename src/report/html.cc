// The HTML report: its verdict, its filters, and the page around it.
#include <simdutf.h>

#include <algorithm>
#include <boost/hash2/sha2.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "report/background.h"
#include "report/chart_scale.h"
#include "report/format.h"
#include "report/html_parts.h"
#include "report/renderers.h"
#include "result/quarantining.h"
#include "result/status.h"

namespace sluice {
namespace {

constexpr size_t kMostCauses = 5;

size_t rank_of_table(const ShownTable& shown) {
  const Status own = shown.table.error.empty() ? Status::Passed : Status::Error;
  return shown.checks.empty() ? rank_of(own) : std::min(rank_of(own), rank_of(shown.checks.front()->status));
}

/// The gravest first.
std::vector<ShownTable> tables_to_show(const Result& result, const ReportLinks& links) {
  std::multimap<size_t, ShownTable> by_rank;
  size_t first_check_number = 1;
  for (const TableResult& table : result.tables) {
    ShownTable shown{result, table, links, by_rank.size() + 1, first_check_number};
    for (const CheckResult& check : table.checks) shown.checks.push_back(&check);
    std::ranges::stable_sort(shown.checks, {}, [](const CheckResult* check) { return rank_of(check->status); });
    first_check_number += table.checks.size();
    by_rank.emplace(rank_of_table(shown), shown);
  }
  std::vector<ShownTable> tables;
  for (auto& [rank, shown] : by_rank) tables.push_back(std::move(shown));
  return tables;
}

std::string name_in_report(const ShownTable& shown, const CheckResult& check) {
  return shown.result.tables.size() > 1 ? format("{}: {}", shown.table.name, check.name) : check.name;
}

/// What closed the gate. A table that could not be read stands for all its checks.
View causes_of(const std::vector<ShownTable>& tables) {
  View causes = View::array();
  size_t count = 0;
  const auto add = [&](Status status, const std::string& anchor, const std::string& name, const std::string& why) {
    if (++count <= kMostCauses)
      causes.push_back({{"status", to_string(status)}, {"anchor", anchor}, {"name", name}, {"why", lines_view(why)}});
  };
  for (const ShownTable& shown : tables) {
    if (!shown.table.error.empty()) {
      add(Status::Error, format("table={}", shown.number), shown.table.name, "could not be read");
      continue;
    }
    for (const CheckResult* check : shown.checks) {
      if (check->status != Status::Failed && check->status != Status::Error) continue;
      add(check->status, format("check={}", shown.number_of(*check)), name_in_report(shown, *check),
          check->status == Status::Failed ? check->message : "could not run");
    }
  }
  return {{"first", std::move(causes)}, {"more", count > kMostCauses ? View(grouped(count - kMostCauses)) : View()}};
}

/// Each status that a check has, and its stretch of a bar.
View tally_of(const Result& result) {
  uint64_t all = 0;
  for (const TableResult& table : result.tables) all += table.checks.size();
  const auto percent = [&](uint64_t checks) { return format("{:.2f}%", 100.0 * checks / all); };
  View tally = View::array();
  uint64_t before = 0;
  for (const Status status : kStatuses) {
    const uint64_t count = count_checks(result, status);
    if (count == 0) continue;
    tally.push_back({{"status", to_string(status)},
                     {"label", status == Status::Error && count > 1 ? "errors" : label_in(result, status)},
                     {"count", grouped(count)},
                     {"start", percent(before)},
                     {"width", percent(count)}});
    before += count;
  }
  return tally;
}

View filters_of(const std::vector<ShownTable>& tables) {
  View filters = {{"tables", View::array()}, {"checks", View::array()}};
  for (const ShownTable& shown : tables) {
    filters["tables"].push_back({{"value", shown.number}, {"text", shown.table.name}});
    for (const CheckResult* check : shown.checks)
      filters["checks"].push_back({{"value", shown.number_of(*check)}, {"text", name_in_report(shown, *check)}});
  }
  return filters;
}

/// How a content policy names the one style sheet or script that it allows.
std::string policy_source_of(std::string_view file) {
  const std::string_view text = embedded_text(file);
  boost::hash2::sha2_256 hash;
  hash.update(text.data(), text.size());
  const auto digest = hash.result();
  std::string base64(simdutf::base64_length_from_binary(digest.size()), 0);
  simdutf::binary_to_base64(reinterpret_cast<const char*>(digest.data()), digest.size(), base64.data());
  return "sha256-" + base64;
}

std::string page_of(View report) {
  View page = {{"style_source", policy_source_of("report.css")}, {"script_source", policy_source_of("report.js")}};
  page["report"] = std::move(report);
  return Templates().render("page.html", std::move(page));
}

}  // namespace

size_t rank_of(Status status) { return std::ranges::find(kStatuses, status) - kStatuses.begin(); }

std::string_view label_in(const Result& result, Status status) {
  return status == Status::Quarantined && only_would_quarantine(result) ? "would quarantine" : label_of(status);
}

View report_view(const Result& result, const ReportLinks& links) {
  const std::vector<ShownTable> tables = tables_to_show(result, links);
  View view = {{"success", result.success},
               {"verdict", result.success ? "Gate open" : "Gate closed"},
               {"summary", summary_of(result)},
               {"has_scan", !result.tables.empty()},
               {"is_numbered", !result.tables.empty()},
               {"scan_id", result.scan.id},
               {"batch", text_or_null(result.scan.batch)},
               {"started_at", date_label(result.scan.started_at).whole()},
               {"seconds", format("{:.2f}", result.scan.seconds)},
               {"origin", text_or_null(origin_of(result.scan))}};
  view["error"] = lines_view(result.error);
  View& notes = view["notes"] = View::array();
  for (const std::string& warning : result.warnings) notes.push_back(lines_view(warning));
  for (const std::string& sentence : deeds_of(result)) notes.push_back(View::array({sentence}));
  view["causes"] = causes_of(tables);
  view["tally"] = tally_of(result);
  view["filters"] = filters_of(tables);
  View& sections = view["tables"] = View::array();
  for (const ShownTable& shown : tables) sections.push_back(table_view(shown));
  return view;
}

std::string render_html(const Result& result) { return page_of(report_view(result)); }

std::string render_html_of_many(const std::string& summary, const Result& result) {
  View report = report_view(result);
  report["summary"] = summary;
  report["is_numbered"] = false;
  return page_of(std::move(report));
}

std::string render_html_under(std::string_view verdict, const std::string& summary, const Result& result) {
  View report = report_view(result);
  report["verdict"] = verdict;
  report["summary"] = summary;
  report["is_numbered"] = false;
  report["causes"] = causes_of({});
  return page_of(std::move(report));
}

}  // namespace sluice
