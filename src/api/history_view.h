// Finds the history that HistoryOptions mean, and the masks that its suites have now.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "context/variables.h"
#include "history/results.h"
#include "sluice/history.h"

namespace sluice {

class HistoryView {
 public:
  /// Throws Error if there is no such history.
  HistoryView(const HistoryOptions& options, history::Access access);
  HistoryView(const HistoryView&) = delete;
  HistoryView& operator=(const HistoryView&) = delete;

  [[nodiscard]] const history::Database& database() const { return *database_; }
  [[nodiscard]] const history::Scope& scope() const { return scope_; }
  [[nodiscard]] const history::Reader& reader() const { return reader_; }

  /// In a transaction. Throws Error for a suite with neither a file nor a past, so that a slip is not taken for good
  /// news.
  void require_suite() const;

 private:
  using MasksByTable = std::map<std::string, std::vector<std::string>>;

  std::optional<history::MaskedFields> masks_of(const history::Lineage& lineage);

  const HistoryOptions& options_;
  Variables variables_;
  std::optional<history::Location> location_;
  std::optional<history::Database> database_;
  history::Scope scope_;
  history::Reader reader_;
  /// By the suite's key. Nothing for one whose file cannot be understood.
  std::map<std::string, std::optional<MasksByTable>> masks_;
};

}  // namespace sluice
