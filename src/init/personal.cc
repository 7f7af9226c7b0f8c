#include "init/personal.h"

#include <re2/re2.h>

#include "base/text.h"
#include "init/words.h"
#include "value/time.h"

namespace sluice {
namespace {

bool is_name_of_person(const std::string& table, const std::string& column) {
  constexpr std::string_view kPeople =
      "user users customer customers client clients person people employee employees patient patients contact contacts "
      "member members";
  if (!has_word(column, "name")) return false;
  if (has_word(column, "first last full middle given family maiden") || has_word(column, kPeople)) return true;
  return words_of(column).size() == 1 && has_word(table, kPeople);
}

}  // namespace

bool holds_email(std::string_view text) {
  static const RE2 email(kEmailPattern);
  return text.find('@') != std::string_view::npos && RE2::PartialMatch(text, email);
}

bool is_personal_value(std::string_view text) {
  static const RE2 numbered(R"(\+?(?:[ ()-]*\d){9,}|\d{1,3}(?:\.\d{1,3}){3}|[A-Z]{2}\d\d(?: ?[A-Z\d]){4}(?: ?\d){7,})");
  return holds_email(text) || (RE2::FullMatch(trim(text), numbered) && !parse_moment(text, Zone()).present());
}

bool is_personal_name(const std::string& table, const std::string& column) {
  const bool is_only_about_it = has_word(column, "id count verified type status");
  if (is_only_about_it) return false;
  const bool is_secret = has_word(column, "token secret apikey credential password") ||
                         (has_word(column, "api") && has_word(column, "key"));
  const bool is_contact = has_word(column, "email mail phone mobile telephone telefon tel fax address street ip");
  const bool is_identity =
      has_word(column, "ssn iban passport birth birthday birthdate dob surname firstname lastname fullname username");
  const bool is_card = has_word(column, "card") && has_word(column, "number no credit");
  return is_secret || is_contact || is_identity || is_card || is_name_of_person(table, column);
}

}  // namespace sluice
