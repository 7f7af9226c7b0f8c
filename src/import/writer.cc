#include "import/writer.h"

#include "base/fail.h"
#include "base/text.h"
#include "report/escape.h"
#include "suite/check.h"
#include "suite/variables.h"
#include "yaml/node_error.h"

namespace sluice::importing {
namespace {

std::string comment(std::string_view text) { return "# " + printable(escape_bad_bytes(text)); }

/// Reads the check as `sluice check` will.
void validate(const Draft& draft) {
  Node entry = parse_yaml(write_check(draft.finished()), "");
  expand_variables(entry, {});
  build_check(read_check(entry), {});
}

std::string indented(const Texts& lines, std::string_view indent) {
  std::string text;
  for (const std::string& line : lines) text += format("{}{}\n", indent, line);
  return text;
}

}  // namespace

std::string Writer::Table::claim_name(std::string wanted) {
  while (names.contains(wanted)) {
    int& claims = names[wanted];
    ++claims;
    wanted += format(" #{}", claims);
  }
  names[wanted] = 1;
  return wanted;
}

size_t Writer::position_of(const std::string& name) {
  const auto [entry, is_new] = positions_.try_emplace(name, tables_.size());
  if (is_new) tables_.push_back({name});
  return entry->second;
}

void Writer::begin_table(const std::string& name) { current_ = position_of(name); }

void Writer::add(Draft draft) {
  if (current_ != kUnnamed && !draft.other_table.empty()) {
    const size_t other = position_of(draft.other_table);
    tables_[other].referred_to = true;
  }
  Table& table = tables_[current_];
  if (!draft.name.empty()) draft.name = table.claim_name(draft.name);
  table.lines.push_back("- " + write_check(draft.finished()));
  table.has_checks = true;
}

void Writer::carry(const Node& original, std::string_view what, const std::function<Drafts()>& make) {
  carry_part(original, what, [&] {
    Drafts drafts = make();
    ledger_.refuse_unread(original);
    return drafts;
  });
  ledger_.account_for(original);
}

void Writer::carry_part(const Node& owner, std::string_view what, const std::function<Drafts()>& make) {
  Drafts drafts;
  try {
    drafts = make();
    for (const Draft& draft : drafts) validate(draft);
  } catch (const NodeError& error) {
    list(owner, what, error.problem());
    return;
  } catch (const Error& error) {
    list(owner, what, error.what());
    return;
  }
  std::string said;
  for (const Draft& draft : drafts) {
    if (!draft.caveat.empty() && draft.caveat != said) {
      list(owner, what, draft.caveat);
      said = draft.caveat;
    }
    add(draft);
  }
}

void Writer::omit(const Node& original, std::string_view what, std::string_view reason) {
  list(original, what, reason);
  ledger_.account_for(original);
}

void Writer::list(const Node& at, std::string_view what, std::string_view reason) {
  omissions_.push_back(at.place() + hide_passwords(format("{}: {}", what, reason)));
  tables_[current_].lines.push_back(comment("Not carried over: " + omissions_.back()));
}

void Writer::leave_disabled(const Node& original, std::string_view what) {
  tables_[current_].lines.push_back(comment(original.place() + hide_passwords(what) + " is disabled"));
  ledger_.account_for(original);
}

void Writer::list_unread() {
  end_table();
  for (const auto& [entry, parent] : ledger_.unread(document_)) {
    const std::string where = parent.empty() ? "" : " in " + parent;
    omit(*entry, format("`{}`{}", entry->key, where),
         "the key is not understood, and may ask for a check or change one");
  }
}

Imported Writer::finish(std::string_view origin) {
  list_unread();
  std::string yaml = comment(format("Imported from {}.", origin)) + "\n";
  std::string body;
  for (const Table& table : tables_) {
    if (table.has_checks && &table == &tables_[kUnnamed]) {
      body = indented(settings_, "") + "checks:\n" + indented(table.lines, "  ");
    } else if (table.has_checks || table.referred_to) {
      if (body.empty()) body = "# Give each table a `source`, or bind it with NAME=DATA.\ntables:\n";
      body += format("  {}:{}\n", yaml_scalar(table.name), table.has_checks ? "\n    checks:" : " {}");
      body += indented(table.lines, "      ");
    } else {
      // A table with nothing to check would only ask for data.
      yaml += indented(table.lines, "");
    }
  }
  yaml += body.empty() ? "checks: []\n" : body;
  // A suite that is too large to be loaded is refused here.
  parse_yaml(yaml, "the imported suite");
  return {std::move(yaml), omissions_};
}

}  // namespace sluice::importing
