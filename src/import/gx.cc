// Reads a Great Expectations suite, of 0.18 or 1.x.
#include "base/fail.h"
#include "import/expectations.h"
#include "import/row_condition.h"
#include "import/tools.h"

namespace sluice::importing {
namespace {

std::string type_of(const Node& expectation) {
  const std::string old = text_at(expectation, "expectation_type");
  return old.empty() ? text_at(expectation, "type") : old;
}

/// Applies the arguments that any expectation takes.
void apply_common(Given& given, Draft& draft) {
  const std::string parser = given.text("condition_parser", "");
  const Node* condition = given.find("row_condition");
  const Node* mostly = given.find("mostly");
  if (draft.rule != "schema") {
    if (condition != nullptr) draft.where(filter_of(*condition, parser));
    if (mostly != nullptr && mostly->as_text() != "1" && mostly->text != "1.0") draft.set("coverage", mostly->text);
  }
  const Node* severity = given.find("severity");
  if (severity != nullptr && severity->as_choice({"critical", "warning", "info"}) > 0) draft.set("on_fail", "warn");
  if (const std::string text = given.text("description", ""); !text.empty()) draft.set("description", text);
}

Drafts translate(const Node& expectation) {
  const std::string type = type_of(expectation);
  if (type.empty()) fail("it has neither `type` nor `expectation_type`");
  Given given(Given::Tool::Gx);
  for (const std::string_view key : {"severity", "description"}) {
    if (const Node* node = entry(expectation, key)) given.add(*node);
  }
  given.add_all(expectation.find("kwargs"));
  Drafts drafts = translate_expectation(type, given);
  for (Draft& draft : drafts) apply_common(given, draft);
  if (given.flag("allow_cross_type_comparisons", false)) fail("`allow_cross_type_comparisons` has no counterpart");
  given.ignore({"result_format", "catch_exceptions", "include_config", "batch_id", "id", "meta", "notes",
                "rendered_content", "output_strftime_format", "parse_strings_as_datetimes"});
  given.refuse_unread();
  return drafts;
}

}  // namespace

void import_gx(const Node& root, Writer& writer) {
  for (const Node& expectation : items_at(root, "expectations")) {
    std::string what = type_of(expectation).empty() ? "an expectation" : type_of(expectation);
    const Node* arguments = entry(expectation, "kwargs");
    if (arguments != nullptr && entry(*arguments, "column") != nullptr) what += " on " + text_at(*arguments, "column");
    writer.carry(expectation, what, [&] { return translate(expectation); });
  }
}

}  // namespace sluice::importing
