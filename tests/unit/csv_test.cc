// The CSV source against Arrow's reader, at every instruction set, block size and thread count.
#include <arrow/array.h>
#include <arrow/csv/reader.h>
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

#include "base/os/descriptor.h"
#include "formats/csv/scanner.h"
#include "formats/open_files.h"
#include "sluice/error.h"
#include "table/table.h"

namespace sluice {
namespace {

using Cells = std::vector<std::vector<std::string>>;

std::string random_text(std::mt19937& random, const std::vector<std::string>& pieces, size_t most) {
  std::string text;
  for (size_t count = random() % (most + 1); count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

std::string random_csv(std::mt19937& random) {
  const bool stray_quotes = random() % 3 == 0;
  const std::vector<std::string> line_ends = {"\n", "\r\n", "\r"};
  std::string text = "a,b,c\n";
  for (size_t rows = random() % 200; rows > 0; --rows) {
    for (int column = 0; column < 3; ++column) {
      text += random() % 2 == 0
                  ? "\"" + random_text(random, {"x", ",", "\"\"", "\n", "\r\n", "é", "long text, "}, 9) + "\""
                  : random_text(random, {"y", "12", stray_quotes ? "5\" " : "z"}, 5);
      text += column < 2 ? "," : line_ends[random() % 3];
    }
  }
  return text;
}

Cells read_with_arrow(const std::string& text) {
  auto parsing = arrow::csv::ParseOptions::Defaults();
  parsing.newlines_in_values = true;
  auto converting = arrow::csv::ConvertOptions::Defaults();
  converting.column_types = {{"a", arrow::utf8()}, {"b", arrow::utf8()}, {"c", arrow::utf8()}};
  auto reading = arrow::csv::ReadOptions::Defaults();
  reading.use_threads = false;
  const auto reader =
      arrow::csv::TableReader::Make({}, arrow::io::BufferReader::FromString(text), reading, parsing, converting);
  const auto table = reader.ValueOrDie()->Read().ValueOrDie()->CombineChunks().ValueOrDie();
  Cells cells(table->num_rows());
  for (const auto& column : table->columns()) {
    for (size_t row = 0; row < cells.size(); ++row)
      cells[row].push_back(static_cast<const arrow::StringArray&>(*column->chunk(0)).GetString(row));
  }
  return cells;
}

Cells read_with_sluice(const std::string& text, const Resources& resources) {
  Descriptor spool = Descriptor::temporary();
  spool.write(text);
  const auto table = open_files({.files = {{spooled_file(std::move(spool), text.size(), "t.csv")}}},
                                {.options = {.format = FileFormat::Csv}, .resources = resources});
  Cells cells(text.size());
  cells.resize(
      table->scan({.columns = {0, 1, 2}, .resources = resources}, "t", [&](unsigned, size_t, const Batch& batch) {
        for (size_t row = 0; row < batch.size; ++row) {
          for (const Vector& column : batch.columns) cells[batch.first_row + row].push_back(to_text(column.at(row)));
        }
      }));
  return cells;
}

class EveryInstructionSet : public testing::TestWithParam<int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(EveryInstructionSet, CellsAreArrows) {
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    const std::string text = random_csv(random);
    const Resources resources{.threads = static_cast<unsigned>(1 + random() % 4),
                              .block_bytes = size_t{4} << (random() % 11)};
    ASSERT_EQ(read_with_sluice(text, resources), read_with_arrow(text)) << text;
  }
}

TEST_P(EveryInstructionSet, AnyBytesAreIndexedAsTheExactScannerDoes) {
  constexpr std::array kQuotes = {'"', '\'', CsvDialect::kNoQuote};
  std::mt19937 random(2);
  CsvIndex quick;
  CsvIndex exact;
  for (int round = 0; round < 20'000; ++round) {
    std::string text =
        random_text(random,
                    {"abcdefghijk", ",", ", ", "\n", "\r", ",\"a\n\",", ",\"\"\"\"\n", round % 4 == 0 ? "\"" : " "},
                    50) +
        "\n";
    const CsvDialect dialect{',', round % 2 == 0, kQuotes[round % kQuotes.size()]};
    if (dialect.quote == '\'') std::ranges::replace(text, '"', '\'');
    const std::string padded = text + std::string(128, '\0');
    const std::string_view view(padded.data(), text.size());
    const size_t stop = 1 + random() % (text.size() + 3);
    const CsvScan result = index_csv(view, stop, true, dialect, quick);
    ASSERT_EQ(result, index_csv_exactly(view, stop, true, dialect, exact)) << text;
    if (result != CsvScan::kDone) continue;
    ASSERT_EQ(std::tie(quick.fields, quick.records, quick.lines, quick.bytes),
              std::tie(exact.fields, exact.records, exact.lines, exact.bytes))
        << text;
    ASSERT_TRUE(std::equal(&quick.ends[0], &quick.ends[quick.fields + 1], &exact.ends[0])) << text;
  }
}

TEST(LocalFile, ARewriteOfEqualSizeAndTimeIsSeen) {
  const std::string path = testing::TempDir() + "rewritten-" + std::to_string(std::random_device()()) + ".csv";
  std::ofstream(path) << "id\n1\n";
  const auto written = std::filesystem::last_write_time(path);
  const auto file = local_file(path, "t.csv");
  EXPECT_NO_THROW(file->require_unchanged());
  // Past one tick of the file system's clock.
  std::this_thread::sleep_for(std::chrono::milliseconds(30));
  std::ofstream(path) << "id\n2\n";
  std::filesystem::last_write_time(path, written);
  EXPECT_THROW(file->require_unchanged(), Error);
  std::filesystem::remove(path);
}

std::vector<int64_t> instruction_sets() {
  std::vector<int64_t> targets;
  for (int64_t left = hwy::SupportedTargets() & ~(HWY_SCALAR | HWY_EMU128); left != 0; left &= left - 1)
    targets.push_back(left & -left);
  return targets;
}

INSTANTIATE_TEST_SUITE_P(Csv, EveryInstructionSet, testing::ValuesIn(instruction_sets()),
                         [](const auto& test) { return std::string(hwy::TargetName(test.param)); });

}  // namespace
}  // namespace sluice
