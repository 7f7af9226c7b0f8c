// The checks of one state of the served suite, as the editor knows them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/editor/guard.h"
#include "server/past/workspace.h"
#include "suite/check_spec.h"

namespace sluice::server {

struct SuiteCheck {
  /// Among all its table's checks, of which those from sets and `defaults` are the first.
  size_t position = 0;
  std::string handle;
  /// Changes with any of its arguments. It is keyed, as the handle is.
  std::string version;
  /// As reports give it.
  std::string name;
  /// With masked values hidden and variables not expanded, so it is as written unless it is read-only.
  CheckSpec shown;
  /// The same on one line.
  std::string entry;
  /// Empty if the editor may change it.
  std::string why_read_only;
  /// The path of the file that it is written in.
  std::string file;
  bool is_enabled = true;
  /// Whether it stands for the table's key `expect_every`. It then comes after all that are under `checks`.
  bool is_table_key = false;
};

struct TableChecks {
  SuiteState::Table table;
  std::vector<SuiteCheck> checks;
  /// Why they cannot be read, if they cannot.
  std::string error;

  /// Throws HttpError (409) with that.
  void require_readable() const;
};

struct SuiteChecks {
  struct Found {
    const TableChecks* table = nullptr;
    const SuiteCheck* check = nullptr;
  };

  /// `state` may have another text than one of the files has, which differs only in its checks.
  SuiteChecks(const Workspace& workspace, SuiteState state);

  /// As SuiteState::table_named().
  [[nodiscard]] const TableChecks& table_named(const std::string& name, int status) const;
  /// Both are null if there is none.
  [[nodiscard]] Found find_if_any(const std::string& handle) const;
  /// Throws HttpError if there is none: 404, unless it may be among those that cannot be read.
  [[nodiscard]] Found find(const std::string& handle) const;
  /// Throws HttpError (409) if the suite, or the checks of any table, cannot be read.
  void require_readable() const;

  SuiteState state;
  Guard guard;
  /// One for each of the state's.
  std::vector<TableChecks> tables;
};

/// As the file is now. They are worked out again only when it has changed.
std::shared_ptr<const SuiteChecks> checks_of_suite(const Workspace& workspace);

}  // namespace sluice::server
