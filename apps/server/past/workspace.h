// The suite that is served, and its history, to which connections are kept open. Any thread may use it.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "history/results.h"
#include "server/entry.h"
#include "server/past/suite_files.h"

namespace sluice::server {

/// One transaction. Its reader has the masks that each suite has now, and the user that a change is put down to.
struct Visit {
  const history::Database& database;
  const history::Reader& reader;
};

class Workspace {
 public:
  /// Creates the history if need be. Throws Error if it cannot, or the suite cannot be read.
  explicit Workspace(SuiteOptions options);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// With the suite's path, if there is one, and the history's place, which a later edit of the suite does not move.
  [[nodiscard]] const SuiteOptions& options() const { return options_; }
  [[nodiscard]] bool has_suite() const { return !options_.suite.empty(); }
  /// What the history knows the suite by. Empty if there is none.
  [[nodiscard]] const std::string& suite_key() const { return suite_key_; }
  /// As its file is now. Throws HttpError (409) if no suite is served.
  [[nodiscard]] std::shared_ptr<const SuiteState> suite() const;

  /// What URLs and the API know a check by. It is unique in the suite, and keyed, since a check's own id is a plain
  /// digest of arguments that may be masked. `table` is empty for a table that its suite does not name.
  [[nodiscard]] std::string check_handle(const std::string& table, const std::string& check_id) const;

  /// It differs after any change to the history or to a suite's file, and every few seconds for the sake of ages and
  /// of what expires.
  [[nodiscard]] std::string moment() const;

  /// Returns what `work` does, which is given a Visit. Visits must not nest.
  template <typename Work>
  auto read(Work work) const {
    return visit(history::Access::Read, "", work);
  }
  /// It commits unless `work` throws.
  template <typename Work>
  auto write(const std::string& user, Work work) const {
    return visit(history::Access::Write, user, work);
  }

 private:
  struct Connections;
  using MasksByTable = std::map<std::string, std::vector<std::string>>;

  template <typename Work>
  auto visit(history::Access access, const std::string& user, Work& work) const {
    using Answer = std::invoke_result_t<Work&, const Visit&>;
    if constexpr (std::is_void_v<Answer>) {
      run(access, user, work);
    } else {
      std::optional<Answer> answer;
      run(access, user, [&](const Visit& open) { answer.emplace(work(open)); });
      return std::move(answer).value();
    }
  }
  void run(history::Access access, const std::string& user, const std::function<void(const Visit&)>& work) const;
  /// Nothing if there is no telling.
  [[nodiscard]] std::optional<MasksByTable> masks_of_suite(const std::string& key) const;

  SuiteOptions options_;
  mutable SuiteFiles files_;
  history::Location location_;
  std::string own_user_;
  std::string suite_key_;
  std::string handle_key_;
  std::unique_ptr<Connections> connections_;
};

}  // namespace sluice::server
