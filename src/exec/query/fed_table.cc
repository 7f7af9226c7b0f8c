#include "exec/query/fed_table.h"

#include <atomic>
#include <numeric>
#include <set>
#include <utility>

#include "base/fail.h"
#include "exec/query/shared_table.h"

namespace sluice {
namespace {

/// One thread of a scan.
struct FeedWorker {
  void start(const Batch& batch, size_t part, const RowSet* excluded) {
    evaluator.start(batch.columns.data(), batch.size);
    rows.resize(batch.size);
    std::iota(rows.begin(), rows.end(), 0);
    if (batch.malformed != nullptr) std::erase_if(rows, [&](uint32_t row) { return batch.malformed[row] != 0; });
    if (excluded == nullptr) return;
    const bool excludes_any = excluded->mark(row_id(part, batch.first_row), batch.size, marks.room(batch.size));
    if (excludes_any) std::erase_if(rows, [&](uint32_t row) { return marks[row] != 0; });
  }

  Evaluator evaluator;
  std::vector<uint32_t> rows;
  Buffer<uint8_t> marks;
};

}  // namespace

FedTable::FedTable(std::string name, const Plan::Input& input, const std::vector<QueryColumn>& columns,
                   const Zone& zone)
    : name_(std::move(name)),
      input_(input),
      columns_(columns),
      zone_(zone),
      table_(shared_table(*input.table)),
      words_missing_(columns.size()),
      structures_(columns.size()) {
  for (const QueryColumn& column : columns) {
    const std::optional<FedType> type = type_without_survey(column);
    readings_.push_back(type ? std::optional(ColumnReading{*type}) : std::nullopt);
  }
}

const ExprPtr& FedTable::value_of(size_t column) const {
  return takes_words_for_missing(column) ? columns_[column].words_as_missing : columns_[column].words_as_text;
}

std::string FedTable::full_name(size_t column) const { return format("{}.{}", input_.name, columns_[column].name); }

bool FedTable::takes_words_for_missing(size_t column) const {
  return words_missing_[column] || type_of(column).type.kind != Kind::Text;
}

void FedTable::require_usable(size_t column) const {
  const std::optional<ColumnReading>& reading = readings_[column];
  if (reading && !reading->problem.empty()) fail("the query uses {}, which {}", full_name(column), reading->problem);
}

bool FedTable::survey(const std::function<bool(size_t)>& is_wanted, const Resources& resources) {
  std::vector<size_t> wanted;
  std::vector<ExprPtr> values;
  std::vector<ColumnSurvey> blank;
  for (size_t column = 0; column < columns_.size(); ++column) {
    if (readings_[column] || !is_wanted(column)) continue;
    wanted.push_back(column);
    values.push_back(columns_[column].words_as_text);
    blank.emplace_back(columns_[column], zone_);
  }
  // The first scan is made in any case, since it is then that a database's rows are fetched, on the run's own thread.
  if (wanted.empty() && rows_) return false;
  std::vector<std::vector<ColumnSurvey>> by_worker(resources.threads, blank);
  std::atomic<uint64_t> rows = 0;
  scan(values, resources, [&](unsigned worker, Evaluator& batch, std::span<const uint32_t> kept) {
    rows += kept.size();
    for (size_t i = 0; i < wanted.size(); ++i) by_worker[worker][i].add(batch.values(*values[i]), kept);
  });
  rows_ = rows;
  for (size_t i = 0; i < wanted.size(); ++i) {
    for (const std::vector<ColumnSurvey>& surveys : by_worker) blank[i].merge(surveys[i]);
    readings_[wanted[i]] = blank[i].reading();
  }
  return !wanted.empty();
}

void FedTable::scan(const std::vector<ExprPtr>& values, const Resources& resources, const Consumer& consume) const {
  std::set<size_t> read;
  for (const ExprPtr& value : values) read.insert(value->column);
  std::vector<FeedWorker> workers(resources.threads);
  const ScanRequest request{.columns = {read.begin(), read.end()}, .resources = resources};
  table_.scan(request, input_.name, [&](unsigned number, size_t part, const Batch& batch) {
    FeedWorker& worker = workers[number];
    worker.start(batch, part, input_.excluded);
    consume(number, worker.evaluator, worker.rows);
  });
}

}  // namespace sluice
