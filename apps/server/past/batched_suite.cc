#include "server/past/batched_suite.h"

#include "base/fail.h"
#include "series/batched_table.h"
#include "suite/batch_keys.h"

namespace sluice::server {
namespace {

/// Returns what `look` makes of the table, as a run with no history would see it.
template <typename Look>
auto look_at_batches(const ParsedSuite& suite, const TableEntry& entry, const VariableValues& given, Look look) {
  Options options{.vars = given};
  options.no_history = true;
  const std::vector<Data> no_data;
  const RunRequest request;
  const ScanTerms terms;
  const RunContext context = RunContext::from(options);
  const SeriesRequest run{suite, no_data, options, request, terms, context};
  const BatchLedger ledger(run);
  BatchedTable table(run, ledger, entry);
  return look(table);
}

std::string last_batch_of(BatchedTable& table) {
  if (!table.can_be_listed())
    fail("the batches of {} cannot be listed; start the service with --var {}=NAME", table.spec().name,
         table.batching().variable);
  const std::vector<FoundBatch>& found = table.find_batches([](const std::string& /*name*/) { return false; });
  if (found.empty()) fail("{} has no batch yet", table.spec().name);
  return found.back().named.name;
}

}  // namespace

VariableValues with_any_batch_named(const Node& root, VariableValues given) {
  for (const TableEntry& table : choose_tables(root, {}, {}).all) {
    if (!has_batches(table)) continue;
    const Batching batching = read_batching(*table.keys.find(kBatchKey));
    given.try_emplace(batching.variable, batch_of_period(0, batching.period).name);
  }
  return given;
}

std::string name_of_batched_table(const ParsedSuite& suite, const TableEntry& table, const VariableValues& given) {
  return look_at_batches(suite, table, given, [](const BatchedTable& batched) { return batched.spec().name; });
}

VariableValues with_last_batch_named(const ParsedSuite& suite, const TableEntry& table, VariableValues given) {
  const Batching batching = read_batching(*table.keys.find(kBatchKey));
  if (given.contains(batching.variable)) return given;
  std::string name = batching.column.empty() ? look_at_batches(suite, table, given, last_batch_of)
                                             : batch_of_period(0, batching.period).name;
  given[batching.variable] = std::move(name);
  return given;
}

}  // namespace sluice::server
