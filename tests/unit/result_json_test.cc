#include <gtest/gtest.h>

#include <bit>
#include <random>
#include <tuple>

#include "result/json.h"
#include "result/json_fields.h"
#include "sluice/error.h"
#include "sluice/report.h"

namespace sluice {
namespace {

// Every field of a result, by position. One that is added to a struct stops this from compiling, and once it is
// listed here, fails the round trip until the codec has it too.

auto fields_of(json_fields::Is<Cell> auto& cell) {
  auto& [kind, text] = cell;
  return std::tie(kind, text);
}
auto fields_of(json_fields::Is<SourceRecord> auto& record) {
  auto& [file, row, line, values, highlight, text, role, beside, table] = record;
  return std::tie(file, row, line, values, highlight, text, role, beside, table);
}
auto fields_of(json_fields::Is<FailedCheck> auto& failed) {
  auto& [check, message, adds_to_check, standard_message] = failed;
  return std::tie(check, message, adds_to_check, standard_message);
}
auto fields_of(json_fields::Is<Anomaly> auto& anomaly) {
  auto& [type, description, failed_checks, source_records, id] = anomaly;
  return std::tie(type, description, failed_checks, source_records, id);
}
auto fields_of(json_fields::Is<Limits> auto& limits) {
  auto& [lowest, highest] = limits;
  return std::tie(lowest, highest);
}
auto fields_of(json_fields::Is<PastResult> auto& past) {
  auto& [scan_id, status, asserted_rows, failed_rows, started_at, table_rows, observed, limits, batch] = past;
  return std::tie(scan_id, status, asserted_rows, failed_rows, started_at, table_rows, observed, limits, batch);
}
auto fields_of(json_fields::Is<Explanation::Common> auto& common) {
  auto& [cells, rows] = common;
  return std::tie(cells, rows);
}
auto fields_of(json_fields::Is<Explanation> auto& explanation) {
  auto& [fields, values, place, rows_in_place] = explanation;
  return std::tie(fields, values, place, rows_in_place);
}
auto fields_of(json_fields::Is<GroupResult> auto& group) {
  auto& [key, asserted_rows, failed_rows, observed, expected, message] = group;
  return std::tie(key, asserted_rows, failed_rows, observed, expected, message);
}
auto fields_of(json_fields::Is<Waiver> auto& waiver) {
  auto& [id, by, reason, until] = waiver;
  return std::tie(id, by, reason, until);
}
auto fields_of(json_fields::Is<Triage> auto& triage) {
  auto& [anomaly, status, assignee] = triage;
  return std::tie(anomaly, status, assignee);
}
auto fields_of(json_fields::Is<Extent> auto& extent) {
  auto& [kind, figure, lower_is_worse, faults, subject, furthest, lacks_a_figure] = extent;
  return std::tie(kind, figure, lower_is_worse, faults, subject, furthest, lacks_a_figure);
}
auto fields_of(json_fields::Is<Exposure::Quotation> auto& quotation) {
  auto& [text, instead] = quotation;
  return std::tie(text, instead);
}
auto fields_of(json_fields::Is<Exposure> auto& exposure) {
  auto& [columns, counterparts, message_field, figure_is_of_values, of_cells, of_values] = exposure;
  return std::tie(columns, counterparts, message_field, figure_is_of_values, of_cells, of_values);
}
auto fields_of(json_fields::Is<WatchedFigure> auto& figure) {
  auto& [of, status, observed, lowest, highest] = figure;
  return std::tie(of, status, observed, lowest, highest);
}
auto fields_of(json_fields::Is<CheckResult> auto& check) {
  auto& [name, rule, fields, description, filter, status, success, message, error, explained_by, asserted_rows,
         failed_rows, counts, observed, limits, tolerance, notes, trend, failing_since, explanation, waiver, triage, id,
         extent, exposure, group_by, worst_groups, changed_columns, owner, tags, figures] = check;
  return std::tie(name, rule, fields, description, filter, status, success, message, error, explained_by, asserted_rows,
                  failed_rows, counts, observed, limits, tolerance, notes, trend, failing_since, explanation, waiver,
                  triage, id, extent, exposure, group_by, worst_groups, changed_columns, owner, tags, figures);
}
auto fields_of(json_fields::Is<TableResult> auto& table) {
  auto& [name, source, rows, error, notes, checks, anomalies, published_rows, quarantined_rows, owner, tags, success,
         held_back_by] = table;
  return std::tie(name, source, rows, error, notes, checks, anomalies, published_rows, quarantined_rows, owner, tags,
                  success, held_back_by);
}
auto fields_of(json_fields::Is<Written> auto& written) {
  auto& [role, table, path, rows, replaced, moved_to] = written;
  return std::tie(role, table, path, rows, replaced, moved_to);
}
auto fields_of(json_fields::Is<ScanInfo> auto& scan) {
  auto& [id, started_at, seconds, suite, suite_digest, env, user, host, variables, batch] = scan;
  return std::tie(id, started_at, seconds, suite, suite_digest, env, user, host, variables, batch);
}
auto fields_of(json_fields::Is<Result> auto& result) {
  auto& [success, scan, tables, dry_run, written, error, warnings, is_of_batches, scans, notes] = result;
  return std::tie(success, scan, tables, dry_run, written, error, warnings, is_of_batches, scans, notes);
}
template <typename First, typename Second>
auto fields_of(std::pair<First, Second>& pair) {
  return std::tie(pair.first, pair.second);
}

/// Calls `visit` with each field of a struct.
void each_field(auto& object, auto visit) {
  std::apply([&](auto&... field) { (visit(field), ...); }, fields_of(object));
}

class RandomFiller {
 public:
  explicit RandomFiller(uint64_t seed) : random_(seed) {}

  void fill(bool& truth) { truth = below(2) == 1; }
  void fill(uint64_t& count) { count = below(4) == 0 ? random_() : below(5); }
  void fill(int64_t& number) { number = static_cast<int64_t>(below(4) == 0 ? random_() : below(5)); }
  void fill(double& seconds) { seconds = static_cast<double>(below(1'000'000)) / 7000; }

  /// Of few texts, so that anomalies often name a check, and highlights a column.
  void fill(std::string& text) {
    static const std::vector<std::string> texts = {
        "", "", "a", "a", "a.b", " é\"\\\n\r\t<'&>{{ a }}", "\xff\\xff", "\xe2\x80\xae", {"\0\x7f", 2}, "1.10e400"};
    text = texts[below(texts.size())];
  }

  template <typename Value>
  void fill(std::optional<Value>& value) {
    if (below(3) > 0) fill(value.emplace());
  }

  template <typename Item>
  void fill(std::vector<Item>& list) {
    list.resize(below(4));
    for (Item& item : list) fill(item);
  }

  /// Only a run of batches has scans, and random_result() makes those.
  static void fill(std::vector<Result>& scans) { scans.clear(); }

  /// Few have another beside them, so that the nesting ends.
  void fill(std::vector<SourceRecord>& records) {
    if (is_in_record_ && below(2) == 0) return;
    const bool is_beside = std::exchange(is_in_record_, true);
    records.resize(below(is_beside ? 2 : 4));
    for (SourceRecord& record : records) fill(record);
    is_in_record_ = is_beside;
  }

  template <typename Value>
  void fill(Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      const auto values = json_fields::values_of(value);
      value = values[below(values.size())];
    } else {
      each_field(value, [this](auto& field) { this->fill(field); });
    }
  }

 private:
  uint64_t below(uint64_t end) { return random_() % end; }

  std::mt19937_64 random_;
  bool is_in_record_ = false;
};

/// Lists every value in a result, without the codec.
struct Flattener {
  std::vector<std::string> values;

  void add(std::string& text) { values.push_back(text); }
  void add(double& number) { values.push_back(std::to_string(std::bit_cast<uint64_t>(number))); }

  template <typename Value>
  void add(std::optional<Value>& value) {
    values.emplace_back(value ? "set" : "unset");
    if (value) add(*value);
  }

  template <typename Item>
  void add(std::vector<Item>& list) {
    values.push_back(std::to_string(list.size()));
    for (Item& item : list) add(item);
  }

  template <typename Value>
  void add(Value& value) {
    if constexpr (std::is_scalar_v<Value>) {
      values.push_back(std::to_string(static_cast<uint64_t>(value)));
    } else {
      each_field(value, [this](auto& field) { this->add(field); });
    }
  }
};

std::vector<std::string> values_in(Result result) {
  Flattener flattener;
  flattener.add(result);
  return flattener.values;
}

Result random_scan(uint64_t seed) {
  Result result;
  RandomFiller(seed).fill(result);
  result.is_of_batches = false;
  result.notes.clear();
  return result;
}

Result random_result(uint64_t seed) {
  Result scan = random_scan(seed);
  if (seed % 4 != 0) return scan;
  return {.success = scan.success,
          .written = scan.written,
          .error = scan.error,
          .warnings = scan.warnings,
          .is_of_batches = true,
          .scans = {scan, random_scan(seed + 1)},
          .notes = scan.warnings};
}

TEST(ResultJson, TheWholeFormLosesNothing) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    const Result result = random_result(seed);
    const Result again = read_result(write_result(result, JsonForm::Whole));
    ASSERT_EQ(values_in(again), values_in(result));
    for (const Format format : {Format::Text, Format::Json, Format::Junit, Format::Markdown, Format::Html})
      ASSERT_EQ(render(again, format), render(result, format));
  }
}

const std::string kStored = R"({"version":1,"form":"whole","success":false,
  "scan":{"id":7,"type":"full","started_at":"2027-01-01T00:00:00Z","seconds":0.25},"added_later":[1],
  "tables":[{"name":"t","source":[97,255],"rows":3,"notes":[],"anomalies":[],"checks":[
    {"name":"total","rule":"aggregate","fields":["a"],"status":"failed","success":false,"notes":[],
     "observed":{"kind":"number","text":"99999999999999999999.10"}}]}]})";

TEST(ResultJson, ReadsWhatWasStored) {
  const Result result = read_result(kStored);
  EXPECT_EQ(result.scan.id, 7);
  EXPECT_EQ(result.tables.at(0).source, "a\xff");
  EXPECT_EQ(result.tables.at(0).checks.at(0).status, Status::Failed);
  EXPECT_NE(render(result, Format::Json).find(R"("observed": 99999999999999999999.10)"), std::string::npos);
}

std::string refusal_of_json(const std::string& json) {
  try {
    read_result(json);
  } catch (const Error& error) {
    return error.what();
  }
  return "it was read";
}

TEST(ResultJson, RefusesBadInputAndNamesTheKey) {
  struct Damage {
    std::string sound;
    std::string damaged;
    std::string problem;
  };
  const std::vector<Damage> damages = {{R"("version":1)", R"("version":2)", "`version` must be 1"},
                                       {R"("success":false,)", "", "`success` is missing"},
                                       {R"("success":false)", R"("success":0)", "`success` must be true or false"},
                                       {R"("rows":3)", R"("rows":-3)", "`rows` must be a count"},
                                       {"255", "256", "`source` must be text"},
                                       {R"("failed")", R"("fine")", "`status` has an unknown value"},
                                       {R"("anomalies":[])", R"("anomalies":{})", "`anomalies` must be a list"},
                                       {R"("anomalies":[])", R"("anomalies":[null])", "`anomalies` must be an object"}};
  for (const auto& [sound, damaged, problem] : damages) {
    std::string json = kStored;
    json.replace(json.find(sound), sound.size(), damaged);
    EXPECT_EQ(refusal_of_json(json), "cannot read the result: " + problem);
  }
}

TEST(ResultJson, RefusesWhatIsCutShort) {
  for (size_t size = 0; size < kStored.size(); ++size)
    EXPECT_EQ(refusal_of_json(kStored.substr(0, size)), "cannot read the result: it is not a JSON object") << size;
}

TEST(ResultJson, RefusesThePublicFormWhichIsNotWhole) {
  EXPECT_EQ(refusal_of_json(write_result({}, JsonForm::Public)), "cannot read the result: `form` is missing");
}

}  // namespace
}  // namespace sluice
