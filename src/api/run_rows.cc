// What a caller that holds the data asks of a finished run: which rows to take, or the SQL that selects them.
#include <fcntl.h>

#include <algorithm>
#include <map>

#include "base/added_columns.h"
#include "base/os/descriptor.h"
#include "base/text.h"
#include "exec/sql/sql_source.h"
#include "gate/gate.h"
#include "publish/failed_rows.h"
#include "sluice/run.h"
#include "store/store.h"

namespace sluice {
namespace {

/// Nothing if the run did not check that table. Throws Error for data that is not the run's.
std::optional<size_t> find_checked(const MeasuredRows& kept, const Data& data) {
  if (!data.source) fail("only the rows of a frame or of an engine's table can be asked for");
  if (std::ranges::find(kept.given, data.source) == kept.given.end()) fail("the run was not given this data");
  for (size_t table = 0; table < kept.suite.tables.size(); ++table) {
    const TableSpec& spec = kept.suite.tables[table].spec;
    if (spec.source == data.source && spec.selected) return table;
  }
  return std::nullopt;
}

/// For data that was not checked, no rows and no masks would look safe.
size_t table_of(const MeasuredRows& kept, const Data& data) {
  const std::optional<size_t> table = find_checked(kept, data);
  if (!table) fail("the run did not check {}", data.table.empty() ? "this data" : quote(data.table));
  return *table;
}

/// Otherwise a few examples, or no rows, would be taken for all that fail.
void require_all_rows_are_known(const MeasuredRows& kept, size_t table) {
  const std::string& error = kept.measured->error_of(table);
  if (!error.empty()) throw Error(error);
  require_collectable(kept.suite.tables[table]);
  if (!kept.suite.plan.keeps_all_rows) fail("the run kept only its first failing rows; set RunRequest::failing_rows");
}

FrameRows as_frame_rows(const FailedRows& failed) {
  FrameRows rows;
  rows.positions.reserve(failed.rows().size());
  rows.reasons.reserve(failed.rows().size());
  std::map<std::string, int32_t> reason_numbers;
  failed.each_row([&](RowId row, const std::string& checks) {
    const auto [reason, is_new] = reason_numbers.try_emplace(checks, reason_numbers.size());
    if (is_new) rows.reason_texts.push_back(checks);
    rows.positions.push_back(static_cast<int64_t>(row));
    rows.reasons.push_back(reason->second);
  });
  if (rows.positions.empty()) return rows;
  rows.marks.resize(rows.positions.back() / 8 + 1);
  for (const int64_t row : rows.positions) rows.marks[row / 8] |= 1U << (row % 8);
  return rows;
}

}  // namespace

const MeasuredRows& Run::kept_rows() const {
  if (!rows_ && result_.is_of_batches && result_.scans.size() != 1)
    fail(
        "a run of batches keeps failing rows only if it made one scan; name a file in the option `failed_rows`, or one "
        "`batch`");
  if (!rows_)
    fail("a run that reads a database keeps no failing rows; name a file in the option `failed_rows`, and read that");
  return *rows_;
}

std::optional<std::string> Run::checked_as(const Data& data) const {
  const MeasuredRows& kept = kept_rows();
  const std::optional<size_t> table = find_checked(kept, data);
  if (!table) return std::nullopt;
  return kept.suite.tables[*table].spec.name;
}

FrameRows Run::rows(const Data& data, RowChoice choice) const {
  const MeasuredRows& kept = kept_rows();
  const size_t table = table_of(kept, data);
  require_all_rows_are_known(kept, table);
  if (choice == RowChoice::SetAside) return as_frame_rows(kept.quarantine.tables[table].rows);
  return as_frame_rows(kept.measured->failed_rows(table));
}

std::string Run::rows_sql(const Data& data, RowChoice choice) const {
  const MeasuredRows& kept = kept_rows();
  const size_t table = table_of(kept, data);
  const SqlSource* source = data.source->sql();
  if (source == nullptr) fail("only the rows of an engine's table can be had as SQL");
  const bool set_aside = choice == RowChoice::SetAside;
  const std::vector<Plan::Step> steps =
      set_aside ? kept.quarantine.tables[table].steps : kept.measured->failed_checks(table);
  return source->flagged(kept.suite.plan, steps, set_aside);
}

MaskedFields Run::masks(const Data& data) const {
  const MeasuredRows& kept = kept_rows();
  MaskedFields fields;
  fields.masks_ = std::make_shared<Masks>(kept.suite.tables[table_of(kept, data)].masks);
  return fields;
}

void Run::write_failed_rows(const std::string& path, const std::optional<std::string>& table,
                            std::function<void(const Progress&)> on_progress) const {
  const MeasuredRows& kept = kept_rows();
  require_failed_rows_format(path);
  std::optional<size_t> only_table;
  if (table) only_table = table_named(kept.suite.tables, *table);
  std::vector<FailedRows> failed(kept.suite.tables.size());
  for (size_t i = 0; i < failed.size(); ++i) {
    if (only_table && i != *only_table) continue;
    require_all_rows_are_known(kept, i);
    failed[i] = kept.measured->failed_rows(i);
  }
  const Descriptor file(path, O_WRONLY | O_CREAT | O_EXCL, path);
  DescriptorOutput out(file);
  const Resources resources{.on_progress = std::move(on_progress)};
  try {
    cancellable([&] { sluice::write_failed_rows(kept.suite, failed, path, out, resources, only_table); });
  } catch (...) {
    // Part of the rows would pass for all.
    remove_file(Place(path));
    throw;
  }
}

AddedColumns added_columns_beside(const std::vector<std::string>& columns) {
  return {added_column_name(kRowColumn, columns), added_column_name(kFailedChecksColumn, columns)};
}

}  // namespace sluice
