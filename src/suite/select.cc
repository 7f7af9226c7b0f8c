#include "suite/select.h"

#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "suite/labels.h"

namespace sluice {
namespace {

struct LabelKind {
  std::string_view name;
  std::set<std::string> Labels::* labels;
};

constexpr LabelKind kLabelKinds[] = {{"tag", &Labels::tags}, {"owner", &Labels::owners}};

constexpr std::string_view kNot = "not:";

/// Positions among the entries.
using Matches = std::set<size_t>;

Matches tables_labelled(const TableEntries& entries, const LabelKind& kind, const std::string& label,
                        const Variables& variables) {
  Matches matches;
  std::set<std::string> known;
  for (size_t position = 0; position < entries.all.size(); ++position) {
    Labels labels;
    labels.add_table(entries.all[position], variables);
    if ((labels.*kind.labels).contains(label)) matches.insert(position);
    known.merge(labels.*kind.labels);
  }
  if (matches.empty())
    fail("nothing is selected by {}:{}: {}", kind.name, label, say_nothing_has(kind.name, label, known));
  return matches;
}

/// Offers the name as a tag or an owner if it is one, or else the nearest table's.
std::string offer_for(const TableEntries& entries, const std::string& name, const Variables& variables) {
  Labels labels;
  for (const TableEntry& entry : entries.all) {
    try {
      labels.add_table(entry, variables);
    } catch (const Error&) {
      // A fault of a table that nothing selects is not this run's error.
      continue;
    }
  }
  std::vector<std::string> offers;
  for (const LabelKind& kind : kLabelKinds) {
    if ((labels.*kind.labels).contains(name)) offers.push_back(format("{}:{}", kind.name, name));
  }
  return offers.empty() ? did_you_mean(name, entries.names()) : format("; did you mean {}?", join(offers, " or "));
}

Matches tables_named(const TableEntries& entries, const std::string& pattern, const Variables& variables) {
  Matches matches;
  for (size_t position = 0; position < entries.all.size(); ++position) {
    const std::string& name = entries.all[position].name;
    const bool is_match = name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    if (is_match && !pattern.empty()) matches.insert(position);
  }
  if (!matches.empty()) return matches;
  if (pattern.find(':') != std::string::npos)
    fail(
        "nothing is selected by {}: a selector is a pattern of table names, tag:NAME or owner:NAME, perhaps after not:",
        quote(pattern));
  fail("nothing is selected by {}: no table has such a name{}", quote(pattern), offer_for(entries, pattern, variables));
}

Matches matches_of(const TableEntries& entries, const std::string& selector, const Variables& variables) {
  for (const LabelKind& kind : kLabelKinds) {
    const std::string prefix = format("{}:", kind.name);
    if (selector.starts_with(prefix))
      return tables_labelled(entries, kind, std::string(trim(selector.substr(prefix.size()))), variables);
  }
  return tables_named(entries, selector, variables);
}

/// Data with no table's name narrows the run to one table, and a second selector after a space is taken for such data.
std::string why_left_out(const TableEntries& entries, const std::vector<std::string>& selectors) {
  for (const TableEntry& entry : entries.all) {
    if (!entry.selected || !entry.data || entry.data->locations.empty() || !entries.find(entry.data->locations[0]))
      continue;
    const std::vector<std::string>& words = entry.data->locations;
    return format(", since {} was taken as data; to select several tables, put commas between them: --select {},{}",
                  quote(words[0]), join(selectors, ","), join(words, ","));
  }
  return "";
}

}  // namespace

void narrow_selection(TableEntries& entries, const std::vector<std::string>& selectors, const Variables& variables) {
  if (selectors.empty()) return;
  Matches chosen;
  Matches excluded;
  for (const std::string& selector : selectors) {
    if (selector.starts_with(kNot)) {
      excluded.merge(matches_of(entries, selector.substr(kNot.size()), variables));
      continue;
    }
    Matches matches = matches_of(entries, selector, variables);
    std::erase_if(matches, [&](size_t position) { return !entries.all[position].selected; });
    if (matches.empty()) {
      fail("nothing is selected by {}: it matches only tables that this run leaves out{}", quote(selector),
           why_left_out(entries, selectors));
    }
    chosen.merge(matches);
  }
  for (size_t position = 0; position < entries.all.size(); ++position) {
    const bool is_chosen = chosen.empty() || chosen.contains(position);
    if (!is_chosen || excluded.contains(position)) entries.all[position].selected = false;
  }
  if (std::ranges::none_of(entries.all, &TableEntry::selected))
    fail("nothing is selected by {}: each table is excluded", quote(join(selectors, ",")));
  entries.assign_options();
}

}  // namespace sluice
