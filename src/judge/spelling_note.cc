#include "judge/spelling_note.h"

#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "value/convert.h"
#include "value/spelling.h"
#include "yaml/node.h"

namespace sluice {
namespace {

constexpr size_t kMostCodePointsQuoted = 40;

std::string subject_of(const std::string& column, const Value& cell, const Masks& masks) {
  if (masks.touches(column)) return "a value of " + column;
  return format("{} in {}", quote(first_code_points(to_cell(cell).text, kMostCodePointsQuoted)), column);
}

std::vector<std::string> settings_that_read(const Value& cell, Kind wanted) {
  std::vector<std::string> choices;
  for (const Spelling& spelling : spellings_of({cell.text()}, wanted))
    choices.push_back("`" + join(spelling.settings, "` with `") + "`");
  return choices;
}

}  // namespace

std::string note_other_spellings(const Expr& part, Fault fault, const std::string& column, const Value& cell,
                                 const Masks& masks) {
  const bool wants_time = fault == Fault::NotADate || fault == Fault::NotATime;
  const bool wants_number = fault == Fault::NotANumber || fault == Fault::NotAnInteger;
  if (!is_text(cell.kind) || !(wants_time || wants_number)) return "";
  const Kind read_as = infer_kind(cell, *part.locale).kind;
  const bool is_already_read = wants_time ? is_moment(read_as) : is_number(read_as);
  if (is_already_read) return "";

  const std::string subject = subject_of(column, cell, masks);
  const std::string or_as_text =
      is_comparison(part.op) ? format("; if it is only text, write `types: {{{}: text}}`", yaml_scalar(column)) : "";
  const std::vector<std::string> choices = settings_that_read(cell, wants_time ? Kind::Timestamp : kAnyNumber);
  if (!choices.empty()) return format("{} can be read with {}{}", subject, join_words(choices, "or"), or_as_text);
  if (!wants_time) return "";
  const std::string_view other_spellings =
      part.locale->date_format.empty() ? "; `date_format` reads other spellings" : " or in this `date_format`";
  return format("{} is not a real date or time in ISO 8601{}{}", subject, other_spellings, or_as_text);
}

}  // namespace sluice
