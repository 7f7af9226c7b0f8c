#include "suite/select.h"

#include <fnmatch.h>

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

Matches tables_named(const TableEntries& entries, const std::string& pattern) {
  Matches matches;
  for (size_t position = 0; position < entries.all.size(); ++position) {
    const std::string& name = entries.all[position].name;
    const bool is_match = name == pattern || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    if (is_match && !pattern.empty()) matches.insert(position);
  }
  if (!matches.empty()) return matches;
  if (pattern.find(':') != std::string::npos)
    fail("nothing is selected by {}: a selector is a pattern of table names, tag:NAME or owner:NAME", quote(pattern));
  fail("nothing is selected by {}: no table has such a name{}", quote(pattern), did_you_mean(pattern, entries.names()));
}

Matches matches_of(const TableEntries& entries, const std::string& selector, const Variables& variables) {
  for (const LabelKind& kind : kLabelKinds) {
    const std::string prefix = format("{}:", kind.name);
    if (selector.starts_with(prefix))
      return tables_labelled(entries, kind, std::string(trim(selector.substr(prefix.size()))), variables);
  }
  return tables_named(entries, selector);
}

}  // namespace

void narrow_selection(TableEntries& entries, const std::vector<std::string>& selectors, const Variables& variables) {
  if (selectors.empty()) return;
  Matches chosen;
  for (const std::string& selector : selectors) {
    Matches matches = matches_of(entries, selector, variables);
    std::erase_if(matches, [&](size_t position) { return !entries.all[position].selected; });
    if (matches.empty())
      fail("nothing is selected by {}: it matches only tables that this run leaves out", quote(selector));
    chosen.merge(matches);
  }
  for (size_t position = 0; position < entries.all.size(); ++position)
    entries.all[position].selected = chosen.contains(position);
  entries.assign_options();
}

}  // namespace sluice
