// The suites' files as they are now, since people edit them while the service runs.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "sluice/sluice.h"

namespace sluice {
struct WholeSuite;
}

namespace sluice::server {

/// One state of a suite's files.
struct SuiteState {
  struct Table {
    std::string name;
    /// False for the one table of a suite that names none. A run must then be given no Options::table, which would
    /// start another past.
    bool is_named = true;
    bool has_source = false;
    bool may_be_in_database = false;
    std::string owner;
    std::vector<std::string> tags;
    bool is_enabled = true;
    bool has_batches = false;
  };

  Suite suite;
  /// Null if its main file cannot be read.
  std::shared_ptr<const WholeSuite> whole;
  /// Why its outline cannot be read, if it cannot. It then has no tables.
  std::string error;
  /// Its `name`, or nothing.
  std::string name;
  std::vector<Table> tables;
  /// As masks_by_table() gives them. Unset if there is no telling.
  std::optional<std::map<std::string, std::vector<std::string>>> masks;

  /// Throws HttpError about `key`, with this status, if it has none of that name.
  [[nodiscard]] const Table& table_named(const std::string& table, int status, const std::string& key = "table") const;
};

/// What the suite's text and the history know it by. Empty if the suite does not name it.
std::string key_of_table(const SuiteState::Table& table);

/// Any thread may use it.
class SuiteFiles {
 public:
  explicit SuiteFiles(std::map<std::string, std::string> variables) : variables_(std::move(variables)) {}

  /// It reads the suite's files each time, and parses them only if one has changed, come or gone.
  std::shared_ptr<const SuiteState> state_of(const std::string& path);
  /// Reads each file that it has been asked for, and tells how often it has found any changed.
  uint64_t count_changes();

 private:
  const std::map<std::string, std::string> variables_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const SuiteState>> states_;
  uint64_t changes_ = 0;
};

}  // namespace sluice::server
