#include "cli/waive_command.h"

#include <unistd.h>

#include "base/fail.h"
#include "cli/console.h"
#include "cli/formats.h"
#include "cli/history_command.h"

namespace sluice {
namespace {

std::vector<GrantedWaiver> list(const CommandLine& line) {
  line.refuse({"CHECK", "--revoke", "--until", "--reason", "--up-to", "--batch"}, "--list");
  return history_of(line).waivers(line.all);
}

GrantedWaiver revoke(const CommandLine& line) {
  line.refuse({"--until", "--reason", "--up-to", "--batch"}, "--revoke");
  if (line.operands.empty()) fail("--revoke needs a check's name or a waiver's number; `sluice waive --list` has both");
  return history_of(line).revoke(line.operands[0]);
}

GrantedWaiver grant(const CommandLine& line) {
  if (line.operands.empty()) fail("name the check to waive, as reports show it, or give --list");
  if (line.waiver.until.empty()) fail("a waiver needs an end: give --until, as in --until 2d");
  if (line.waiver.reason.empty()) fail("a waiver needs a reason: give --reason");
  WaiverRequest request = line.waiver;
  request.check = line.operands[0];
  return history_of(line).waive(request);
}

std::vector<GrantedWaiver> act_on(const CommandLine& line) {
  if (line.list) return list(line);
  if (line.all) fail("--all goes only with --list");
  return {line.revoke ? revoke(line) : grant(line)};
}

}  // namespace

void run_waive(const CommandLine& line) {
  const Format chosen = listing_format_named(line.format);
  print(render(act_on(line), chosen, terminal_of(STDOUT_FILENO)));
}

}  // namespace sluice
