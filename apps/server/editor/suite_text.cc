#include "server/editor/suite_text.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "server/editor/patch.h"
#include "suite/rules/catalogue.h"

namespace sluice::server {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kShared = "its table's checks are shared through a YAML alias or merge";
constexpr std::string_view kBareAnchor = "it would replace a YAML anchor that has no value";
constexpr std::string_view kUnproved =
    "the edit would change more than this check, as it does where a YAML anchor is used elsewhere";
/// Two are enough unless a list repeats its items.
constexpr int kMostSteps = 12;

std::string_view without_mark(std::string_view suite) {
  return suite.substr(suite.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::vector<std::string> path_to(const std::string& table) {
  return table.empty() ? std::vector<std::string>() : std::vector<std::string>{"tables", table};
}

/// A node of a document, and where it stands.
struct Located {
  const Node& node;
  const Span& span;

  /// Throws Error unless it is written here.
  [[nodiscard]] Located child(size_t position) const {
    if (position >= node.children.size()) fail("the suite has no such table or check");
    if (position >= span.children.size()) throw Error(std::string(kShared));
    return {node.children[position], span.children[position]};
  }
  [[nodiscard]] Located entry(const std::string& key) const {
    const Node* found = node.find(key);
    return child(found != nullptr ? found - node.children.data() : node.children.size());
  }
};

bool is_bare_anchor(std::string_view suite, const Located& value) {
  const bool is_written = value.span.style == Span::Style::Scalar;
  return value.node.is_null() && is_written && suite.substr(value.span.begin).starts_with('&');
}

/// One step of an edit.
class Document {
 public:
  Document(std::string_view suite, const std::string& table)
      : suite_(suite), table_(table), root_(parse_yaml(suite, "")), rewrite_(without_mark(suite)) {}

  Rewrite& rewrite() { return rewrite_; }

  [[nodiscard]] Located table() const {
    const Located root{root_, rewrite_.root()};
    return table_.empty() ? root : root.entry("tables").entry(table_);
  }

  [[nodiscard]] Located checks() const {
    const Located checks = table().entry("checks");
    if (checks.span.style == Span::Style::Alias) throw Error(std::string(kShared));
    if (!checks.node.is_list() && !checks.node.is_null()) fail("`checks` must be a list");
    return checks;
  }

  [[nodiscard]] std::vector<Node> entries() const {
    const Node* checks = checks_in(root_, table_);
    return checks != nullptr ? checks->children : std::vector<Node>();
  }

  /// The text as the rewrite leaves it.
  [[nodiscard]] std::string text() const {
    const std::string text =
        std::string(suite_.substr(0, suite_.size() - without_mark(suite_).size())) + rewrite_.result();
    try {
      parse_yaml(text, "");
    } catch (const Error&) {
      throw Error(std::string(kUnproved));
    }
    return text;
  }

  /// Throws Error unless `text` is this document with these as the table's checks.
  void prove(const std::string& text, const std::vector<Node>& entries) const {
    const Node root = parse_yaml(text, "");
    const Node* checks = checks_in(root, table_);
    const bool has_the_checks = checks != nullptr && (checks->is_list() || checks->is_null()) &&
                                std::ranges::equal(checks->children, entries, same_value);
    if (!has_the_checks || !same_value(without_checks(root), without_checks(root_)))
      throw Error(std::string(kUnproved));
  }

 private:
  [[nodiscard]] Node without_checks(Node root) const {
    Node* keys = &root;
    for (const std::string& key : path_to(table_)) keys = &*std::ranges::find(keys->children, key, &Node::key);
    keys->type = Node::Type::Map;
    std::erase_if(keys->children, [](const Node& entry) { return entry.key == "checks"; });
    return root;
  }

  std::string_view suite_;
  const std::string& table_;
  Node root_;
  Rewrite rewrite_;
};

Node new_entry(const CheckSpec& check) { return parse_yaml(write_check(check), ""); }

/// Gives an entry other arguments of its rule. Each that it had stays where it was, in its own spelling.
class EntryEditor {
 public:
  EntryEditor(Node entry, const CheckSpec& wanted)
      : entry_(std::move(entry)), was_(read_check(entry_)), wanted_(wanted) {}

  Node edit() && {
    const auto is_head = [&](const Node& part) { return part.key == was_.rule; };
    Node head = *std::ranges::find_if(entry_.children, is_head);
    // read_check() gives those under the rule first, and then those beside it.
    const bool is_short = is_short_form(head, find_rule(was_.rule));
    const bool is_long_form = head.is_map() && !is_short;
    if (is_short) {
      for (Node& only : updated({head})) head = std::move(only);
    } else {
      head.children = updated(head.children);
    }
    std::vector<Node> parts;
    for (const Node& part : entry_.children) {
      const std::vector<Node> now = is_head(part) ? std::vector{head} : updated({part});
      parts.insert(parts.end(), now.begin(), now.end());
    }
    std::vector<Node>& home = is_long_form ? std::ranges::find_if(parts, is_head)->children : parts;
    for (const Node& argument : wanted_.arguments.children) {
      if (was_.arguments.find(argument.key) == nullptr) home.push_back(argument);
    }
    entry_.children = std::move(parts);
    return std::move(entry_);
  }

 private:
  /// The next arguments as they are wanted, without those that are not.
  std::vector<Node> updated(const std::vector<Node>& written) {
    std::vector<Node> kept;
    for (const Node& argument : written) {
      const Node& as_read = was_.arguments.children.at(next_);
      ++next_;
      const Node* wanted = wanted_.arguments.find(as_read.key);
      if (wanted == nullptr) continue;
      kept.push_back(same_value(as_read, *wanted) ? argument : *wanted);
      kept.back().key = argument.key;
    }
    return kept;
  }

  Node entry_;
  const CheckSpec was_;
  const CheckSpec& wanted_;
  size_t next_ = 0;
};

Node changed_entry(const Node& entry, const CheckSpec& check) {
  const CheckSpec was = read_check(entry);
  if (was.rule != check.rule || entry.is_scalar()) return new_entry(check);
  Node edited = EntryEditor(entry, check).edit();
  // Some arguments cannot stand in the short form.
  return same_check(read_check(edited), check) ? edited : new_entry(check);
}

/// How far the suite indents, as its tables show.
size_t indent_step(std::string_view suite, const Span& table) {
  const size_t column = table.begin - line_start(without_mark(suite), table.begin);
  return std::max<size_t>(column / 2, 2);
}

}  // namespace

bool same_check(const CheckSpec& one, const CheckSpec& other) {
  const auto is_in_other = [&](const Node& argument) {
    const Node* theirs = other.arguments.find(argument.key);
    return theirs != nullptr && same_value(argument, *theirs);
  };
  return one.rule == other.rule && one.arguments.children.size() == other.arguments.children.size() &&
         std::ranges::all_of(one.arguments.children, is_in_other);
}

const Node* checks_in(const Node& root, const std::string& table) { return table_key_in(root, table, "checks"); }

const Node* table_key_in(const Node& root, const std::string& table, std::string_view name) {
  const Node* keys = &root;
  for (const std::string& key : path_to(table)) keys = keys != nullptr ? keys->find(key) : nullptr;
  return keys != nullptr ? keys->find(name) : nullptr;
}

std::string with_check_added(std::string_view suite, const std::string& table, const CheckSpec& check) {
  Document document(suite, table);
  Rewrite& rewrite = document.rewrite();
  const Located keys = document.table();
  if (keys.span.style == Span::Style::Alias) throw Error(std::string(kShared));
  if (!keys.node.is_map() && !keys.node.is_null()) fail("a table must be a map");
  const Node entry = new_entry(check);
  const Node list{.type = Node::Type::List, .children = {entry}, .key = "checks"};
  const bool is_block = keys.span.style == Span::Style::Block;
  const bool has_checks = keys.node.find("checks") != nullptr;
  if (is_bare_anchor(suite, keys) || (has_checks && is_bare_anchor(suite, document.checks())))
    throw Error(std::string(kBareAnchor));
  if (keys.node.is_null()) {
    rewrite.replace(keys.span, {.type = Node::Type::Map, .children = {list}});
  } else if (!has_checks && is_block) {
    rewrite.start_list_in(keys.span, "checks", entry, indent_step(suite, keys.span));
  } else if (!has_checks) {
    rewrite.insert(keys.span, true, keys.span.children.size(), {list});
  } else if (const Located checks = document.checks(); checks.node.is_list()) {
    rewrite.insert(checks.span, false, checks.span.children.size(), {entry});
  } else if (is_block) {
    rewrite.start_list_at(checks.span, entry, indent_step(suite, keys.span));
  } else {
    rewrite.replace(checks.span, list);
  }
  std::vector<Node> entries = document.entries();
  entries.push_back(entry);
  std::string text = document.text();
  document.prove(text, entries);
  if (!same_check(read_check(entry), check)) throw Error(std::string(kUnproved));
  return text;
}

std::string with_check_replaced(std::string_view suite, const std::string& table, size_t position,
                                const CheckSpec& check) {
  const Document original(suite, table);
  std::vector<Node> entries = original.entries();
  if (position >= entries.size()) fail("the suite has no such check");
  if (same_check(read_check(entries[position]), check)) return std::string(suite);
  entries[position] = changed_entry(entries[position], check);
  std::string text(suite);
  for (int step = 0; step < kMostSteps; ++step) {
    Document document(text, table);
    const Located entry = document.checks().child(position);
    if (same_value(entry.node, entries[position])) break;
    patch_towards(document.rewrite(), entry.span, entry.node, entries[position]);
    text = document.text();
  }
  original.prove(text, entries);
  if (!same_check(read_check(entries[position]), check)) throw Error(std::string(kUnproved));
  return text;
}

std::string with_check_removed(std::string_view suite, const std::string& table, size_t position) {
  Document document(suite, table);
  const Located checks = document.checks();
  static_cast<void>(checks.child(position));
  document.rewrite().remove(checks.span, {position}, Rewrite::OwnComments::GoWithIt);
  std::vector<Node> entries = document.entries();
  entries.erase(entries.begin() + static_cast<ptrdiff_t>(position));
  std::string text = document.text();
  document.prove(text, entries);
  return text;
}

}  // namespace sluice::server
