// Writes texts and nodes as YAML that is read back with the same spelling.
#include <utf8proc.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "value/number.h"
#include "yaml/node.h"

namespace sluice {
namespace {

/// Whether a character acts on a terminal, or hides or reorders text, rather than showing itself.
bool is_unseen(int32_t code) {
  const utf8proc_category_t category = utf8proc_category(code);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP || code == 0xFFFE || code == 0xFFFF;
}

/// With each such character as one of YAML's escapes. The text is UTF-8.
std::string with_unseen_escaped(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    int32_t code = 0;
    const auto size =
        static_cast<size_t>(utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code));
    if (!is_unseen(code)) {
      escaped += text.substr(0, size);
    } else if (code <= 0xFFFF) {
      escaped += format("\\u{:04x}", code);
    } else {
      escaped += format("\\U{:08x}", code);
    }
    text.remove_prefix(size);
  }
  return escaped;
}

bool has_only_letters_digits_and(std::string_view signs, std::string_view text) {
  return std::ranges::all_of(text, [signs](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || signs.find(c) != std::string_view::npos;
  });
}

bool is_lost_without_quotes(std::string_view text) {
  return text.empty() || trim(text) != text || lower(text) == "null";
}

/// Whether it is a word, a path or a number, which nobody would expect in quotes.
bool is_plain(std::string_view text) {
  if (is_lost_without_quotes(text) || !has_only_letters_digits_and("_-./ ", text)) return false;
  return text[0] != '-' || parse_number(text).present();
}

/// Also true of such figures as `98%`, `+1_000` and `10:30`.
bool can_do_without_quotes(std::string_view text) {
  if (is_lost_without_quotes(text) || !has_only_letters_digits_and("_-./ +%:", text)) return false;
  const bool starts_as_syntax = text[0] == '%' || text[0] == ':' || text == "-" || text.starts_with("- ");
  const bool holds_a_key = text.ends_with(':') || text.find(": ") != std::string_view::npos;
  return !starts_as_syntax && !holds_a_key;
}

std::string in_quotes(std::string_view text) {
  const std::string valid = escape_bad_bytes(text);
  const bool suits_single_quotes = valid.find_first_of("\\\"") != std::string::npos &&
                                   valid.find('\'') == std::string::npos && with_unseen_escaped(valid) == valid;
  return suits_single_quotes ? format("'{}'", valid) : with_unseen_escaped(quote(valid));
}

std::string flow_list(const Node& list) {
  std::vector<std::string> items;
  for (const Node& item : list.children) items.push_back(item.is_null() ? item.as_text() : flow_yaml(item));
  return "[" + join(items, ", ") + "]";
}

std::string flow_map(const Node& map) {
  std::vector<std::string> entries;
  for (const Node& entry : map.children) entries.push_back(yaml_scalar(entry.key) + ": " + flow_yaml(entry));
  return "{" + join(entries, ", ") + "}";
}

}  // namespace

std::string yaml_scalar(std::string_view text) { return is_plain(text) ? std::string(text) : in_quotes(text); }

Node text_node(std::string text) {
  Node node = Node::scalar(std::move(text));
  node.quoted = !is_plain(node.text);
  return node;
}

Node list_node(const std::vector<std::string>& texts) {
  Node list{.type = Node::Type::List};
  for (const std::string& text : texts) list.children.push_back(text_node(text));
  return list;
}

std::string flow_yaml(const Node& node) {
  switch (node.type) {
    case Node::Type::Null:
      return node.text;
    case Node::Type::Scalar:
      return !node.quoted && can_do_without_quotes(node.text) ? node.text : in_quotes(node.text);
    case Node::Type::List:
      return flow_list(node);
    case Node::Type::Map:
      return flow_map(node);
  }
  unreachable();
}

}  // namespace sluice
