// What a Record Anomaly's row is known by from scan to scan: its values, wherever in the table it stands.
//
// Whoever can read the history could try guesses against a digest whose key is in it. So masked values go in only
// through a second key, which is kept outside it, and where there is none they are left out.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "history/database.h"
#include "history/masked_fields.h"
#include "plan/masks.h"
#include "table/source.h"

namespace sluice::history {

/// The one that is in the history.
std::string key_of(const Database& database);

/// `SLUICE_HISTORY_KEY`, or else what a file holds.
class OuterKey {
 public:
  /// `path` may be empty. The file is not touched until the key is needed.
  OuterKey(std::string path, bool may_create) : path_(std::move(path)), may_create_(may_create) {}

  /// Empty if there is none. The caller is the history's only writer.
  const std::string& get();
  [[nodiscard]] bool may_create() const { return may_create_; }

 private:
  std::string path_;
  bool may_create_;
  std::optional<std::string> key_;
};

/// For the rows of one scan of one table.
class RowIdentities {
 public:
  RowIdentities(const Database& database, OuterKey& outer_key, const MaskedFields& masks);

  /// Rows that are alike get one each, by their order.
  std::string next(const std::string& check_ids, const Record& row);

 private:
  std::string key_;
  OuterKey& outer_key_;
  Masks masks_;
  bool hides_malformed_;
  std::map<std::string, int> copies_;
};

}  // namespace sluice::history
