#include "report/text_folding.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "base/list_of.h"
#include "base/text.h"
#include "report/format.h"

namespace sluice {
namespace {

constexpr size_t kMostFoldedNames = 8;
constexpr size_t kMostClosingTables = 3;
constexpr size_t kMostClosingChecks = 2;
constexpr size_t kLongestName = 40;

std::string shortened_name(const std::string& name) {
  const std::string_view start = first_code_points(name, kLongestName);
  return start.size() < name.size() ? std::string(start) + "…" : name;
}

/// They are held back by the same tables, if by any.
void write_alike(Page& page, const std::vector<const TableResult*>& tables) {
  std::vector<std::string> names;
  uint64_t checks = 0;
  uint64_t rows = 0;
  uint64_t published = 0;
  for (const TableResult* table : tables) {
    names.push_back(table->name);
    checks += table->checks.size();
    rows += table->rows;
    if (table->published_rows) ++published;
  }
  std::string facts = format("{}, {}", grouped(checks, "check"), grouped(rows, "row"));
  if (published > 0) facts += format(", {} published", grouped(published, "table"));
  const std::string hold = hold_of(*tables[0]);
  page.line(0,
            {{"✓ ", Ink::Good},
             {grouped(tables.size(), "table") + " passed", Ink::Strong},
             {hold.empty() ? "" : ", but " + hold, Ink::Warning},
             {format("  {}: {}", facts, list_of(names, kMostFoldedNames)), Ink::Faint}},
            2);
  for (const TableResult* table : tables) {
    for (const std::string& note : table->notes)
      page.line(2, {{"note: ", Ink::Warning}, {format("{}: {}", table->name, note)}}, 8);
  }
}

/// Empty if nothing of it closed the gate.
std::string closers_in(const TableResult& table) {
  if (!table.error.empty()) return "not read";
  std::vector<std::string> names;
  for (const CheckResult& check : table.checks) {
    if (check.status == Status::Failed || check.status == Status::Error) names.push_back(shortened_name(check.name));
  }
  return list_of(names, kMostClosingChecks);
}

}  // namespace

bool can_be_folded(const TableResult& table) {
  return table.error.empty() && std::ranges::all_of(table.checks, [](const CheckResult& check) {
           return check.status == Status::Passed && check.notes.empty();
         });
}

void write_folded(Page& page, const std::vector<const TableResult*>& tables) {
  std::map<std::vector<std::string>, std::vector<const TableResult*>> by_hold;
  for (const TableResult* table : tables) by_hold[table->held_back_by].push_back(table);
  for (const auto& [hold, alike] : by_hold) write_alike(page, alike);
  page.line(2, {{"--all shows each of them", Ink::Faint}});
}

std::vector<std::string> deeds_beside_folded(Result result) {
  // Status 2 promises that each commit is named.
  if (!result.errors().empty()) return deeds_of(result);
  std::erase_if(result.written, [&](const Written& written) {
    const auto table = std::ranges::find(result.tables, written.table, &TableResult::name);
    return written.moved_to.empty() && table != result.tables.end() && can_be_folded(*table);
  });
  return deeds_of(result);
}

std::string closers_of(const Result& result) {
  std::vector<std::string> closers;
  // A table that is held back may fail only for that reason, so the others come first.
  for (const bool is_held_back : {false, true}) {
    for (const TableResult& table : result.tables) {
      const std::string checks = closers_in(table);
      if (!checks.empty() && table.held_back_by.empty() != is_held_back)
        closers.push_back(format("{}: {}", shortened_name(table.name), checks));
    }
  }
  if (closers.size() > kMostClosingTables) {
    const size_t more = closers.size() - kMostClosingTables;
    closers.resize(kMostClosingTables);
    closers.push_back("and " + grouped(more, "more table"));
  }
  return join(closers, "; ");
}

}  // namespace sluice
