#include "series/series_outputs.h"

#include "gate/aftermath.h"
#include "publish/existing.h"
#include "report/format.h"
#include "series/list_batches.h"
#include "store/store.h"

namespace sluice {
namespace {

TableLocation location_of_any_batch(const BatchedTable& table) {
  TableLocation where = table.spec().where;
  for (std::string& location : where.locations) location = with_any_batch(location, table.batching().mention());
  return where;
}

/// A scan guards only the source of its own batch.
void require_destinations_off_sources(const std::list<TableInSeries>& tables) {
  for (const TableInSeries& each : tables) {
    if (each.choice.batches.empty()) continue;
    const TableSpec spec = each.table.spec_of(each.choice.batches[0].batch.named.name);
    for (const std::string& path : {spec.publish, spec.quarantine}) {
      const TableLocation source = location_of_any_batch(each.table);
      if (path.empty() || is_url(path) || !each.table.can_be_listed()) continue;
      const std::string ending =
          source.locations.empty() ? "" : std::filesystem::path(source.locations[0]).extension().string();
      if (would_read(source, path) || would_read(source, format("{}/part{}", path, ending.empty() ? ".csv" : ending)))
        fail("cannot write {}: the next run would read it as a batch of {}", shown_location(path, each.table.masked()),
             spec.name);
    }
  }
}

OutputPlan plan_of_series(const SeriesRequest& run, const BatchLedger& ledger, const std::list<TableInSeries>& tables) {
  require_destinations_off_sources(tables);
  Options options = run.options;
  NamedPaths named(run.suite, run.data, options);
  for (const TableInSeries& each : tables) {
    named.sources.push_back({location_of_any_batch(each.table)});
    std::ranges::copy(each.table.masked(), std::back_inserter(options.mask));
  }
  std::vector<std::string> inputs = ledger.files();
  inputs.insert(inputs.end(), named.suite_files.begin(), named.suite_files.end());
  OutputPlan plan({}, options, named, inputs);
  for (const TableInSeries& each : tables) {
    for (const std::string& path : {each.table.spec().publish, each.table.spec().quarantine}) {
      const TableLocation of_any_batch{{with_any_batch(path, each.table.batching().mention())}};
      for (const Place& report : plan.reports) {
        if (!path.empty() && would_read(of_any_batch, report.target))
          fail("cannot write {}: a batch of {} may be published or held there", report.name, each.table.spec().name);
      }
    }
  }
  return plan;
}

}  // namespace

SeriesOutputs::SeriesOutputs(const SeriesRequest& run, const BatchLedger& ledger,
                             const std::list<TableInSeries>& tables)
    : options_(run.options), plan_(plan_of_series(run, ledger, tables)) {
  for (const Place& report : plan_.reports) store_of(report).require_could_stage(report);
}

std::string SeriesOutputs::failed_rows_of(const std::string& batch) const {
  const std::string& path = options_.failed_rows;
  if (path.empty() || batch.empty()) return path;
  const size_t ending = without_compression(path).rfind('.');
  return format("{}.{}{}", path.substr(0, ending), batch, path.substr(ending));
}

std::optional<std::string> SeriesOutputs::clear_failed_rows() const {
  return plan_.failed_rows ? sluice::clear_failed_rows(*plan_.failed_rows) : std::nullopt;
}

void SeriesOutputs::write_reports(const Result& result) const {
  for (size_t i = 0; i < plan_.reports.size(); ++i)
    replace_file(plan_.reports[i], render(result, report_format(options_.reports[i])));
}

}  // namespace sluice
