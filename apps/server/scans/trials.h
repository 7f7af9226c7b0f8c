// Short looks at the data for the check editor, each in a child process. They record nothing, write nothing and alert
// nobody. Any thread may use it. Each blocks, and throws HttpError if too many are under way, if it takes too long or
// if the child dies.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/past/workspace.h"

namespace sluice::server {

struct ColumnOfTable {
  /// A child of a struct is `a.b`.
  std::string name;
  /// As `schema` names it, or empty where the source has no types.
  std::string type;
  bool is_masked = false;
};

class Trials {
 public:
  Trials(const Workspace& workspace, ScanOptions options);
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;
  ~Trials();

  /// A dry run of one table of the served suite. `keys` is a map in YAML: its `checks` replace the table's, and its
  /// `masked` add to the table's. A run that fails as a whole gives its result too.
  Result dry_run(const std::string& keys, const SuiteState::Table& table);
  /// Throws HttpError (409) if the table cannot be opened.
  std::vector<ColumnOfTable> columns_of(const SuiteState::Table& table);
  /// Ends those that are under way, so that the service can stop.
  void stop();

 private:
  class Children;
  std::unique_ptr<Children> children_;
};

}  // namespace sluice::server
