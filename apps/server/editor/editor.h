// Saves changes to checks in the suite's file, and never over a change that their author has not seen.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "server/editor/suite_checks.h"
#include "server/service.h"

namespace sluice::server {

/// Which check is meant, and as of when.
struct CheckReference {
  std::string handle;
  /// If it is empty, the one that the user was last shown stands for it.
  std::string version;
};

/// Any thread may use it. Each refusal is an HttpError.
class Editor {
 public:
  /// A check as a save has left it.
  struct Saved {
    SuiteState::Table table;
    SuiteCheck check;
  };

  explicit Editor(Service& service) : service_(service) {}

  void note_shown(const User& user, const SuiteCheck& check);

  Saved add(const User& user, const std::string& table, const CheckSpec& spec);
  /// If nothing differs, nothing is written or recorded.
  Saved replace(const User& user, const CheckReference& reference, const CheckSpec& spec);
  void remove(const User& user, const CheckReference& reference);

 private:
  /// One table's check at one position, before and after.
  struct Edit {
    const TableChecks* table = nullptr;
    /// Null for a check that is added.
    const SuiteCheck* before = nullptr;
    /// Null for one that is removed.
    const CheckSpec* after = nullptr;
  };
  using EditOf = std::function<Edit(const SuiteChecks&)>;

  SuiteChecks::Found find_unchanged(const SuiteChecks& suite, const User& user, const CheckReference& reference);
  std::optional<Saved> save(const User& user, const EditOf& edit_of);
  static std::optional<Saved> as_saved(const Edit& edit, const SuiteChecks& edited);
  void note_saved(const User& user, const Edit& edit, const std::optional<Saved>& saved);

  Service& service_;
  std::mutex saving_;
  std::mutex shown_mutex_;
  /// The version that each editor was last shown of each handle. It is empty if they then did away with that handle,
  /// which a twin of the check may since have taken.
  std::map<std::pair<std::string, std::string>, std::string> shown_;
};

/// Throws HttpError if there is none (404), or it is read-only (403).
SuiteChecks::Found find_editable(const SuiteChecks& suite, const std::string& handle);

}  // namespace sluice::server
