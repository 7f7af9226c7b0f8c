#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "sluice/report.h"

namespace sluice {
namespace {

constexpr Format kForPeople[] = {Format::Text, Format::Markdown, Format::Html, Format::Junit};

Cell text_cell(std::string words) { return {Cell::Kind::Text, std::move(words)}; }

/// One check, which 412 rows fail, with a Shape Anomaly that has no rows.
Result result_with(Status status) {
  const CheckResult check{.name = "known",
                          .rule = "accepted_values",
                          .status = status,
                          .message = "status is not accepted",
                          .asserted_rows = 9000,
                          .failed_rows = 412};
  const Anomaly shape{.description = "412 records failed", .failed_checks = {{check.name, check.message}}};
  return {.success = status != Status::Failed,
          .scan = {.id = 7, .started_at = "2027-01-04T09:30:00Z"},
          .tables = {{.name = "orders", .rows = 9000, .checks = {check}, .anomalies = {shape}}}};
}

CheckResult& check_of(Result& result) { return result.tables[0].checks[0]; }

bool says(const Result& result, Format format, std::string_view words) {
  return render(result, format).find(words) != std::string::npos;
}

void expect_each_says(const Result& result, std::string_view words) {
  for (const Format format : kForPeople) EXPECT_TRUE(says(result, format, words)) << words << render(result, format);
}

TEST(Report, GivesTheCommonestValuesAndThePlace) {
  Result result = result_with(Status::Failed);
  check_of(result).explanation = {{"status"}, {{{text_cell("lost")}, 398}, {{Cell{}}, 12}}, "partner=acme", 412};
  expect_each_says(result, "commonest status: lost ×398, ∅ ×12");
  expect_each_says(result, "all 412 are in partner=acme");
  EXPECT_EQ(nlohmann::json::parse(render(result, Format::Json))["tables"][0]["checks"][0]["explanation"],
            nlohmann::json::parse(R"({"fields": ["status"], "place": "partner=acme", "rows_in_place": 412,
                "values": [{"value": ["lost"], "rows": 398}, {"value": [null], "rows": 12}]})"));

  check_of(result).explanation = {{"a", "b"}, {{{text_cell("x"), {Cell::Kind::Number, "1"}}, 3}}, "part-07.csv", 398};
  expect_each_says(result, "commonest (a, b): (x, 1) ×3");
  expect_each_says(result, "398 of 412 are in part-07.csv");
}

TEST(Report, QuotesAValueThatLooksLikeSeveralAndCutsALongOne) {
  Result result = result_with(Status::Failed);
  check_of(result).explanation = {{"status"}, {{{text_cell("a ×9, b")}, 3}, {{text_cell(std::string(500, 'x'))}, 2}}};
  EXPECT_TRUE(says(result, Format::Text, "\"a ×9, b\" ×3, " + std::string(40, 'x') + "… ×2"));
}

TEST(Report, AWaivedCheckIsNeitherAPassNorAFailure) {
  Result result = result_with(Status::Waived);
  check_of(result).waiver = {3, "ann", "known gap", "2027-01-06T00:00:00Z"};
  result.tables[0].anomalies[0].source_records = {{.row = 5, .values = {{"status", text_cell("mislaid")}}}};
  expect_each_says(result, "waived by ann until 2027-01-06T00:00:00Z: known gap");
  expect_each_says(result, "status is not accepted");
  expect_each_says(result, "mislaid");
  for (const Format format : {Format::Text, Format::Markdown, Format::Html})
    EXPECT_TRUE(says(result, format, "0 of 1 check passed, 1 waived"));
  EXPECT_TRUE(says(result, Format::Junit, R"(tests="1" failures="0" errors="0" skipped="1")"));
  EXPECT_TRUE(says(result, Format::Junit, R"(<skipped message="waived by ann until)"));
}

TEST(Report, ShowsTheWaiverOfACheckThatIsNotWaived) {
  for (const Status status : {Status::Quarantined, Status::Failed}) {
    Result result = result_with(status);
    check_of(result).waiver = {3, "ann", "known gap", "2027-01-06T00:00:00Z"};
    expect_each_says(result, "has a waiver by ann until 2027-01-06T00:00:00Z: known gap");
    EXPECT_FALSE(says(result, Format::Text, "waived"));
  }
}

TEST(Report, GivesTheAnomalysNumberAndWhoHasLooked) {
  Result result = result_with(Status::Failed);
  check_of(result).failing_since = 5;
  check_of(result).triage = {12, "active", ""};
  EXPECT_TRUE(says(result, Format::Text, "(failing since scan #5) (anomaly 12)\n"));
  check_of(result).triage = {12, "acknowledged", "bo"};
  expect_each_says(result, "anomaly 12, acknowledged, assigned to bo");
  result.tables[0].anomalies[0].id = 12;
  EXPECT_TRUE(says(result, Format::Html, "Shape Anomaly 12<"));
}

TEST(Report, APastScanSaysWhoRanItAndNeedsNoRows) {
  Result result = result_with(Status::Failed);
  for (const Format format : kForPeople) EXPECT_FALSE(says(result, format, "run by"));
  result.scan.suite = "shop";
  result.scan.suite_digest = "0123456789abcdef";
  result.scan.env = "prod";
  result.scan.user = "ann";
  result.scan.host = "etl-3";
  result.scan.variables = {{"DAY", text_cell("2027-01-04")}};
  result.tables[0].anomalies.push_back({Anomaly::Type::Record, "A record failed", {{"known", "it is lost"}}});
  expect_each_says(result, "run by ann on etl-3, suite shop, digest 0123456789ab, env prod, with DAY=2027-01-04");
  expect_each_says(result, "status is not accepted");
  EXPECT_FALSE(says(result, Format::Markdown, "Rows that fail"));
  EXPECT_FALSE(says(result, Format::Html, "<table"));
}

TEST(Report, UsersTextStaysText) {
  const std::string raw = "<b>\x1b[2J\n::error::|*@all";
  Result result = result_with(Status::Waived);
  result.scan = {
      .suite = raw, .suite_digest = raw, .env = raw, .user = raw, .host = raw, .variables = {{raw, text_cell(raw)}}};
  check_of(result).explanation = {{raw}, {{{text_cell(raw)}, 2}}, raw, 400};
  check_of(result).waiver = {1, raw, raw, raw};
  check_of(result).triage = {1, raw, raw};
  for (const Format format : kForPeople) {
    EXPECT_TRUE(says(result, format, "::error::"));
    EXPECT_FALSE(says(result, format, "\x1b"));
    EXPECT_FALSE(says(result, format, "\n::error::"));
  }
  for (const Format format : {Format::Markdown, Format::Html, Format::Junit})
    EXPECT_FALSE(says(result, format, "<b>\\"));
  EXPECT_FALSE(says(result, Format::Markdown, ":|"));
  EXPECT_FALSE(says(result, Format::Markdown, "@all"));
}

}  // namespace
}  // namespace sluice
