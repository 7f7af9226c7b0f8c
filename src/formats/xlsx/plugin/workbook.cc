#include "formats/xlsx/plugin/workbook.h"

#include <re2/re2.h>

#include <charconv>
#include <cmath>
#include <map>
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
  package.read(folder + "_rels/" + part.substr(folder.size()) + ".rels", {[&](const XmlTag& tag) {
                 const std::string target(tag.attribute("Target"));
                 const std::string_view type = tag.attribute("Type");
                 found[std::string(tag.attribute("Id"))] = {
                     std::string(type.substr(type.rfind('/') + 1)),
                     target.starts_with('/') ? target.substr(1) : folder + target};
               }});
  return found;
}

std::string part_of_type(const std::map<std::string, Relationship>& relationships, std::string_view type) {
  for (const auto& [id, relationship] : relationships) {
    if (relationship.type == type) return relationship.part;
  }
  return "";
}

}  // namespace

std::optional<bool> xml_boolean(std::string_view text) {
  const std::string word = fold(text);
  if (word == "1" || word == "true") return true;
  if (word == "0" || word == "false") return false;
  return std::nullopt;
}

size_t xml_number(std::string_view text, size_t otherwise) {
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

void RichText::close(std::string_view name, std::string_view text) {
  if (name == "t" && !in_reading_aid_) text_ += text;
  if (name == "rPh") in_reading_aid_ = false;
}

std::string RichText::take() {
  // Characters that XML cannot hold are written as _x000D_.
  for (size_t at = 0; (at = text_.find("_x", at)) != std::string::npos; ++at) {
    uint16_t code = 0;
    const char* digits = text_.data() + at + 2;
    if (at + 7 > text_.size() || digits[4] != '_' || std::from_chars(digits, digits + 4, code, 16).ptr != digits + 4 ||
        code >= 0x80)
      continue;
    text_.replace(at, 7, 1, static_cast<char>(code));
  }
  return std::exchange(text_, {});
}

Workbook::Workbook(Package& package) {
  const std::string main_part = part_of_type(relationships_of(package, ""), "officeDocument");
  auto relationships = relationships_of(package, main_part);
  package.read(
      main_part, {[&](const XmlTag& tag) {
        if (tag.name == "workbookPr") from_1904_ = xml_boolean(tag.attribute("date1904")).value_or(from_1904_);
        if (tag.name == "calcPr") awaits_calculation = xml_boolean(tag.attribute("fullCalcOnLoad")).value_or(false);
        if (tag.name != "sheet") return;
        const Relationship& link = relationships[std::string(tag.attribute("id"))];
        if (link.type == "worksheet")
          sheets.push_back({std::string(tag.attribute("name")), link.part, tag.attribute("state").ends_with("idden")});
      }});
  if (sheets.empty()) package.fail_damaged("it has no sheet");
  RichText rich;
  package.read(part_of_type(relationships, "sharedStrings"), {[&](const XmlTag& tag) { rich.open(tag); },
                                                              [&](std::string_view name, std::string_view text) {
                                                                rich.close(name, text);
                                                                if (name == "si") strings.push_back(rich.take());
                                                              }});
  read_styles(package, part_of_type(relationships, "styles"));
}

void Workbook::read_styles(Package& package, const std::string& part) {
  std::map<size_t, Shown> formats;
  for (const auto& [first, last] : {std::pair{14, 17}, {22, 22}, {27, 31}, {34, 36}, {50, 58}}) {
    for (int id = first; id <= last; ++id) formats[id] = Shown::Moment;
  }
  for (const int id : {18, 19, 20, 21, 32, 33, 45, 47}) formats[id] = Shown::TimeOfDay;
  bool in_cell_styles = false;
  const auto open = [&](const XmlTag& tag) {
    const size_t id = xml_number(tag.attribute("numFmtId"), 0);
    if (tag.name == "numFmt") {
      static const RE2 literal_text(R"("[^"]*"|[\\_*].|\[[^\]]*\]|general)");
      std::string code = lower(tag.attribute("formatCode"));
      const bool elapsed = code.find("[h") != std::string::npos || code.find("[m]") != std::string::npos;
      RE2::GlobalReplace(&code, literal_text, "");
      const auto has = [&](const char* letters) {
        return !elapsed && code.find_first_of(letters) != std::string::npos;
      };
      formats[id] = has("yd") ? Shown::Moment : has("hs") ? Shown::TimeOfDay : has("m") ? Shown::Moment : Shown::Number;
    }
    if (tag.name == "xf" && in_cell_styles) styles_.push_back(formats[id]);
    in_cell_styles |= tag.name == "cellXfs";
  };
  package.read(part, {open, [&](std::string_view name, std::string_view) { in_cell_styles &= name != "cellXfs"; }});
}

std::string Workbook::spell_number(std::string_view stored, size_t style, const std::string& decimal_mark) const {
  const Value exact = parse_number(stored);
  if (!exact.present()) return std::string(stored);
  const double serial = to_double(exact);
  const Shown shown = style < styles_.size() ? styles_[style] : Shown::Number;
  if (shown != Shown::Number && serial >= 0 && serial < 3e6) {
    const Int128 nanos = Int128{std::llround(serial * 86'400'000)} * 1'000'000;
    if (shown == Shown::TimeOfDay && nanos < kNanosPerDay) return time_to_text(Value::of(Kind::Time, nanos));
    // Excel counts a 29 February 1900, which never was.
    const int days_to_1970 = from_1904_ ? 24107 : serial < 60 ? 25568 : 25569;
    std::string text = time_to_text(Value::of(nanos % kNanosPerDay == 0 ? Kind::Date : Kind::Timestamp,
                                              nanos - Int128{days_to_1970} * kNanosPerDay));
    if (text.ends_with('Z')) text.pop_back();
    return text;
  }
  // Excel stores 1.1 as 1.1000000000000001.
  std::string text = number_to_text(exact.kind == Kind::Integer ? exact : Value::floating(serial));
  if (const size_t point = text.find('.'); point != std::string::npos) text.replace(point, 1, decimal_mark);
  return text;
}

}  // namespace sluice
