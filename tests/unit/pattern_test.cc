// The table of states against RE2, which defines what a pattern matches.
#include <gtest/gtest.h>
#include <re2/re2.h>

#include <random>

#include "expr/ascii_dfa.h"
#include "suite/rules/text_forms.h"

namespace sluice {
namespace {

std::string random_pattern(std::mt19937& random, int depth) {
  const std::vector<std::string> atoms = {
      "a", "B",     ".", "\\d", "\\W", "\\.", "[a-c]", "[^a]", "[]a]", "[[:upper:]\\]]",
      "é", "\\x41", "^", "$",   "\\b", "{",   "\\z",   "[a[]", "}"};
  const std::vector<std::string> repeats = {"", "", "", "*", "+", "?", "{2}", "{1,}", "{0,2}", "+?", "{,2}", "{02}"};
  std::string pattern;
  for (size_t count = random() % 4; count > 0; --count) {
    pattern += depth > 0 && random() % 4 == 0
                   ? "(" + random_pattern(random, depth - 1) + "|" + random_pattern(random, depth - 1) + ")"
                   : atoms[random() % atoms.size()];
    pattern += repeats[random() % repeats.size()];
  }
  return pattern;
}

TEST(AsciiDfa, DecidesAsRe2Does) {
  std::mt19937 random(3);
  const std::vector<std::string> letters = {"a", "a", "b", "A", "B", "1", ".", "\n", "]", "[", "é"};
  std::vector<std::string> texts(203);
  for (std::string& text : texts) {
    for (size_t count = random() % 5; count > 0; --count) text += letters[random() % letters.size()];
  }
  const std::vector<std::string_view> views(texts.begin(), texts.end());
  std::vector<uint8_t> answers(texts.size());
  int tables = 0;
  for (int round = 0; round < 1500; ++round) {
    const std::string pattern = (round % 5 == 0 ? "(?is)" : "") + random_pattern(random, 2);
    const RE2 regex(pattern, RE2::Quiet);
    const bool whole = round % 2 == 0;
    const auto table = regex.ok() ? AsciiDfa::build(pattern, whole) : nullptr;
    if (!table) continue;
    ++tables;
    table->run(views.data(), views.size(), answers.data());
    for (size_t i = 0; i < texts.size(); ++i) {
      if (answers[i] == AsciiDfa::kNotAscii && texts[i].find("é") != std::string::npos) continue;
      ASSERT_EQ(answers[i], whole ? RE2::FullMatch(texts[i], regex) : RE2::PartialMatch(texts[i], regex))
          << pattern << " on " << texts[i];
    }
  }
  EXPECT_GT(tables, 600);
}

TEST(AsciiDfa, ServesEveryTextForm) {
  for (const TextForm& form : kTextForms) EXPECT_NE(AsciiDfa::build(form.pattern, true), nullptr) << form.name;
}

}  // namespace
}  // namespace sluice
