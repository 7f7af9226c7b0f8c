#include "formats/xlsx/plugin/workbook.h"

#include <re2/re2.h>

#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "base/text.h"
#include "value/number.h"
#include "value/time.h"

namespace sluice {
namespace {

struct Relationship {
  std::string type;
  std::string part;
};

/// By id, for the part whose relationships these are.
std::map<std::string, Relationship> relationships_of(Package& package, const std::string& part) {
  const std::string folder = part.substr(0, part.rfind('/') + 1);
  std::map<std::string, Relationship> found;
  const auto open = [&](const XmlTag& tag) {
    const std::string target(tag.attribute("Target"));
    const std::string_view type_url = tag.attribute("Type");
    found[std::string(tag.attribute("Id"))] = {.type = std::string(type_url.substr(type_url.rfind('/') + 1)),
                                               .part = target.starts_with('/') ? target.substr(1) : folder + target};
  };
  package.read(folder + "_rels/" + part.substr(folder.size()) + ".rels", {open});
  return found;
}

std::string part_of_type(const std::map<std::string, Relationship>& relationships, std::string_view type) {
  for (const auto& [id, relationship] : relationships) {
    if (relationship.type == type) return relationship.part;
  }
  return "";
}

/// Characters that XML cannot hold are written as _x000D_.
constexpr size_t kEscapeSize = 7;

/// The ASCII character of an escape, given text that starts with `_x`.
std::optional<char> escaped_character(std::string_view text) {
  if (text.size() < kEscapeSize || text[kEscapeSize - 1] != '_') return std::nullopt;
  const char* const digits_end = &text[kEscapeSize - 1];
  uint16_t code = 0;
  const bool is_hexadecimal = std::from_chars(&text[2], digits_end, code, 16).ptr == digits_end;
  if (!is_hexadecimal || code >= 0x80) return std::nullopt;
  return static_cast<char>(code);
}

}  // namespace

void RichText::close(std::string_view name, std::string_view text) {
  if (name == "t" && !in_reading_aid_) text_ += text;
  if (name == "rPh") in_reading_aid_ = false;
}

std::string RichText::take() {
  for (size_t at = text_.find("_x"); at != std::string::npos; at = text_.find("_x", at + 1)) {
    const std::optional<char> character = escaped_character(std::string_view(text_).substr(at));
    if (character) text_.replace(at, kEscapeSize, 1, *character);
  }
  return std::exchange(text_, {});
}

Workbook::Workbook(Package& package) {
  const std::string main_part = part_of_type(relationships_of(package, ""), "officeDocument");
  auto relationships = relationships_of(package, main_part);
  const auto open = [&](const XmlTag& tag) {
    if (tag.name == "workbookPr") from_1904_ = xml_boolean(tag.attribute("date1904")).value_or(from_1904_);
    if (tag.name == "calcPr") awaits_calculation = xml_boolean(tag.attribute("fullCalcOnLoad")).value_or(false);
    if (tag.name != "sheet") return;
    const Relationship& link = relationships[std::string(tag.attribute("id"))];
    // `hidden` or `veryHidden`.
    const bool hidden = tag.attribute("state").ends_with("idden");
    if (link.type == "worksheet") sheets.push_back({std::string(tag.attribute("name")), link.part, hidden});
  };
  package.read(main_part, {open});
  if (sheets.empty()) package.fail_damaged("it has no sheet");
  read_strings(package, part_of_type(relationships, "sharedStrings"));
  read_styles(package, part_of_type(relationships, "styles"));
}

void Workbook::read_strings(Package& package, const std::string& part) {
  RichText rich;
  const auto open = [&](const XmlTag& tag) { rich.open(tag); };
  const auto close = [&](std::string_view name, std::string_view text) {
    rich.close(name, text);
    if (name == "si") strings.push_back(rich.take());
  };
  package.read(part, {open, close});
}

Workbook::Shown Workbook::shown_by(std::string_view format_code) {
  static const RE2 literal_text(R"("[^"]*"|[\\_*].|\[[^\]]*\]|general)");
  std::string code = lower(format_code);
  const bool is_elapsed_time = code.find("[h") != std::string::npos || code.find("[m]") != std::string::npos;
  if (is_elapsed_time) return Shown::Number;
  RE2::GlobalReplace(&code, literal_text, "");
  const auto has_any = [&](const char* letters) { return code.find_first_of(letters) != std::string::npos; };
  if (has_any("yd")) return Shown::Moment;
  if (has_any("hs")) return Shown::TimeOfDay;
  // With no hours or seconds, it is a month and not minutes.
  if (has_any("m")) return Shown::Moment;
  return Shown::Number;
}

void Workbook::read_styles(Package& package, const std::string& part) {
  // By numFmtId. These are built in.
  std::map<size_t, Shown> formats;
  for (const auto& [first, last] : {std::pair{14, 17}, {22, 22}, {27, 31}, {34, 36}, {50, 58}}) {
    for (int id = first; id <= last; ++id) formats[id] = Shown::Moment;
  }
  for (const int id : {18, 19, 20, 21, 32, 33, 45, 47}) formats[id] = Shown::TimeOfDay;
  bool in_cell_styles = false;
  const auto open = [&](const XmlTag& tag) {
    const size_t id = xml_number(tag.attribute("numFmtId"), 0);
    if (tag.name == "numFmt") formats[id] = shown_by(tag.attribute("formatCode"));
    if (tag.name == "xf" && in_cell_styles) styles_.push_back(formats[id]);
    if (tag.name == "cellXfs") in_cell_styles = true;
  };
  const auto close = [&](std::string_view name, std::string_view /*text*/) {
    if (name == "cellXfs") in_cell_styles = false;
  };
  package.read(part, {open, close});
}

std::string Workbook::spell_time(double days, Shown shown) const {
  constexpr int kDaysFrom1900 = 25'569;
  constexpr int kDaysFrom1904 = 24'107;
  // Excel counts a 29 February 1900, which never was.
  constexpr int kFalseLeapDay = 60;
  const Int128 nanos = Int128{std::llround(days * 86'400'000)} * 1'000'000;
  if (shown == Shown::TimeOfDay && nanos < kNanosPerDay) return time_to_text(Value::of(Kind::Time, nanos));
  int days_to_1970 = from_1904_ ? kDaysFrom1904 : kDaysFrom1900;
  if (!from_1904_ && days < kFalseLeapDay) --days_to_1970;
  const Kind kind = nanos % kNanosPerDay == 0 ? Kind::Date : Kind::Timestamp;
  std::string text = time_to_text(Value::of(kind, nanos - Int128{days_to_1970} * kNanosPerDay));
  if (text.ends_with('Z')) text.pop_back();
  return text;
}

std::string Workbook::spell_number(std::string_view stored, size_t style, const std::string& decimal_mark) const {
  // Excel's dates end with the year 9999.
  constexpr double kMostDays = 3e6;
  const Value exact = parse_number(stored);
  if (!exact.present()) return std::string(stored);
  const double serial = to_double(exact);
  const Shown shown = style < styles_.size() ? styles_[style] : Shown::Number;
  if (shown != Shown::Number && serial >= 0 && serial < kMostDays) return spell_time(serial, shown);
  // Excel stores 1.1 as 1.1000000000000001.
  std::string text = number_to_text(exact.kind == Kind::Integer ? exact : Value::floating(serial));
  if (const size_t point = text.find('.'); point != std::string::npos) text.replace(point, 1, decimal_mark);
  return text;
}

}  // namespace sluice
