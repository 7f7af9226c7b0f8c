// One self-contained page. It reads without scripts; the script only adds search and filters.
#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "report/escape.h"
#include "report/format.h"
#include "report/records.h"
#include "report/renderers.h"

namespace sluice {
namespace {

// CMake wraps report.css and report.js in quotes.
constexpr std::string_view kStyle =
#include "report.css.inc"
    ;
constexpr std::string_view kScript =
#include "report.js.inc"
    ;

std::string label_of(Status status) { return status == Status::NoRows ? "no rows" : std::string(to_string(status)); }

std::string cell_html(const Cell& cell, bool at_fault) {
  std::string content = markup(cell.text);
  const auto token = [](std::string_view kind, std::string_view text) {
    return format(R"(<span class="token {}">{}</span>)", kind, text);
  };
  if (cell.kind == Cell::Kind::Missing)
    content = token("missing", cell.text.empty() ? "missing" : format("missing ({})", content));
  if (cell.kind == Cell::Kind::Masked) content = token("masked", content);
  if (cell.kind == Cell::Kind::Text) content = cell.text.empty() ? token("empty", "empty") : markup(plain_cell(cell));
  return format("<td{}>{}</td>", at_fault ? R"( class="fault" title="At fault")" : "", content);
}

std::string records_html(const std::vector<SourceRecord>& records) {
  if (records.empty()) return "";
  std::vector<const SourceRecord*> pointers;
  for (const SourceRecord& record : records) pointers.push_back(&record);
  const RecordGrid grid(pointers);
  std::string out =
      R"(<h5>Source Records</h5><div class="scroll" tabindex="0" role="region" aria-label="Source Records"><table class="records"><thead><tr>)";
  if (!grid.place_heading().empty()) out += format(R"(<th scope="col" class="place">{}</th>)", grid.place_heading());
  for (const std::string& column : grid.columns()) out += format(R"(<th scope="col">{}</th>)", markup(column));
  out += grid.columns().empty() ? R"(<th scope="col">record</th></tr></thead><tbody>)" : "</tr></thead><tbody>";
  for (const SourceRecord& record : records) {
    out += grid.place_heading().empty() ? "<tr>"
                                        : format(R"(<tr><th scope="row" class="place" title="{}">{}</th>)",
                                                 markup(record.file), markup(grid.place_of(record)));
    for (size_t c = 0; c < grid.columns().size(); ++c)
      out += cell_html(grid.cell_of(record, grid.columns()[c]), grid.is_at_fault(record, grid.columns()[c]));
    if (grid.columns().empty())
      out += cell_html(record.text ? Cell{Cell::Kind::Text, *record.text} : Cell{Cell::Kind::Masked, "<masked>"}, true);
    out += "</tr>";
  }
  return out + "</tbody></table></div>";
}

std::string trend_html(const CheckResult& check, const Result& result) {
  if (check.trend.empty()) return "";
  std::vector<PastResult> scans = check.trend;
  scans.push_back({result.scan.id, check.status, check.asserted_rows, check.failed_rows});
  uint64_t worst = 1;
  for (const PastResult& scan : scans) worst = std::max(worst, scan.failed_rows.value_or(0));
  std::string bars;
  for (const PastResult& scan : scans) {
    const uint64_t height = scan.failed_rows                ? 25 + 75 * *scan.failed_rows / worst
                            : scan.status == Status::Passed ? 25
                                                            : 100;
    bars += format(R"(<i class="{}" style="height:{}%" title="Scan #{}: {}{}"></i>)", to_string(scan.status), height,
                   scan.scan_id, label_of(scan.status),
                   scan.failed_rows.value_or(0) > 0 ? ", " + counted(*scan.failed_rows, "failed row") : "");
  }
  return format(R"(<div class="trend" role="img" aria-label="Passed in {} of the last {} scans">{}</div>)",
                std::ranges::count(scans, Status::Passed, &PastResult::status), scans.size(), bars);
}

std::string counts_html(const CheckResult& check) {
  if (!check.asserted_rows)
    return check.observed ? format("<div><b>{}</b> observed</div>", markup(plain_cell(*check.observed))) : "";
  const uint64_t failed = check.failed_rows.value_or(0);
  const uint64_t asserted = *check.asserted_rows;
  const std::string bar = failed > 0 ? format(R"(<i style="width:{:.2f}%"></i>)",
                                              100.0 * static_cast<double>(failed) / static_cast<double>(asserted))
                                     : "";
  return format(R"(<div><b>{}</b> of {} failed{}</div><div class="bar" aria-hidden="true">{}</div>)", grouped(failed),
                grouped(asserted), failed > 0 ? markup(" · " + percentage(failed, asserted)) : "", bar);
}

std::string notes_html(const std::vector<std::string>& notes) {
  std::string out;
  for (const std::string& note : notes) out += format(R"(<p class="note">{}</p>)", markup(note));
  return out;
}

/// What there is to say of the run as a whole.
std::string run_html(const Result& result) {
  std::string out;
  if (!result.error.empty()) out += format(R"(<p class="problem">{}</p>)", markup(result.error));
  return out + notes_html(result.warnings) + notes_html(deeds_of(result));
}

std::string check_html(const CheckResult& check, const TableResult& table, const Result& result, size_t number) {
  const std::string novelty = novelty_of(check, result);
  std::string text = format("<h4>{}{}</h4>", markup(check.name),
                            novelty.empty() ? "" : format(R"( <span class="since">{}</span>)", novelty));
  if (!check.description.empty()) text += format(R"(<p class="faint">{}</p>)", markup(check.description));
  if (!check.success || check.status == Status::NoRows)
    text += format("<p>{}</p>", markup(outcome_in(result, table, check)));
  return format(
      R"(<li class="check {0}" data-checks="{1}" data-statuses="{0}"><span class="pill">{2}</span><div class="what">{3}{4}</div><div class="counts">{5}</div>{6}</li>)",
      to_string(check.status), number, label_of(check.status), text, notes_html(check.notes), counts_html(check),
      trend_html(check, result));
}

std::string anomaly_html(const Anomaly& anomaly, const TableResult& table, size_t first_number) {
  std::vector<std::string> numbers;
  std::vector<std::string> statuses;
  std::string messages;
  for (const FailedCheck& failed : anomaly.failed_checks) {
    const auto check = std::ranges::find(table.checks, failed.check, &CheckResult::name);
    numbers.push_back(std::to_string(first_number + (check - table.checks.begin())));
    statuses.emplace_back(to_string(check != table.checks.end() ? check->status : Status::Failed));
    messages += format("<li><code>{}</code> {}</li>", markup(failed.check), markup(failed.message));
  }
  return format(
      R"(<article class="anomaly" data-checks="{}" data-statuses="{}"><h4><span class="kind">{} Anomaly</span> {}</h4><ul>{}</ul>{}</article>)",
      join(numbers, " "), join(statuses, " "), anomaly.type == Anomaly::Type::Record ? "Record" : "Shape",
      markup(anomaly.description), messages, records_html(anomaly.source_records));
}

std::string table_html(const TableResult& table, const Result& result, size_t first_number) {
  std::string out =
      format(R"(<section data-table="{}"><h2>{}</h2><p class="faint">{}{}</p>)", &table - result.tables.data(),
             markup(table.name), rows_of(table), table.source.empty() ? "" : " · " + markup(table.source));
  if (!table.error.empty()) out += format(R"(<p class="problem">{}</p>)", markup(error_in(result, table)));
  out += notes_html(table.notes) + R"(<ul class="checks">)";
  for (size_t i = 0; i < table.checks.size(); ++i)
    out += check_html(table.checks[i], table, result, first_number + i) + "\n";
  out += table.anomalies.empty() ? "</ul>" : "</ul><h3>Anomalies</h3>";
  // Those that speak for a whole check come first.
  for (const Anomaly::Type type : {Anomaly::Type::Shape, Anomaly::Type::Record}) {
    for (const Anomaly& anomaly : table.anomalies)
      out += anomaly.type == type ? anomaly_html(anomaly, table, first_number) + "\n" : "";
  }
  return out + "</section>\n";
}

std::string select_html(std::string_view id, std::string_view label, const std::string& options) {
  return format(R"(<label>{1}<select id="{0}"><option value="">All</option>{2}</select></label>)", id, label, options);
}

}  // namespace

std::string render_html(const Result& result) {
  const auto option = [](const auto& value, std::string_view text) {
    return format(R"(<option value="{}">{}</option>)", value, markup(text));
  };
  std::string sections;
  std::string tables;
  std::string checks;
  std::vector<Status> seen;
  for (const TableResult& table : result.tables) {
    sections += table_html(table, result, seen.size());
    tables += option(&table - result.tables.data(), table.name);
    for (const CheckResult& check : table.checks) {
      checks += option(seen.size(), result.tables.size() > 1 ? format("{}: {}", table.name, check.name) : check.name);
      seen.push_back(check.status);
    }
  }
  std::string statuses;
  for (const Status status :
       {Status::Failed, Status::Error, Status::Quarantined, Status::Warned, Status::NoRows, Status::Passed}) {
    if (const auto count = std::ranges::count(seen, status))
      statuses += option(to_string(status), format("{} ({})", label_of(status), count));
  }
  const std::string_view verdict = result.success ? "Gate open" : "Gate closed";
  const std::string scan = result.tables.empty() ? "" : format(" scan #{}", result.scan.id);
  const std::string& time = result.scan.started_at;
  return format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<title>{0} · Sluice{1}</title><link rel="icon" href="data:,"><style>{2}</style></head>
<body><main><header class="{3}"><span class="sign" aria-hidden="true">{4}</span><div><h1>{0}</h1><p>{5}</p></div>
<p class="scan">{15}{6} {7} UTC · {8:.2f} s</p></header>{9}
<form id="filters" role="search" hidden><label>Search<input id="search" type="search" placeholder="A check, message or value"></label>{10}{11}{12}</form>
{13}<p id="nothing" role="status" hidden>Nothing matches.</p><footer>Checked by Sluice. Counts are exact: nothing is sampled.</footer></main>
<script>{14}</script></body></html>
)",
                verdict, scan, kStyle, result.success ? "passed" : "failed", result.success ? "✓" : "✕",
                summary_of(result), time.substr(0, 10), time.substr(std::min<size_t>(time.size(), 11), 5),
                result.scan.seconds, run_html(result), select_html("table", "Table", tables),
                select_html("check", "Check", checks), select_html("status", "Status", statuses), sections, kScript,
                scan.empty() ? "" : format("Full{}<br>", scan));
}

}  // namespace sluice
