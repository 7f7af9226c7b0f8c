#include "suite/check_spec.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "suite/check.h"
#include "suite/rules/rule.h"

namespace sluice {
namespace {

/// Spells out all that a node holds but its place, by other means than the writer's.
std::string dump(const Node& node) {
  std::string text =
      format("({} type {} quoted {} {}", quote(node.key), static_cast<int>(node.type), node.quoted, quote(node.text));
  for (const Node& child : node.children) text += dump(child);
  return text + ")";
}

std::string dump(const CheckSpec& spec) { return spec.rule + dump(spec.arguments); }

CheckSpec read(const std::string& entry) { return read_check(parse_yaml(entry, "")); }

class RandomSpecs {
 public:
  CheckSpec of(const Rule& rule) {
    std::vector<Parameter> parameters = rule.all_parameters();
    std::ranges::shuffle(parameters, random_);
    // The short form needs a check with nothing optional.
    const bool is_bare = below(3) == 0;
    CheckSpec spec{std::string(rule.name)};
    for (const Parameter& parameter : parameters) {
      if (parameter.need == Parameter::Required || (!is_bare && below(2) == 0)) spec.add(parameter.name, value());
    }
    return spec;
  }

  std::string text() {
    static const std::vector<std::string> pieces = {
        "a",      "id",         "fields", "null",   "NULL",   "~",
        "true",   "1_000",      "-1",     "1e3",    "98%",    "10:30",
        " ",      "-",          "- ",     ":",      ": ",     "#",
        " #",     ",",          "[",      "]",      "{",      "}",
        "'",      "\"",         "\\",     "\\n",    "\n",     "\r",
        "\t",     "?",          "? ",     "!",      "&a",     "*a",
        "|",      ">",          "%",      "@",      "`",      "<<",
        "---",    "...",        "+",      "${A}",   "$${",    "\\ud83d\\ude00",
        "é",      "\U0001F600", "\u0085", "\u00A0", "\u2028", "\u202E",
        "\uFEFF", "\uFFFF",     "\x1B",   "\x7F",   "\x04",   std::string(1, '\0')};
    std::string joined;
    for (size_t count = below(4); count > 0; --count) joined += pieces[below(pieces.size())];
    return joined;
  }

 private:
  size_t below(size_t end) { return random_() % end; }

  Node value() {
    const size_t shape = below(4);
    if (shape == 0) return list_node(texts());
    if (shape == 1) return map();
    return text_node(text());
  }

  std::vector<std::string> texts() {
    std::vector<std::string> all(below(4));
    std::ranges::generate(all, [this] { return text(); });
    return all;
  }

  Node map() {
    Node entries{.type = Node::Type::Map};
    for (const std::string& key : texts()) {
      if (entries.find(key) != nullptr) continue;
      entries.children.push_back(text_node(text()));
      entries.children.back().key = key;
    }
    return entries;
  }

  std::mt19937 random_{12};
};

TEST(CheckSpec, IsReadAsItWasWritten) {
  RandomSpecs random;
  for (const Rule& rule : all_rules()) {
    for (int i = 0; i < 100; ++i) {
      const CheckSpec spec = random.of(rule);
      const std::string line = write_check(spec);
      ASSERT_EQ(line.find('\n'), std::string::npos) << line;
      const Node suite = parse_yaml("checks:\n  - " + line + "  # a remark\n", "");
      ASSERT_EQ(dump(read_check(suite.children.at(0).children.at(0))), dump(spec)) << line;
    }
  }
}

TEST(CheckSpec, KeepsTheTextOfAScalarThatHadNoQuotes) {
  RandomSpecs random;
  for (int i = 0; i < 2000; ++i) {
    const std::string text = random.text();
    const std::string line = write_check(CheckSpec("not_null").add("fields", "a").add("name", Node::scalar(text)));
    const CheckSpec spec = read(line);
    ASSERT_TRUE(spec.arguments.find("name")->is_scalar()) << line;
    ASSERT_EQ(spec.arguments.find("name")->text, text) << line;
  }
}

TEST(CheckSpec, WritesTheExampleOfEveryRuleSoThatItStillBuilds) {
  for (const Rule& rule : all_rules()) {
    const std::string line = write_check(read(std::string(rule.example.check)));
    const Check check = build_check(read(line), {});
    EXPECT_EQ(check.rule, &rule) << line;
    EXPECT_EQ(write_check(check.spec), line);
  }
}

TEST(CheckSpec, IsWrittenOneWayHoweverItWasTyped) {
  const std::pair<std::string, std::string> cases[] = {
      {"not_null: {field: a}", "not_null: a"},
      {"not_null: {fields: [a, b]}", "not_null: [a, b]"},
      {"on_fail: warn\nunique: a", "unique: {fields: a, on_fail: warn}"},
      {"well_formed", "well_formed: {}"},
      {"between: {fields: [a], min: +1_000, max: '2000', coverage: 98%}",
       "between: {field: a, min: +1_000, max: \"2000\", coverage: 98%}"},
      {"schema: {a: integer}", "schema: {fields: {a: integer}}"},
      {"satisfies: a IN (1, 2)", "satisfies: \"a IN (1, 2)\""},
      {"accepted_values: {field: a, values: [NULL, 'NULL']}", "accepted_values: {field: a, values: [NULL, \"NULL\"]}"}};
  for (const auto& [typed, written] : cases) EXPECT_EQ(write_check(read(typed)), written);
}

TEST(CheckSpec, IsNotWrittenWithAValueThatItNeverHad) {
  EXPECT_THROW(write_check(read("accepted_values:\n  field: a\n  values:\n    -\n    - b")), Error);
}

}  // namespace
}  // namespace sluice
