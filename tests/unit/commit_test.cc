// A run that publishes is failed, and killed, at each of its calls to the file system in turn.
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

#include "base/os/file_system.h"
#include "sluice/sluice.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

constexpr int kKilled = 42;

enum class Blow { Fail, Kill };

/// Numbers the calls, and strikes at one of them. It never syncs, which only a power cut could tell.
class StrikingFileSystem final : public os::FileSystem {
 public:
  /// With no unnamed files and no links, it stands for a simpler file system.
  explicit StrikingFileSystem(bool is_simple) : is_simple_(is_simple) {}

  void aim(size_t call, Blow blow) {
    target_ = call;
    blow_ = blow;
  }
  [[nodiscard]] const std::vector<std::string>& calls() const { return calls_; }

  os::Opened open(const Path& path, int flags) override {
    const bool reads_input = path.string().find("/in/") != std::string::npos;
    if (!reads_input && strikes("open", path)) return {-1, kBroken};
    return FileSystem::open(path, flags);
  }
  os::Opened create_unnamed(const Path& folder) override {
    if (is_simple_) return {-1, kUnsupported};
    return strikes("create_unnamed", folder) ? os::Opened{-1, kFull} : FileSystem::create_unnamed(folder);
  }
  os::Opened create_temporary(const Path& folder) override {
    return strikes("create_temporary") ? os::Opened{-1, kFull} : FileSystem::create_temporary(folder);
  }
  /// The blow comes halfway.
  std::error_code write(int fd, std::string_view bytes) override {
    std::ignore = FileSystem::write(fd, bytes.substr(0, bytes.size() / 2));
    return strikes("write") ? kFull : FileSystem::write(fd, bytes.substr(bytes.size() / 2));
  }
  std::error_code resize(const Path& path, uint64_t size) override {
    return strikes("resize", path) ? kBroken : FileSystem::resize(path, size);
  }
  std::error_code sync(int /*fd*/) override { return strikes("sync") ? kBroken : std::error_code(); }
  std::error_code sync_tree(int /*fd*/) override { return strikes("sync_tree") ? kBroken : std::error_code(); }
  std::error_code give_name(int fd, const Path& path) override {
    return strikes("give_name", path) ? kFull : FileSystem::give_name(fd, path);
  }
  std::error_code link(const Path& existing, const Path& second_name) override {
    if (is_simple_) return kUnsupported;
    return strikes("link", second_name) ? kFull : FileSystem::link(existing, second_name);
  }
  std::error_code rename(const Path& from, const Path& to) override {
    return strikes("rename", to) ? kBroken : FileSystem::rename(from, to);
  }
  std::error_code exchange(const Path& one, const Path& other) override {
    return strikes("exchange", other) ? kBroken : FileSystem::exchange(one, other);
  }
  std::error_code create_folder(const Path& path) override {
    return strikes("create_folder", path) ? kFull : FileSystem::create_folder(path);
  }
  std::error_code create_folders(const Path& path) override {
    return strikes("create_folders", path) ? kFull : FileSystem::create_folders(path);
  }
  std::error_code remove_file(const Path& path) override {
    return strikes("remove_file", path) ? kBroken : FileSystem::remove_file(path);
  }
  std::error_code remove_tree(const Path& path) override {
    return strikes("remove_tree", path) ? kBroken : FileSystem::remove_tree(path);
  }
  std::error_code set_owner(int fd, uid_t owner, gid_t group) override {
    return strikes("set_owner") ? kBroken : FileSystem::set_owner(fd, owner, group);
  }
  std::error_code set_mode(int fd, mode_t mode) override {
    return strikes("set_mode") ? kBroken : FileSystem::set_mode(fd, mode);
  }
  std::error_code try_lock(int fd, Lock lock) override {
    return strikes("try_lock") ? kBroken : FileSystem::try_lock(fd, lock);
  }

 private:
  static inline const std::error_code kBroken = std::make_error_code(std::errc::io_error);
  static inline const std::error_code kFull = std::make_error_code(std::errc::no_space_on_device);
  static inline const std::error_code kUnsupported = std::make_error_code(std::errc::operation_not_supported);

  bool strikes(const std::string& call, const Path& path = {}) {
    const bool is_target = calls_.size() == target_;
    calls_.push_back(call + " " + path.string());
    if (is_target && blow_ == Blow::Kill) _exit(kKilled);
    return is_target;
  }

  bool is_simple_;
  size_t target_ = SIZE_MAX;
  Blow blow_ = Blow::Fail;
  std::vector<std::string> calls_;
};

/// The content of a file, or of each file below a folder, by relative path. Empty if nothing is there.
using Files = std::map<std::string, std::string>;

std::string read_file(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  return content.str();
}

Files files_at(const fs::path& path) {
  if (!fs::exists(path)) return {};
  if (!fs::is_directory(path)) return {{"", read_file(path)}};
  Files files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    const std::string relative = entry.path().string().substr(path.string().size());
    files[relative] = entry.is_directory() ? "a folder" : read_file(entry.path());
  }
  return files;
}

std::set<std::string> names_in(const fs::path& folder) {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
  return names;
}

bool contains(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

/// A table, whose source is below `in/BATCH/` and whose destinations are in `out/`.
struct TableCase {
  std::string name;
  std::string source;
  std::string publish;
  /// Empty if no row is to fail.
  std::string quarantine;
};

struct Scenario {
  std::string name;
  std::vector<TableCase> tables;
  std::string failed_rows;
  std::string report;
  bool simple_file_system = false;
};

/// What the destinations hold beforehand.
enum class Start { Empty, AnotherInput };

class CommitDeathTest : public testing::TestWithParam<std::tuple<Scenario, Start>> {
 protected:
  void SetUp() override {
    std::string folder = fs::temp_directory_path() / "sluice-commit-XXXXXX";
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    root_ = fs::canonical(folder);
    out_ = root_ / "out";
    fs::create_directory(out_);
    write_input("old", {"a.csv", "day=1/b.csv"});
    write_input("newer", {"a.csv", "day=2/c.csv"});
    if (std::get<Start>(GetParam()) == Start::AnotherInput) {
      ASSERT_TRUE(run_unharmed("old").result.success);
    }
    old_ = read_destinations();
    old_report_ = read_report();
    link_copy(out_, root_ / "start");

    const Outcome unharmed = run_unharmed("newer");
    ASSERT_TRUE(unharmed.result.success) << unharmed.error;
    calls_ = unharmed.calls;
    new_ = read_destinations();
    names_when_done_ = names_in(out_);
    for (const std::string& name : destinations()) ASSERT_NE(old_.at(name), new_.at(name)) << name;
  }

  void TearDown() override { fs::remove_all(root_); }

  struct Outcome {
    Result result;
    /// Of the Error that was thrown, if any.
    std::string error;
    std::vector<std::string> calls;
  };

  Outcome run_struck(size_t call, Blow blow) {
    StrikingFileSystem files(scenario_.simple_file_system);
    files.aim(call, blow);
    return run("newer", files);
  }

  /// The links keep the times of the files, which Sluice's hidden lists and records hold.
  void go_back_to_the_start() const {
    fs::remove_all(out_);
    link_copy(root_ / "start", out_);
  }

  /// The destinations that are wholly new. The others must be wholly old, and no row may be lost.
  std::set<std::string> expect_old_or_new(bool was_killed) const {
    const std::map<std::string, Files> now = read_destinations();
    std::set<std::string> committed;
    for (const std::string& name : destinations()) {
      if (now.at(name) == new_.at(name)) {
        committed.insert(name);
      } else if (!may_be_absent(name, was_killed) || !now.at(name).empty()) {
        EXPECT_EQ(now.at(name), old_.at(name)) << name << " is neither old nor new";
      }
    }
    for (const TableCase& table : scenario_.tables) {
      if (table.quarantine.empty()) continue;
      EXPECT_TRUE(!committed.contains(table.publish) || committed.contains(table.quarantine))
          << table.publish << " is published without its quarantine";
      EXPECT_TRUE(old_.at(table.quarantine).empty() || count_copies(old_.at(table.quarantine), table.quarantine) > 0)
          << "the rows that were held in " << table.quarantine << " are lost";
    }
    return committed;
  }

  void expect_says_what_it_committed(const Outcome& outcome, const std::set<std::string>& committed) const {
    if (outcome.error.empty()) {
      // What failed was something that the run can do without.
      EXPECT_TRUE(outcome.result.success);
      EXPECT_EQ(committed.size(), destinations().size());
      EXPECT_EQ(outcome.result.written.size(), committed.size());
      return;
    }
    const size_t deeds = std::min(outcome.error.find("The run had already"), outcome.error.size());
    for (const std::string& name : destinations())
      EXPECT_EQ(contains(outcome.error.substr(deeds), out_ / name), committed.contains(name)) << outcome.error;
  }

  /// Unless the run was killed, the report must be its own.
  void expect_true_report(bool success, const std::set<std::string>& committed) const {
    const auto report = nlohmann::json::parse(read_report());
    EXPECT_EQ(report.at("success"), success);
    std::set<std::string> written;
    for (const auto& each : report.value("written", nlohmann::json::array()))
      written.insert(fs::path(each.at("path").get<std::string>()).filename());
    EXPECT_EQ(written, committed);
  }

  /// Returns whether it warned of a commit that was cut short.
  bool expect_next_run_recovers() {
    const Outcome next = run_unharmed("newer");
    EXPECT_TRUE(next.result.success) << next.error;
    EXPECT_EQ(expect_old_or_new(false).size(), destinations().size());
    std::set<std::string> names = names_in(out_);
    // Rows that were held with no record of their input are kept, even if they are this input's.
    if (!names_when_done_.contains("_earlier")) names.erase("_earlier");
    EXPECT_EQ(names, names_when_done_);
    for (const fs::path& kept : earlier()) EXPECT_TRUE(is_whole_quarantine(files_at(kept))) << kept;
    return std::ranges::any_of(next.result.warnings, [](const auto& each) { return contains(each, "cut short"); });
  }

  [[nodiscard]] std::vector<std::string> destinations() const {
    std::vector<std::string> names;
    for (const TableCase& table : scenario_.tables) {
      names.push_back(table.publish);
      if (!table.quarantine.empty()) names.push_back(table.quarantine);
    }
    if (!scenario_.failed_rows.empty()) names.push_back(scenario_.failed_rows);
    return names;
  }

  [[nodiscard]] std::string read_report() const {
    return scenario_.report.empty() ? "" : read_file(out_ / scenario_.report);
  }

  const Scenario& scenario_ = std::get<Scenario>(GetParam());
  /// Of a run that nothing strikes.
  std::vector<std::string> calls_;
  std::string old_report_;

 private:
  static void link_copy(const fs::path& from, const fs::path& to) {
    fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::create_hard_links);
  }

  void write_input(const std::string& batch, const std::vector<std::string>& names) const {
    for (const std::string& name : names) {
      const fs::path path = root_ / "in" / batch / name;
      fs::create_directories(path.parent_path());
      std::ofstream(path) << "id,total\n" << batch << "-1,5\n" << batch << "-2,\n" << batch << "-3,7\n";
    }
  }

  [[nodiscard]] Suite suite_for(const std::string& batch) const {
    std::ostringstream yaml;
    yaml << "tables:\n";
    for (const TableCase& table : scenario_.tables) {
      yaml << "  " << table.name << ":\n";
      yaml << "    source: " << root_ / "in" / batch / table.source << "\n";
      yaml << "    publish: " << out_ / table.publish << "\n";
      if (table.quarantine.empty()) {
        yaml << "    checks: [not_null: id]\n";
        continue;
      }
      yaml << "    quarantine: " << out_ / table.quarantine << "\n";
      yaml << "    max_quarantined: 50%\n";
      yaml << "    checks: [not_null: {field: total, on_fail: quarantine}]\n";
    }
    return Suite::from_yaml(yaml.str());
  }

  Outcome run(const std::string& batch, StrikingFileSystem& files) const {
    Options options{.no_history = true, .threads = 1};
    if (!scenario_.failed_rows.empty()) options.failed_rows = out_ / scenario_.failed_rows;
    if (!scenario_.report.empty()) options.reports = {out_ / scenario_.report};
    const os::ReplacedFileSystem replaced(files);
    Outcome outcome;
    try {
      outcome.result = check(suite_for(batch), {}, options);
    } catch (const Error& error) {
      outcome.error = error.what();
    }
    outcome.calls = files.calls();
    return outcome;
  }

  [[nodiscard]] Outcome run_unharmed(const std::string& batch) const {
    StrikingFileSystem files(scenario_.simple_file_system);
    return run(batch, files);
  }

  [[nodiscard]] std::map<std::string, Files> read_destinations() const {
    std::map<std::string, Files> all;
    for (const std::string& name : destinations()) all[name] = files_at(out_ / name);
    return all;
  }

  [[nodiscard]] bool may_be_absent(const std::string& name, bool was_killed) const {
    // A run that fails removes the last one's failed rows, so that they do not pass for its own.
    if (name == scenario_.failed_rows) return !was_killed;
    // Without links, held rows must leave for `_earlier/` before the new ones can come.
    const bool is_quarantine = std::ranges::count(scenario_.tables, name, &TableCase::quarantine) > 0;
    return is_quarantine && was_killed && scenario_.simple_file_system;
  }

  [[nodiscard]] std::vector<fs::path> earlier() const {
    std::error_code absent;
    return {fs::directory_iterator(out_ / "_earlier", absent), fs::directory_iterator()};
  }

  /// At the quarantine's path, or in `_earlier/`.
  [[nodiscard]] size_t count_copies(const Files& held, const std::string& quarantine) const {
    std::vector<fs::path> places = earlier();
    places.push_back(out_ / quarantine);
    return std::ranges::count(places, held, files_at);
  }

  [[nodiscard]] bool is_whole_quarantine(const Files& files) const {
    return std::ranges::any_of(scenario_.tables, [&](const TableCase& table) {
      return !table.quarantine.empty() && (files == old_.at(table.quarantine) || files == new_.at(table.quarantine));
    });
  }

  fs::path root_;
  fs::path out_;
  // By destination.
  std::map<std::string, Files> old_;
  std::map<std::string, Files> new_;
  std::set<std::string> names_when_done_;
};

TEST_P(CommitDeathTest, FailsAtEachCall) {
  size_t failed_runs = 0;
  for (size_t call = 0; call < calls_.size() && !HasFailure(); ++call) {
    SCOPED_TRACE("at call " + std::to_string(call) + ", " + calls_[call]);
    go_back_to_the_start();
    const Outcome outcome = run_struck(call, Blow::Fail);
    ASSERT_GT(outcome.calls.size(), call);
    if (!outcome.error.empty()) ++failed_runs;
    const std::set<std::string> committed = expect_old_or_new(false);
    expect_says_what_it_committed(outcome, committed);
    if (!scenario_.report.empty()) expect_true_report(outcome.error.empty(), committed);
    expect_next_run_recovers();
  }
  EXPECT_GT(failed_runs, 0U);
}

TEST_P(CommitDeathTest, IsKilledAtEachCall) {
  std::set<size_t> counts_committed;
  for (size_t call = 0; call < calls_.size() && !HasFailure(); ++call) {
    SCOPED_TRACE("at call " + std::to_string(call) + ", " + calls_[call]);
    go_back_to_the_start();
    // No thread of Sluice's is running: these runs start none, and a suite named as a death test comes before others.
    const pid_t child = fork();
    if (child == 0) {
      run_struck(call, Blow::Kill);
      _exit(EXIT_FAILURE);
    }
    int status = 0;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    ASSERT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == kKilled) << status;

    const std::set<std::string> committed = expect_old_or_new(true);
    counts_committed.insert(committed.size());
    if (read_report() != old_report_) expect_true_report(true, committed);
    const bool is_half_done = !committed.empty() && committed.size() < destinations().size();
    const bool was_warned = expect_next_run_recovers();
    EXPECT_TRUE(was_warned || !is_half_done) << "the next run does not warn of the commit that was cut short";
  }
  // Some kill fell before the first commit, after the last, and between any two.
  EXPECT_EQ(counts_committed.size(), destinations().size() + 1);
}

const TableCase kFileWithQuarantine = {"t", "a.csv", "good.csv", "held.csv"};
const TableCase kFolderWithQuarantine = {"u", "", "lake", "pen"};

const Scenario kScenarios[] = {
    {"File", {{"t", "a.csv", "good.csv", ""}}},
    {"Folder", {{"t", "", "lake", ""}}},
    {"FileWithQuarantine", {kFileWithQuarantine}},
    {"FolderWithQuarantine", {kFolderWithQuarantine}},
    {"TwoTables", {kFileWithQuarantine, {"u", "a.csv", "more.csv", "aside.csv"}}},
    {"FailedRowsAndReport", {kFileWithQuarantine}, "failed.csv", "report.json"},
    {"SimpleFileSystem", {kFileWithQuarantine}, "", "", true},
};

std::string name_of(const testing::TestParamInfo<CommitDeathTest::ParamType>& info) {
  const bool is_empty = std::get<Start>(info.param) == Start::Empty;
  return std::get<Scenario>(info.param).name + (is_empty ? "OntoNothing" : "OntoAnotherInput");
}

INSTANTIATE_TEST_SUITE_P(Commit, CommitDeathTest,
                         testing::Combine(testing::ValuesIn(kScenarios),
                                          testing::Values(Start::Empty, Start::AnotherInput)),
                         name_of);

}  // namespace
}  // namespace sluice
