#include "exec/native/scan_tasks.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <utility>

#include "expr/cell_rules.h"

namespace sluice {
namespace {

/// One thread of a scan.
struct Worker {
  void start(const Batch& batch, size_t part, const RowSet* excluded) {
    rows.first = row_id(part, batch.first_row);
    rows.size = batch.size;
    rows.columns = batch.columns.data();
    rows.malformed = batch.malformed;
    rows.excluded = nullptr;
    if (excluded != nullptr) {
      uint8_t* marks = exclusions.room(rows.size);
      const bool excludes_any = excluded->mark(rows.first, rows.size, marks);
      if (excludes_any) rows.excluded = marks;
    }
    rows.evaluator.start(batch.columns.data(), batch.size);
  }

  Rows rows;
  Buffer<uint8_t> exclusions;
};

void feed(const ScanTask& task, Rows& rows) {
  if (task.other != nullptr) {
    task.job->take_other(rows, *task.other);
  } else {
    task.job->take(rows);
  }
}

/// How often all the threads met each null word of a Column node.
std::map<std::string, uint64_t> null_words_in(const Expr& column, std::vector<Worker>& workers) {
  std::map<std::string, uint64_t> totals;
  for (Worker& worker : workers) {
    const std::vector<uint64_t>& counts = worker.rows.evaluator.word_counts(column);
    for (size_t word = 0; word < counts.size(); ++word) {
      if (counts[word] > 0) totals[column.cell_rules->words[word]] += counts[word];
    }
  }
  return totals;
}

void collect_null_words(const ScanTask& task, std::vector<Worker>& workers) {
  std::set<const Expr*> columns;
  for (const ExprPtr& root : task.expressions) {
    walk(root, [&](const Expr& node) {
      if (node.cell_rules && node.cell_rules->notes_words) columns.insert(&node);
    });
  }
  for (const Expr* column : columns) {
    // One check may read a column in two ways, and then meets each cell twice.
    for (const auto& [word, total] : null_words_in(*column, workers)) {
      uint64_t& noted = task.metric->null_words[{column->text, word}];
      noted = std::max(noted, total);
    }
  }
}

}  // namespace

ScanRequest request_for(const std::vector<ScanTask>& tasks, const Resources& resources) {
  std::map<size_t, bool> needs_values;
  const auto note = [&](const Expr& arg, bool only_presence) {
    // Only its value tells whether a cell is a null word.
    if (arg.op == Op::Column) needs_values[arg.column] |= !only_presence || arg.cell_rules != nullptr;
  };
  for (const ScanTask& task : tasks) {
    for (const ExprPtr& root : task.expressions) {
      note(*root, false);
      walk(root, [&](const Expr& node) {
        for (const ExprPtr& arg : node.args) note(*arg, asks_only_presence(node.op));
      });
    }
  }
  ScanRequest request{.resources = resources};
  for (const auto& [column, needed] : needs_values) {
    request.columns.push_back(column);
    request.needs_values.push_back(needed);
  }
  return request;
}

void run_scan(const Plan::Input& input, const std::vector<ScanTask>& tasks, const Resources& resources,
              ScanMetrics::Scanned& out) {
  std::vector<uint64_t> rows_by_part(input.table->parts().size());
  std::vector<Worker> workers(resources.threads);
  for (unsigned number = 0; number < resources.threads; ++number) workers[number].rows.worker = number;
  const auto consume = [&](unsigned number, size_t part, const Batch& batch) {
    std::atomic_ref(rows_by_part[part]) += batch.size;
    Worker& worker = workers[number];
    worker.start(batch, part, input.excluded);
    for (const ScanTask& task : tasks) feed(task, worker.rows);
  };
  const uint64_t scanned = input.table->scan(request_for(tasks, resources), input.name, consume);
  for (const ScanTask& task : tasks) collect_null_words(task, workers);
  out.rows_by_part = std::move(rows_by_part);
  out.rows = scanned - (input.excluded != nullptr ? input.excluded->size() : 0);
}

}  // namespace sluice
