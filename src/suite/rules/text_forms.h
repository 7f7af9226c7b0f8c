#pragma once

#include <string_view>

namespace sluice {

struct TextForm {
  std::string_view name;
  std::string_view noun;
  std::string_view pattern;
};

// Each class lists what is ruled out, so that letters of any script pass.
#define SLUICE_ATOM R"([^\x00-\x20\x7f-\x{a0}"(),.:;<>@\[\\\]]+)"
#define SLUICE_LETTER R"([^\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\x{a0}])"
#define SLUICE_LABEL SLUICE_LETTER "+(?:-+" SLUICE_LETTER "+)*"

inline constexpr TextForm kTextForms[] = {
    {"email", "an email address", SLUICE_ATOM R"((?:\.)" SLUICE_ATOM ")*@" SLUICE_LABEL R"((?:\.)" SLUICE_LABEL ")+"},
    {"url", "a URL",
     R"([A-Za-z][A-Za-z0-9+.-]*://(?:[^\x00-\x20/?#@]+@)?(?:[^\x00-\x20"#%/:<>?@\[\\\]^|]+|\[[0-9A-Fa-f:.]+\])(?::[0-9]+)?(?:[/?#][^\x00-\x20]*)?)"},
    {"uuid", "a UUID", "[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}"}};

#undef SLUICE_ATOM
#undef SLUICE_LETTER
#undef SLUICE_LABEL

}  // namespace sluice
