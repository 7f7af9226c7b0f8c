// What a caller may ask of a finished run, and what it is told if the run cannot know.
#include "sluice/run.h"

#include <arrow/api.h>
#include <arrow/c/bridge.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <optional>
#include <random>
#include <vector>

namespace sluice {
namespace {

/// One column, `n`.
Data frame_of(const std::vector<std::optional<int64_t>>& values) {
  arrow::Int64Builder builder;
  for (const std::optional<int64_t>& value : values) EXPECT_TRUE(builder.AppendOrNull(value).ok());
  const auto schema = arrow::schema({arrow::field("n", arrow::int64())});
  const auto batch = arrow::RecordBatch::Make(schema, static_cast<int64_t>(values.size()), {*builder.Finish()});
  ArrowArrayStream stream;
  EXPECT_TRUE(arrow::ExportRecordBatchReader(*arrow::RecordBatchReader::Make({batch}), &stream).ok());
  return Data::from_arrow(&stream);
}

template <typename Work>
std::string error_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

const Suite kSuite = Suite::from_yaml("checks: [{not_null: n}, {between: {field: n, max: 5}}]");

TEST(FinishedRun, GivesEachFailingRowWithItsCheck) {
  const Data data = frame_of({1, std::nullopt, 3, 9});
  const FrameRows rows = run_suite(kSuite, {data}, {}, {.failing_rows = true}).rows(data, RowChoice::Failing);
  EXPECT_EQ(rows.positions, (std::vector<int64_t>{1, 3}));
  EXPECT_EQ(rows.reason_texts.at(rows.reasons.at(0)), "not_null(n)");
  EXPECT_EQ(rows.reason_texts.at(rows.reasons.at(1)), "between(n)");
  EXPECT_EQ(rows.marks, std::vector<uint8_t>{0b1010});
}

TEST(FinishedRun, GivesTheRowsThatSplitSetsAside) {
  const Data data = frame_of({1, std::nullopt, 3, 9});
  const Suite suite = Suite::from_yaml("{max_quarantined: 1, checks: [{not_null: n, on_fail: quarantine}]}");
  const auto run = run_suite(suite, {data}, {}, {.split = true});
  EXPECT_TRUE(run.result().success);
  EXPECT_EQ(run.rows(data, RowChoice::SetAside).positions, std::vector<int64_t>{1});
}

TEST(FinishedRun, DoesNotSplitAFileInMemory) {
  const std::string path = testing::TempDir() + "split-" + std::to_string(std::random_device()()) + ".csv";
  std::ofstream(path) << "id,n\n1,1\n2,\n";
  const Suite suite = Suite::from_yaml("{max_quarantined: 1, checks: [{not_null: n, on_fail: quarantine}]}");
  const Result result = run_suite(suite, {{.locations = {path}}}, {}, {.split = true}).result();
  std::filesystem::remove(path);
  EXPECT_FALSE(result.success);
  EXPECT_EQ(result.tables.at(0).checks.at(0).status, Status::Failed);
}

TEST(FinishedRun, RefusesRowsThatItWasNotAskedToKeep) {
  const Data data = frame_of({1, std::nullopt});
  const auto run = run_suite(kSuite, {data}, {});
  const std::string refusal = "the run kept only its first failing rows; set RunRequest::failing_rows";
  EXPECT_EQ(error_of([&] { return run.rows(data, RowChoice::Failing); }), refusal);

  const std::string path = testing::TempDir() + "never_written.csv";
  EXPECT_EQ(error_of([&] { run.write_failed_rows(path); }), refusal);
  EXPECT_FALSE(std::filesystem::exists(path));
}

TEST(FinishedRun, RefusesDataThatItWasNotGiven) {
  const Data data = frame_of({1, std::nullopt});
  const Data twin = frame_of({1, std::nullopt});
  const auto run = run_suite(kSuite, {data}, {.mask = {"n"}}, {.failing_rows = true});
  EXPECT_TRUE(run.masks(data).covers("n"));
  EXPECT_EQ(error_of([&] { return run.masks(twin); }), "the run was not given this data");
  EXPECT_EQ(error_of([&] { return run.rows(twin, RowChoice::Failing); }), "the run was not given this data");
}

TEST(FinishedRun, RefusesSqlForAFrame) {
  const Data data = frame_of({1});
  const auto run = run_suite(kSuite, {data}, {}, {.failing_rows = true});
  EXPECT_EQ(error_of([&] { return run.rows_sql(data, RowChoice::Failing); }),
            "only the rows of an engine's table can be had as SQL");
}

}  // namespace
}  // namespace sluice
