#include "cli/anomaly_commands.h"

#include <unistd.h>

#include "base/fail.h"
#include "cli/console.h"
#include "cli/formats.h"
#include "cli/history_command.h"
#include "cli/option_flags.h"
#include "report/format.h"

namespace sluice {
namespace {

std::vector<int64_t> ids_in(const CommandLine& line) {
  std::vector<int64_t> ids;
  for (const std::string& operand : line.operands) ids.push_back(serial_number("ID", operand));
  return ids;
}

void print_page(const CommandLine& line, Format chosen) {
  const AnomalyPage page = history_of(line).anomalies(line.query);
  print(render(page, chosen, terminal_of(STDOUT_FILENO)));
  if (!page.warning.empty()) print_problem("warning", page.warning);
  const uint64_t next = static_cast<uint64_t>(line.query.offset) + page.items.size();
  if (chosen == Format::Text && !page.items.empty() && next < page.total)
    print(format("{} more: --offset {} shows the next page.\n", grouped(page.total - next), next));
}

}  // namespace

void run_anomalies(const CommandLine& line) {
  const Format chosen = listing_format_named(line.format);
  const std::vector<int64_t> ids = ids_in(line);
  if (ids.empty()) {
    print_page(line, chosen);
    return;
  }
  line.refuse({"--status", "--type", "--check", "--owner", "--assignee", "--search", "--limit", "--offset"},
              "an anomaly's ID");
  print(render(history_of(line).anomaly(ids[0]), chosen, terminal_of(STDOUT_FILENO)));
}

void run_triage(const CommandLine& line) {
  const Format chosen = listing_format_named(line.format);
  const std::vector<int64_t> ids = ids_in(line);
  const TriageRequest& request = line.triage;
  History history = history_of(line);
  AnomalyPage changed;
  if (line.undo) {
    line.refuse({"--status", "--assignee", "--comment"}, "--undo");
    changed.items = history.undo(ids);
  } else if (request.status || request.assignee || !request.comment.empty()) {
    changed.items = history.triage(ids, request);
  } else {
    fail("say what to change, with --status, --assignee, --comment or --undo");
  }
  changed.total = changed.items.size();
  print(render(changed, chosen, terminal_of(STDOUT_FILENO)));
}

}  // namespace sluice
