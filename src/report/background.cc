#include "report/background.h"

#include "base/fail.h"
#include "base/text.h"
#include "report/format.h"

namespace sluice {
namespace {

constexpr size_t kLongestCell = 40;
constexpr size_t kDigestShown = 12;

/// In quotes if it could be taken for more than one item of a list.
std::string listed_cell(Cell cell) {
  const std::string_view start = first_code_points(cell.text, kLongestCell);
  if (start.size() < cell.text.size()) cell.text = std::string(start) + "…";
  const bool looks_like_list =
      cell.text.find_first_of(",()") != std::string::npos || cell.text.find("×") != std::string::npos;
  return cell.kind == Cell::Kind::Text && looks_like_list ? quote(cell.text) : plain_cell(cell);
}

/// `a`, or `(a, b)`.
std::string tuple_of(const std::vector<std::string>& parts) {
  return parts.size() == 1 ? parts[0] : format("({})", join(parts, ", "));
}

std::string values_line(const Explanation& explanation) {
  std::vector<std::string> values;
  for (const Explanation::Common& common : explanation.values) {
    std::vector<std::string> cells;
    for (const Cell& cell : common.cells) cells.push_back(listed_cell(cell));
    values.push_back(format("{} ×{}", tuple_of(cells), grouped(common.rows)));
  }
  return format("commonest {}: {}", tuple_of(explanation.fields), join(values, ", "));
}

std::string place_line(const std::string& place, uint64_t there, uint64_t failed) {
  if (there == failed) return format("all {} are in {}", grouped(failed), place);
  return format("{} of {} are in {}", grouped(there), grouped(failed), place);
}

}  // namespace

std::vector<std::string> explanation_lines(const CheckResult& check) {
  if (!check.explanation) return {};
  const Explanation& explanation = *check.explanation;
  std::vector<std::string> lines;
  if (!explanation.values.empty()) lines.push_back(values_line(explanation));
  if (!explanation.place.empty() && explanation.rows_in_place && check.failed_rows)
    lines.push_back(place_line(explanation.place, *explanation.rows_in_place, *check.failed_rows));
  return lines;
}

std::string waiver_of(const CheckResult& check) {
  if (!check.waiver) return "";
  const Waiver& waiver = *check.waiver;
  const std::string_view what = check.status == Status::Waived ? "waived" : "has a waiver";
  return format("{} by {} until {}: {}", what, waiver.by, waiver.until, waiver.reason);
}

std::string triage_of(const CheckResult& check) {
  if (!check.triage) return "";
  const Triage& triage = *check.triage;
  std::string text = format("anomaly {}", triage.anomaly);
  const bool someone_has_looked = !triage.status.empty() && triage.status != "active";
  if (someone_has_looked) text += ", " + triage.status;
  if (!triage.assignee.empty()) text += ", assigned to " + triage.assignee;
  return text;
}

std::string origin_of(const ScanInfo& scan) {
  std::vector<std::string> parts;
  const std::string by = scan.user.empty() ? "" : " by " + scan.user;
  const std::string on = scan.host.empty() ? "" : " on " + scan.host;
  if (!by.empty() || !on.empty()) parts.push_back("run" + by + on);
  if (!scan.suite.empty()) parts.push_back("suite " + scan.suite);
  if (!scan.suite_digest.empty())
    parts.push_back(format("digest {}", first_code_points(scan.suite_digest, kDigestShown)));
  if (!scan.env.empty()) parts.push_back("env " + scan.env);
  std::vector<std::string> variables;
  for (const auto& [name, cell] : scan.variables) variables.push_back(format("{}={}", name, plain_cell(cell)));
  if (!variables.empty()) parts.push_back("with " + join(variables, ", "));
  return join(parts, ", ");
}

}  // namespace sluice
