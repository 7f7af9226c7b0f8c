// Splits one table into a batch for each period of a column's times.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "context/run_context.h"
#include "expr/bind.h"
#include "series/found_batch.h"
#include "suite/suite.h"
#include "table/excerpts.h"

namespace sluice {

class Periods {
 public:
  /// What a fingerprint may hold of masked values.
  struct Secrecy {
    std::vector<std::string> masked;
    /// Without one, those columns are left out.
    std::string key;
  };

  /// One pass reads every row, so that a late one is noticed wherever it stands, and keeps those of the batches that
  /// `is_wanted`. Throws Error if the table cannot be read.
  Periods(std::unique_ptr<Table> whole, const TableSpec& spec, const Secrecy& secrecy,
          const std::function<bool(const std::string&)>& is_wanted, const RunContext& context);

  /// In their order, with those that have not ended.
  [[nodiscard]] const std::vector<FoundBatch>& found() const { return found_; }
  [[nodiscard]] uint64_t rows_of(const std::string& batch) const;

  /// Makes a batch of a period that has no rows. found() does not list it.
  FoundBatch add_emptied(const std::string& batch);
  /// Keeps the rows of these too, in one more pass if any of them is not kept yet.
  void keep(const std::set<std::string>& batches);
  /// For a batch that is not kept, it keeps all. Throws Error if there is none of this name.
  std::unique_ptr<Table> table_of(const std::string& batch);

 private:
  class Sorter;
  struct Total {
    uint64_t rows = 0;
    uint64_t hash = 0;
  };
  using Totals = std::map<int64_t, Total>;

  /// Of the columns that a part's folders give.
  [[nodiscard]] uint64_t hash_of_folders(size_t part) const;
  [[nodiscard]] NamedBatch batch_starting(int64_t start) const;
  [[nodiscard]] const Excerpts* keeper_of(int64_t start) const;
  Totals pass(const std::function<bool(int64_t)>& is_wanted);

  std::unique_ptr<Table> whole_;
  std::string table_name_;
  Period period_;
  Zone zone_;
  bool is_published_;
  const Resources& resources_;
  Binder binder_;
  ExprPtr time_;
  std::vector<bool> left_out_;

  /// By the period's start.
  Totals totals_;
  std::map<std::string, int64_t> starts_;
  std::vector<FoundBatch> found_;
  std::set<std::string> emptied_;
  /// One for each pass.
  std::vector<std::unique_ptr<Excerpts>> kept_;
};

}  // namespace sluice
