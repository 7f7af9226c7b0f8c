// Calls of check() on several threads give what the same calls give one after another.
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <iterator>
#include <latch>
#include <set>
#include <string>
#include <vector>

#include "base/fail.h"
#include "sluice/sluice.h"

namespace sluice {
namespace {

constexpr int kCalls = 6;
constexpr int kRowsOfEachCheck = 1000;

bool reads_json(int call) { return call % 2 == 1; }
int limit_of(int call) { return kRowsOfEachCheck - 10 * (call + 1); }

/// Each call has its own faults, and values that no other call's data has.
std::string rows_of(int call) {
  std::string text = reads_json(call) ? "" : "id,total,email,phone\n";
  for (int row = 1; row <= kRowsOfEachCheck; ++row) {
    const int id = row % (kRowsOfEachCheck - call - 1);
    if (reads_json(call)) {
      text += format(R"({{"id": {0}, "total": {1}, "email": "user{1}@{2}", "phone": "phone{1}@{2}"}})", id, row, call);
    } else {
      text += format("{0},{1},user{1}@{2},phone{1}@{2}", id, row, call);
    }
    text += '\n';
  }
  return text;
}

std::string content_of(const std::string& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// Without what the clock says.
std::string as_json(Result result) {
  result.scan = {.id = result.scan.id};
  return render(result, Format::Json);
}

template <typename Work>
auto at_once(Work work) {
  std::latch start(kCalls);
  std::vector<std::future<decltype(work(0))>> calls;
  for (int call = 0; call < kCalls; ++call) {
    calls.push_back(std::async(std::launch::async, [&, call] {
      start.arrive_and_wait();
      return work(call);
    }));
  }
  std::vector<decltype(work(0))> answers;
  for (auto& call : calls) answers.push_back(call.get());
  return answers;
}

class ConcurrentChecks : public testing::Test {
 protected:
  void SetUp() override {
    folder_ = testing::TempDir() + "sluice_XXXXXX";
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    for (int call = 0; call < kCalls; ++call) std::ofstream(input_of(call)) << rows_of(call);
    clear_outputs();
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  [[nodiscard]] std::string input_of(int call) const {
    return format("{}/orders{}.{}", folder_, call, reads_json(call) ? "jsonl" : "csv");
  }

  [[nodiscard]] std::string output(const std::string& name) const { return format("{}/out/{}", folder_, name); }

  void clear_outputs() const {
    std::filesystem::remove_all(output(""));
    std::filesystem::create_directory(output(""));
  }

  [[nodiscard]] Result run(int call, const std::string& on_fail, Options options) const {
    std::string yaml = format("checks:\n- between: {{field: total, max: '${{LIMIT}}', on_fail: {}}}\n", on_fail);
    if (call % 3 > 0) yaml += format("- unique: {{field: id, on_fail: {}}}\n", on_fail);
    options.vars["LIMIT"] = std::to_string(limit_of(call));
    options.mask = {call % 3 == 0 ? "email" : "phone"};
    options.threads = 1 + call % 3;
    return check(Suite::from_yaml(yaml), {{.locations = {input_of(call)}}}, options);
  }

  /// Returns what the calls gave at once.
  std::vector<std::string> expect_the_same_both_ways(const std::function<std::string(int)>& work) const {
    std::vector<std::string> in_turn;
    for (int call = 0; call < kCalls; ++call) in_turn.push_back(work(call));
    clear_outputs();
    std::vector<std::string> together = at_once(work);
    for (int call = 0; call < kCalls; ++call) EXPECT_EQ(together[call], in_turn[call]) << "call " << call;
    return together;
  }

 private:
  std::string folder_;
};

TEST_F(ConcurrentChecks, KeepTheirOwnVariablesMasksAndHistories) {
  const std::vector<std::string> reports = expect_the_same_both_ways([&](int call) {
    const Options options{.history = output(format("history{}.db", call))};
    EXPECT_EQ(run(call, "fail", options).tables.at(0).checks.at(0).failed_rows, kRowsOfEachCheck - limit_of(call));
    const Result second = run(call, "fail", options);
    EXPECT_EQ(second.scan.id, 2);
    return as_json(second);
  });
  for (int call = 0; call < kCalls; ++call) {
    const bool shows_email = reports[call].find(format("\"user{}@{}\"", limit_of(call) + 1, call)) != std::string::npos;
    const bool shows_phone =
        reports[call].find(format("\"phone{}@{}\"", limit_of(call) + 1, call)) != std::string::npos;
    EXPECT_EQ(shows_email, call % 3 != 0) << "call " << call;
    EXPECT_EQ(shows_phone, call % 3 == 0) << "call " << call;
  }
}

TEST_F(ConcurrentChecks, PublishToTheirOwnPaths) {
  expect_the_same_both_ways([&](int call) {
    const std::string name = std::filesystem::path(input_of(call)).filename();
    const std::string good = output("good_" + name);
    const std::string bad = output("bad_" + name);
    const Result result = run(call, "quarantine", {.settings = {{"publish", good}, {"quarantine", bad}}});
    EXPECT_TRUE(result.success) << render(result, Format::Text);
    return as_json(result) + content_of(good) + content_of(bad);
  });
}

TEST_F(ConcurrentChecks, LeaveTheWholeOfOneCallAtASharedPath) {
  const auto path_of = [&](int call) { return output(reads_json(call) ? "orders.jsonl" : "orders.csv"); };
  expect_the_same_both_ways([&](int call) {
    Result result = run(call, "warn", {.settings = {{"publish", path_of(call)}}});
    EXPECT_EQ(result.written.size(), 1U) << render(result, Format::Text);
    // What a call replaces depends on which came before it.
    for (Written& written : result.written) written.replaced.clear();
    return as_json(result);
  });
  int survivors = 0;
  for (int call = 0; call < kCalls; ++call) {
    if (content_of(path_of(call)) == rows_of(call)) ++survivors;
  }
  EXPECT_EQ(survivors, 2) << "one CSV file and one JSON file";
}

TEST_F(ConcurrentChecks, GetTheirOwnNumbersFromASharedHistory) {
  const std::vector<Result> results =
      at_once([&](int call) { return run(call, "fail", {.history = output("shared.db")}); });
  std::set<int64_t> numbers;
  for (int call = 0; call < kCalls; ++call) {
    numbers.insert(results[call].scan.id);
    EXPECT_EQ(results[call].warnings, std::vector<std::string>()) << "call " << call;
    EXPECT_EQ(results[call].tables.at(0).checks.at(0).failed_rows, kRowsOfEachCheck - limit_of(call))
        << "call " << call;
  }
  EXPECT_EQ(numbers, (std::set<int64_t>{1, 2, 3, 4, 5, 6}));
}

}  // namespace
}  // namespace sluice
