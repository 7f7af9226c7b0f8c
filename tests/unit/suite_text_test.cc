#include "server/editor/suite_text.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "server/editor/patch.h"

namespace sluice::server {
namespace {

CheckSpec check_of(const std::string& entry) { return read_check(parse_yaml(entry, "")); }

std::string added(const std::string& suite, const std::string& table = "") {
  return with_check_added(suite, table, check_of("unique: id"));
}

std::string replaced(const std::string& suite, const std::string& entry, size_t position = 0) {
  return with_check_replaced(suite, "", position, check_of(entry));
}

TEST(SuiteText, AddsInTheLayoutThatItFinds) {
  EXPECT_EQ(added("checks:\n- not_null: a  # é\n# next\nsource: x\n"),
            "checks:\n- not_null: a  # é\n- unique: id\n# next\nsource: x\n");
  EXPECT_EQ(added("checks:\n    -   between:\n          min: 1\n          # max: 2\n"),
            "checks:\n    -   between:\n          min: 1\n          # max: 2\n    -   unique: id\n");
  EXPECT_EQ(added("\xEF\xBB\xBF"
                  "checks:\r\n  - not_null: a"),
            "\xEF\xBB\xBF"
            "checks:\r\n  - not_null: a\r\n  - unique: id");
  EXPECT_EQ(added("checks: [not_null: a]\n"), "checks: [not_null: a, {unique: id}]\n");
  EXPECT_EQ(added("checks: [\n  not_null: a  # why\n]\n"), "checks: [\n  not_null: a,  # why\n  {unique: id}\n]\n");
  EXPECT_EQ(added(R"({"source": "\ud83d\ude00", "checks": [{"not_null": "a"}]})"),
            R"({"source": "\ud83d\ude00", "checks": [{"not_null": "a"}, {"unique": "id"}]})");
}

TEST(SuiteText, AddsToATableWithNoChecks) {
  EXPECT_EQ(added("source: x\n"), "source: x\nchecks:\n  - unique: id\n");
  EXPECT_EQ(added("checks:  # none yet\nnull_values: [NA]\n"),
            "checks:  # none yet\n  - unique: id\nnull_values: [NA]\n");
  EXPECT_EQ(added("checks: null\n"), "checks:\n  - unique: id\n");
  EXPECT_EQ(added("checks: []\n"), "checks: [{unique: id}]\n");
  EXPECT_EQ(added("tables:\n    t:\n        source: x\n    u: {}\n", "t"),
            "tables:\n    t:\n        source: x\n        checks:\n            - unique: id\n    u: {}\n");
  EXPECT_EQ(added("tables:\n  t: {source: x}\n", "t"), "tables:\n  t: {source: x, checks: [{unique: id}]}\n");
  EXPECT_EQ(added("tables:\n  t:\n  u:\n", "t"), "tables:\n  t: {checks: [{unique: id}]}\n  u:\n");
  EXPECT_EQ(added("tables:\n  t: &t {source: x}\n  u:\n    <<: *t\n", "u"),
            "tables:\n  t: &t {source: x}\n  u:\n    <<: *t\n    checks:\n      - unique: id\n");
  EXPECT_THROW(added("tables:\n  t: &empty\n", "t"), Error);
  EXPECT_THROW(added("source: x\nchecks: &none\n"), Error);
}

TEST(SuiteText, ChangesOnlyWhatDiffers) {
  const std::string suite = R"(checks:
  - between:  # the range
      field: 'total'
      # agreed in May
      min: 1.10  # low
      max: 99  # high
    description: >
      Two
      lines
)";
  const auto with = [&](std::string_view part, std::string_view instead) {
    std::string text = suite;
    replace_all(text, part, instead);
    return text;
  };
  const auto edited = [&](const std::string& arguments) {
    return replaced(suite, format(R"(between: {{description: "Two lines\n", field: total, {}}})", arguments));
  };
  EXPECT_EQ(edited("max: '99', min: 1.10"), suite);
  EXPECT_EQ(edited("min: 1.1, max: 99"), with("1.10", "1.1"));
  EXPECT_EQ(edited("min: 1.10"), with("max: 99  #", "#"));
  EXPECT_EQ(edited("min: 1.10, max: 99, on_fail: warn"), with("# high\n", "# high\n      on_fail: warn\n"));
  EXPECT_EQ(replaced(suite, "not_null: total"),
            "checks:\n  # the range\n  # agreed in May\n  # low\n  # high\n  - not_null: total\n");
}

TEST(SuiteText, KeepsAnEntrysForm) {
  EXPECT_EQ(replaced("checks:\n  - not_null: a  # c\n", "not_null: {fields: a, on_fail: warn}"),
            "checks:\n  - not_null: a  # c\n    on_fail: warn\n");
  EXPECT_EQ(replaced("checks:\n  - name: x\n    not_null: {field: a}\n", "not_null: b"),
            "checks:\n  - not_null: {field: b}\n");
  EXPECT_EQ(replaced("checks: [not_null: a]", "not_null: {fields: a, name: n1}"), "checks: [{not_null: a, name: n1}]");
  EXPECT_EQ(replaced("checks: [well_formed]", "well_formed: {on_fail: warn}"),
            "checks: [{well_formed: {on_fail: warn}}]");
  EXPECT_EQ(replaced("checks:\n- schema:\n    a: text  # c\n    b:\n", "schema: {fields: {a: date, z: text, b: null}}"),
            "checks:\n- schema:\n    a: date  # c\n    z: text\n    b:\n");
  EXPECT_EQ(replaced("checks:\n- not_null:\n  - a  # 1\n  - b\n  - c  # 3\n", "not_null: [z, a, c, d]"),
            "checks:\n- not_null:\n  - z\n  - a  # 1\n  - c  # 3\n  - d\n");
}

TEST(SuiteText, RemovesACheckWithItsOwnComments) {
  EXPECT_EQ(with_check_removed("checks:\n  # keys\n  - unique:  # a\n      field: a\n  - not_null: b  # b\n", "", 0),
            "checks:\n  # keys\n  - not_null: b  # b\n");
  EXPECT_EQ(with_check_removed("checks:\r\n  - unique: a", "", 0), "checks:");
  EXPECT_EQ(with_check_removed("checks: [ unique: a, unique: b ]", "", 0), "checks: [ unique: b ]");
  EXPECT_EQ(with_check_removed("checks: [ unique: a, unique: b ]", "", 1), "checks: [ unique: a ]");
}

TEST(SuiteText, RefusesWhatWouldChangeAnotherCheck) {
  const std::string suite = R"(tables:
  a: &all
    checks: &list
      - &one {not_null: a}
      - accepted_values: {field: s, values: &values [x, y]}
  b: {checks: *list}
  c: *all
  d: {<<: *all}
  e: {checks: [*one, accepted_values: {field: s, values: *values}]}
)";
  const CheckSpec check = check_of("accepted_values: {field: s, values: [x]}");
  for (const char* table : {"a", "b", "c", "d"}) {
    EXPECT_THROW(with_check_added(suite, table, check), Error) << table;
    EXPECT_THROW(with_check_replaced(suite, table, 1, check), Error) << table;
    EXPECT_THROW(with_check_removed(suite, table, 0), Error) << table;
  }
  EXPECT_TRUE(
      with_check_replaced(suite, "e", 1, check).ends_with("[*one, accepted_values: {field: s, values: [x]}]}\n"));
  EXPECT_TRUE(with_check_removed(suite, "e", 0).ends_with("[accepted_values: {field: s, values: *values}]}\n"));
}

/// Writes random checks in random layouts, with numbered comments.
class Writer {
 public:
  explicit Writer(unsigned seed) : random_(seed), step_(1 + below(4)), is_json_(below(6) == 0) {}

  size_t below(size_t limit) { return random_() % limit; }
  [[nodiscard]] bool is_json() const { return is_json_; }

  Node text() {
    static const std::vector<std::string> texts = {"a",    "b",     "007",   "1.10", "né 😀",     "x # y",    "k: v",
                                                   "it's", "\"q\"", "a, b]", "null", "two words", "\n- x: y", "*z"};
    return text_node(texts[below(texts.size())]);
  }

  CheckSpec check() {
    CheckSpec spec(below(4) > 0 ? "accepted_values" : "not_empty");
    spec.add("field", text());
    Node values{.type = Node::Type::List};
    for (size_t i = below(5); i < 5; ++i) values.children.push_back(text());
    if (spec.rule == "accepted_values") spec.add("values", values);
    for (const char* key : {"name", "description", "filter"}) {
      if (below(3) == 0) spec.add(key, text());
    }
    return spec;
  }

  std::string suite(const Node& root) {
    std::string text = is_json_ ? flow(root, 1) : block(root, 0).substr(1);
    if (below(4) > 0) text += "\n";
    if (below(4) == 0) replace_all(text, "\n", "\r\n");
    return (below(8) == 0 ? "\xEF\xBB\xBF" : "") + text;
  }

  /// With some arguments beside the rule.
  Node entry(const CheckSpec& spec) {
    Node entry{.type = Node::Type::Map, .children = {{.type = Node::Type::Map, .key = spec.rule}}};
    for (const Node& argument : spec.arguments.children)
      (below(4) == 0 ? entry : entry.children[0]).children.push_back(argument);
    return entry;
  }

 private:
  std::string comment() { return is_json_ || below(3) > 0 ? "" : format("  # [note {}]: é,", ++comments_); }
  std::string line(size_t indent) { return comment() + "\n" + std::string(indent, ' '); }
  std::string scalar(const Node& node) { return is_json_ || below(4) == 0 ? quote(node.text) : flow_yaml(node); }

  std::string flow(const Node& node, size_t indent) {
    if (node.is_scalar()) return scalar(node);
    const bool has_lines = below(3) == 0;
    std::string text = node.is_map() ? "{" : "[";
    for (const Node& child : node.children) {
      text += has_lines ? line(indent + step_) : std::string(below(2), ' ');
      if (node.is_map()) text += (is_json_ ? quote(child.key) : child.key) + ": ";
      text += flow(child, indent + step_);
      if (&child != &node.children.back() || (!is_json_ && below(5) == 0)) text += ",";
    }
    return text + (has_lines && below(4) > 0 ? line(indent) : "") + (node.is_map() ? "}" : "]");
  }

  std::string value(const Node& node, size_t indent, bool follows_dash) {
    if (node.is_scalar() && !follows_dash && node.text == "two words" && below(2) == 0)
      return format(" >-{}two\n{}words\n", line(indent + step_), std::string(indent + step_, ' '));
    if (node.children.empty() || below(3) == 0) return " " + flow(node, indent + 1);
    if (follows_dash) return " " + std::string(trim_unicode(block(node, indent + 2, true)));
    return block(node, indent + (node.is_list() && below(2) == 0 ? 0 : step_));
  }

  std::string block(const Node& node, size_t indent, bool starts_at_once = false) {
    std::string text;
    for (const Node& child : node.children) {
      const bool takes_no_comment = text.ends_with("words\n") || (text.empty() && (starts_at_once || indent == 0));
      text += takes_no_comment ? "\n" + std::string(indent, ' ') : line(indent);
      text += (node.is_map() ? child.key + ":" : "-") + value(child, indent, node.is_list());
    }
    return starts_at_once && text.ends_with('\n') ? text + "#" : text;
  }

  std::mt19937 random_;
  size_t step_;
  bool is_json_;
  int comments_ = 0;
};

std::multiset<std::string> comments_in(const std::string& text) {
  std::multiset<std::string> comments;
  for (size_t at = text.find("# [note"); at != std::string::npos; at = text.find("# [note", at + 1))
    comments.insert(text.substr(at, text.find(',', at) - at));
  return comments;
}

bool has_in_order(const std::string& text, const std::string& bytes) {
  size_t found = 0;
  for (const char c : text) found += found < bytes.size() && c == bytes[found] ? 1 : 0;
  return found == bytes.size();
}

void expect_checks(const std::string& text, const std::vector<CheckSpec>& wanted) {
  const Node root = parse_yaml(text, "");
  const std::vector<Node>& entries = checks_in(root, "t")->children;
  ASSERT_EQ(entries.size(), wanted.size()) << text;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const CheckSpec read = read_check(entries[i]);
    EXPECT_EQ(read.arguments.children.size(), wanted[i].arguments.children.size()) << text;
    for (const Node& argument : wanted[i].arguments.children) {
      const Node* found = read.arguments.find(argument.key);
      EXPECT_TRUE(found != nullptr && same_value(*found, argument)) << text;
    }
  }
}

void expect_same_kind_of_text(const std::string& before, const std::string& after, bool is_json) {
  EXPECT_EQ(before.ends_with('\n'), after.ends_with('\n')) << after;
  if (before.find('\r') != std::string::npos) {
    EXPECT_EQ(std::ranges::count(after, '\r'), std::ranges::count(after, '\n')) << after;
  }
  EXPECT_TRUE(!is_json || nlohmann::json::accept(after)) << after;
}

void edit_at_random(unsigned seed) {
  Writer writer(seed);
  Node root = parse_yaml("tables: {s: {checks: [unique: é]}, t: {source: x, checks: []}, u: {source: y}}", "");
  std::vector<Node>& tables = root.children[0].children;
  if (writer.below(2) == 0) tables.pop_back();
  std::vector<CheckSpec> checks;
  for (size_t i = writer.below(3); i < 3; ++i) {
    checks.push_back(writer.check());
    tables[1].children[1].children.push_back(writer.entry(checks.back()));
  }
  const std::string suite = writer.suite(root);
  SCOPED_TRACE(format("seed {}:\n{}", seed, suite));
  const size_t position = writer.below(checks.size());
  const CheckSpec other = writer.check();
  EXPECT_EQ(with_check_replaced(suite, "t", position, checks[position]), suite);

  const std::string longer = with_check_added(suite, "t", other);
  EXPECT_TRUE(has_in_order(longer, suite)) << longer;
  EXPECT_EQ(with_check_removed(longer, "t", checks.size()), suite) << longer;

  const std::string changed = with_check_replaced(suite, "t", position, other);
  checks[position] = other;
  expect_checks(changed, checks);
  EXPECT_EQ(comments_in(changed), comments_in(suite)) << changed;

  const std::string shorter = with_check_removed(suite, "t", position);
  checks.erase(checks.begin() + static_cast<ptrdiff_t>(position));
  expect_checks(shorter, checks);
  for (const std::string& text : {longer, changed, shorter}) expect_same_kind_of_text(suite, text, writer.is_json());
}

TEST(SuiteText, AnyEditOfAnyLayoutKeepsTheRest) {
  for (unsigned seed = 0; seed < 200 && !HasFailure(); ++seed) {
    try {
      edit_at_random(seed);
    } catch (const Error& error) {
      FAIL() << "seed " << seed << ": " << error.what();
    }
  }
}

}  // namespace
}  // namespace sluice::server
