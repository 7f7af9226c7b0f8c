#include "value/spelling.h"

#include <algorithm>

#include "base/text.h"

namespace sluice {
namespace {

std::vector<Spelling> number_spellings() {
  std::vector<Spelling> all;
  for (const auto& [decimal, thousands] :
       {std::pair{",", ""}, {".", ","}, {",", "."}, {".", " "}, {",", " "}, {".", "'"}}) {
    Spelling& spelling = all.emplace_back(Locale{decimal, thousands});
    if (spelling.locale.decimal != ".") spelling.settings.push_back("decimal: " + quote(decimal));
    if (!spelling.locale.thousands.empty()) spelling.settings.push_back("thousands: " + quote(thousands));
  }
  return all;
}

std::vector<Spelling> time_spellings(bool short_years) {
  std::vector<Spelling> all;
  for (std::string date : {"%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y/%m/%d", "%Y.%m.%d",
                           "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %d %Y"}) {
    if (short_years) date.replace(date.find("%Y"), 2, "%y");
    for (const char* time : {"", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"}) {
      all.push_back({{.date_format = date + time}, {"date_format: " + quote(date + time)}});
    }
  }
  return all;
}

}  // namespace

std::vector<Spelling> spellings_of(const std::vector<std::string_view>& texts, Kind kind) {
  const auto has_full_year = [](std::string_view text) {
    const auto counts_as_digit = [](char c, char /*any*/) { return is_digit(c); };
    return !std::ranges::search_n(text, 4, '0', counts_as_digit).empty();
  };
  std::vector<Spelling> found =
      is_moment(kind) ? time_spellings(std::ranges::none_of(texts, has_full_year)) : number_spellings();
  Arena unused;
  std::erase_if(found, [&](const Spelling& spelling) {
    return !std::ranges::all_of(texts, [&](std::string_view text) {
      const Value value =
          read_as(Value::of(Kind::Cell, text), is_moment(kind) ? Kind::Timestamp : kAnyNumber, spelling.locale, unused);
      return value.present();
    });
  });
  // A mark between thousands is offered only if it is used.
  std::erase_if(found, [&](const Spelling& spelling) {
    const std::string& mark = spelling.locale.thousands;
    return !mark.empty() && std::ranges::none_of(texts, [&](std::string_view text) {
      return trim(text).find(mark) != std::string_view::npos || (mark == " " && count_code_points(text) < text.size());
    });
  });
  return found;
}

}  // namespace sluice
