// Reads a Great Expectations suite, of 0.18 or 1.x.
#include "base/fail.h"
#include "base/text.h"
#include "import/expectations.h"
#include "import/row_condition.h"
#include "import/tools.h"

namespace sluice::importing {
namespace {

// The keys that have no bearing on a verdict. A suite's parameters are listed where an expectation uses one.
constexpr std::string_view kHarmlessInSuite =
    "name expectation_suite_name id ge_cloud_id meta notes data_asset_name data_asset_type evaluation_parameters "
    "suite_parameters";
constexpr std::string_view kHarmlessInExpectation =
    "id ge_cloud_id meta notes rendered_content expectation_context success_on_last_run";
constexpr std::string_view kHarmlessArguments =
    "id meta notes rendered_content result_format catch_exceptions include_config batch_id output_strftime_format";

/// What makes a table read as it is in pandas. `read_csv` has these words for missing, and other readers have none.
constexpr std::string_view kReadingOfPandas[] = {
    "# As in pandas: names are case-sensitive, and in CSV these words and \"\" are missing.",
    "exact_names: true",
    R"(null_values: ["NA", "N/A", "n/a", "None", "NULL", "null", "NaN", "nan", "-NaN", "-nan", "<NA>", "#NA", "#N/A",)",
    R"(  "#N/A N/A", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN"])",
    "null_values_in: csv",
    "quoted_empty: missing"};

std::string_view type_key(const Node& expectation) {
  return label_at(expectation, "expectation_type").empty() ? "type" : "expectation_type";
}

/// Applies the arguments that any expectation takes.
void apply_common(Given& given, Ledger& ledger, Draft& draft) {
  const std::string parser = given.text("condition_parser", "");
  const Node* condition = given.find("row_condition");
  const Node* mostly = given.find("mostly");
  if (draft.spec.rule == "schema") {
    // A table has the same columns whichever rows are looked at.
    given.pass_over("row_condition mostly");
  } else {
    if (condition != nullptr) draft.where(filter_of(*condition, parser, ledger));
    if (mostly != nullptr && mostly->as_text() != "1" && mostly->text != "1.0") draft.set("coverage", mostly->text);
  }
}

/// Applies what may stand beside the arguments or among them.
void apply_labels(Given& labels, Draft& draft) {
  const Node* severity = labels.find("severity");
  const bool only_warns = severity != nullptr && chosen(*severity, {"critical", "warning", "info"}) != "critical";
  if (only_warns) draft.set("on_fail", "warn");
  if (const std::string text = labels.text("description", ""); !text.empty()) draft.set("description", text);
}

/// Accounts for the switches that are off. One that is on stays unread, unless the expectation has used it.
void pass_over_switches_that_are_off(const Node& arguments, Ledger& ledger) {
  for (const std::string_view key : {"allow_cross_type_comparisons", "parse_strings_as_datetimes"}) {
    if (lower(label_at(arguments, key)) == "false") ledger.pass_over(arguments, key);
  }
}

Drafts translate(const Node& expectation, Ledger& ledger) {
  const std::string type = ledger.text(expectation, type_key(expectation));
  if (type.empty()) fail("it has neither `type` nor `expectation_type`");
  const Node* arguments = ledger.entry(expectation, "kwargs");
  Given given(Given::Tool::Gx, ledger);
  given.look_in(arguments);
  Given labels = given;
  labels.look_in(&expectation);
  Drafts drafts = translate_expectation(type, given);
  for (Draft& draft : drafts) {
    apply_common(given, ledger, draft);
    apply_labels(labels, draft);
  }
  ledger.pass_over(expectation, kHarmlessInExpectation);
  given.pass_over(kHarmlessArguments);
  if (arguments != nullptr) pass_over_switches_that_are_off(*arguments, ledger);
  return drafts;
}

std::string describe(const Node& expectation) {
  const std::string type = label_at(expectation, type_key(expectation));
  const Node* arguments = expectation.find("kwargs");
  const std::string column = arguments != nullptr ? label_at(*arguments, "column") : "";
  return (type.empty() ? "an expectation" : type) + (column.empty() ? "" : " on " + column);
}

}  // namespace

void import_gx(const Node& root, Ledger& ledger, Writer& writer) {
  ledger.pass_over(root, kHarmlessInSuite);
  for (const std::string_view line : kReadingOfPandas) writer.add_setting(std::string(line));
  for (const Node& expectation : ledger.items(root, "expectations"))
    writer.carry(expectation, describe(expectation), [&] { return translate(expectation, ledger); });
}

}  // namespace sluice::importing
