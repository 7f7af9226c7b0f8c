#include "report/manual.h"

#include <algorithm>

#include "report/page.h"
#include "suite/rules/rule.h"

namespace sluice {
namespace {

constexpr size_t kRuleNameWidth = 17;
constexpr size_t kKeyWidth = 23;
/// Prose is hard to read in longer lines.
constexpr size_t kMostLineWidth = 110;

std::string choices_of(const Parameter& parameter) {
  std::vector<std::string> choices;
  for (const std::string& choice : parameter.choices) choices.push_back(format("`{}`", choice));
  if (parameter.need == Parameter::Optional) choices[0] += " (the default)";
  return join_words(choices, "or");
}

std::string help_of(const Parameter& parameter) {
  std::string help = parameter.need == Parameter::Required ? "Required. " : "";
  help += parameter.help;
  if (parameter.choices.empty()) return help;
  return format("{} {} {}.", help, parameter.other_choices.empty() ? "One of" : "The name is", choices_of(parameter));
}

std::string parameter_table(const std::vector<Parameter>& parameters) {
  if (parameters.empty()) return "";
  std::string out = "| Key | Meaning |\n|---|---|\n";
  for (const Parameter& parameter : parameters) out += format("| `{}` | {} |\n", parameter.name, help_of(parameter));
  return out + "\n";
}

}  // namespace

std::string list_rules(const Terminal& terminal) {
  Page page(terminal);
  for (const Rule& rule : all_rules())
    page.line(0, {{format("{:{}}", rule.name, kRuleNameWidth), Ink::Strong}, {std::string(rule.summary)}},
              kRuleNameWidth);
  page.gap();
  page.line(0, {{"`sluice rules NAME` explains one.", Ink::Faint}});
  return page.text();
}

std::string explain_rule(const Rule& rule, const Terminal& terminal) {
  const size_t width = terminal.width > 0 ? std::min(terminal.width, kMostLineWidth) : kMostLineWidth;
  Page page({.width = width, .colour = terminal.colour});
  page.line(0, {{std::string(rule.name), Ink::Strong}, {format("  {}", rule.summary)}});
  page.gap();
  page.line(0, {{std::string(rule.explanation)}});
  page.gap();
  for (const Parameter& parameter : rule.all_parameters())
    page.line(2, {{format("{:{}}", parameter.name, kKeyWidth), Ink::Strong}, {help_of(parameter)}}, 2 + kKeyWidth);
  page.gap();
  page.line(0, {{"Example", Ink::Strong}});
  page.line(2, {{format("- {}", rule.example.check)}}, 4);
  page.line(2, {{"may fail with: ", Ink::Faint}, {std::string(rule.example.message)}}, 4);
  return page.text();
}

std::string rules_markdown() {
  const Rule plainest{.scope = Rule::Scope::Row};
  std::string out =
      "<!-- Written by `make docs` from the rules' own files. -->\n\n# Rules\n\n| Rule | Asserts that |\n|---|---|\n";
  for (const Rule& rule : all_rules()) out += format("| [`{0}`](#{0}) | {1} |\n", rule.name, rule.summary);
  out +=
      "\n## Keys of any check\n\n`coverage` and `max_failed_rows` are for rules that count rows, and "
      "`anomaly_message_field` for those that yield Record\n"
      "Anomalies. [Groups](groups.md) says which rules take `group_by`.\n`field` and `fields` stand for each other. "
      "Where a rule requires just one key, that key's value "
      "alone is its\nshort form.\n\n" +
      parameter_table(plainest.all_parameters());
  for (const Rule& rule : all_rules()) {
    const Rule::Example& example = rule.example;
    out += format("## {}\n\n{} {}\n\n{}", rule.name, rule.summary, rule.explanation, parameter_table(rule.parameters));
    out += format("```yaml\n- {}\n```\n\n```csv\n{}```\n\n", example.check, example.csv);
    if (!example.batch.empty()) out += format("The table has `batch: {}`. ", example.batch);
    if (!example.other_csv.empty())
      out += format("With this as the table `other`:\n\n```csv\n{}```\n\n", example.other_csv);
    out += format("Fails with `{}`.\n\n", example.message);
  }
  out.pop_back();
  return out;
}

}  // namespace sluice
