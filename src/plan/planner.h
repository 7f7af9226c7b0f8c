// Opens a suite's tables and turns its checks into one Plan, before any row is read.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "connect/sessions.h"
#include "expr/bind.h"
#include "measure/execute.h"
#include "plan/masks.h"
#include "plan/open_table.h"
#include "suite/suite.h"

namespace sluice {

/// The rows of a scan's batch whose keys another batch has.
struct KeysInBatch {
  std::string batch;
  RowSet rows;
};

struct PlannedCheck {
  const Check* check = nullptr;
  /// Positions in Plan::measures.
  std::vector<size_t> measures;
  /// The columns that the claim's fields mean.
  std::vector<size_t> columns;
  /// Claim::at_fault, bound.
  std::vector<ExprPtr> at_fault;
  /// Whether its figures come from a masked field.
  bool masked = false;
  /// Whether it compares a masked field with values of its own, which nothing may show.
  bool has_masked_literals = false;
  /// Why it cannot run.
  std::string error;
  /// The field that matches no column, if that is why.
  std::string absent_field;
  std::vector<std::string> notes;
  /// For a key that is unique across batches, in the order of those.
  std::vector<KeysInBatch> taken;
};

struct PlannedTable {
  TableSpec spec;
  /// Where the data is, as reports show it.
  std::string source;
  /// Null if it could not be opened, and `error` says why.
  std::unique_ptr<Table> data;
  std::string error;
  std::unique_ptr<Binder> binder;
  /// Its own, the run's, and those that another table's masks call for.
  std::vector<std::string> masked_fields;
  Masks masks;
  /// A malformed record has no fields to mask, and may hold a value that another table masks.
  bool hides_malformed = false;
  std::vector<PlannedCheck> checks;
};

struct PlannedSuite {
  std::vector<PlannedTable> tables;
  Plan plan;
  Value now;
  size_t max_record_anomalies = 0;
  size_t max_source_records = 0;
  bool strict = false;
  bool gates_each_table = false;
};

/// Facts::now, for a table of a run whose present is `now`.
Value present_of(const TableSpec& table, const Value& now);

/// The position of the table of this name. Throws Error if there is none.
size_t table_named(const std::vector<PlannedTable>& tables, const std::string& name);

struct Planning {
  Resources resources;
  Value now;
  /// Fields to mask in whichever tables have them.
  std::vector<std::string> masks;
  /// Whether whole rows are going to be written out, so that every column must be known.
  bool every_column = false;
  std::shared_ptr<DatabaseSessions> sessions = std::make_shared<DatabaseSessions>();
};

/// What cannot be opened or bound gets an error and stops nothing else. Throws Error for a mask that matches nothing.
PlannedSuite plan_suite(LoadedSuite suite, const Planning& planning);

/// A check needs another table, which could not be opened. That table's error is the check's, word for word.
class OtherTableFailed : public Error {
 public:
  using Error::Error;
};

/// Gives a measure of a check of `own_table` the positions of its tables, and binds its expressions. Throws Error.
Measure bind_measure(const PlannedSuite& suite, size_t own_table, Measure measure);

/// With the names that the suite's checks use for the table's columns.
OpenRequest open_request_for(const PlannedTable& table, const std::vector<PlannedTable>& all, const Planning& planning);

/// Makes a bound key and another table's of one kind, so that equal keys are equal bytes. Throws Error if none suits
/// both.
void unify_keys(ExprPtr& ours, Binder& table, ExprPtr& theirs, Binder& other);

/// Binds those over its own table, as one check.
void bind_expressions(Measure& measure, Binder& binder);

}  // namespace sluice
