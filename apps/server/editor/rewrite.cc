#include "server/editor/rewrite.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "server/editor/json_nodes.h"

namespace sluice::server {
namespace {

std::string line_break_of(std::string_view text) {
  const size_t feed = text.find('\n');
  if (feed == std::string_view::npos) return text.find('\r') != std::string_view::npos ? "\r" : "\n";
  return text.substr(0, feed).ends_with('\r') ? "\r\n" : "\n";
}

}  // namespace

Rewrite::Rewrite(std::string_view text)
    : text_(text),
      spans_(spans_of(text)),
      is_json_(nlohmann::json::accept(text)),
      line_break_(line_break_of(text)),
      erased_(text.size()) {}

void Rewrite::replace(const Span& span, const Node& value) {
  // What was on the lines below a key comes up beside it.
  const bool moves_up = span.style == Span::Style::Block && span.after_colon > 0;
  const size_t begin = moves_up ? span.after_colon : span.begin;
  move_comments_up(begin, span.end, span.lead);
  erase(begin, span.end);
  if (moves_up || span.style == Span::Style::Absent) inserted_[begin] += " ";
  inserted_[begin] += text_of(value, span.has_dash && span.style != Span::Style::Flow);
}

void Rewrite::insert(const Span& collection, bool is_map, size_t position, const std::vector<Node>& items) {
  std::vector<std::string> texts;
  for (const Node& item : items) texts.push_back(text_of_item(collection, is_map, item));
  if (collection.style == Span::Style::Block) {
    insert_in_block(collection, position, texts);
  } else {
    insert_in_flow(collection, position, texts);
  }
}

void Rewrite::remove(const Span& collection, const std::vector<size_t>& positions, OwnComments comments) {
  for (const size_t position : positions) remove_item(collection, position, comments);
  const std::vector<Span>& items = collection.children;
  size_t kept = items.size();
  while (kept > 0 && std::ranges::binary_search(positions, kept - 1)) --kept;
  if (collection.style != Span::Style::Flow || kept == 0 || kept == items.size()) return;
  // The item that is now the last ends as the last one did.
  const size_t comma_end = after_comma(items[kept - 1]);
  const bool had_last_comma = after_comma(items.back()) != items.back().end;
  if (!had_last_comma) erase(comma_end - 1, comma_end);
  if (after_spaces(comma_end) == items[kept].lead) erase(comma_end, items[kept].lead);
}

void Rewrite::start_list_at(const Span& null_value, const Node& item, size_t step) {
  move_comments_up(null_value.after_colon, null_value.end, null_value.lead);
  erase(null_value.after_colon, null_value.end);
  inserted_[line_end(text_, null_value.end)] += line_at(column_of(null_value.lead) + step) + "- " + text_of(item, true);
}

void Rewrite::start_list_in(const Span& map, const std::string& key, const Node& item, size_t step) {
  const std::string list = line_at(column_of(map.begin) + step) + "- " + text_of(item, true);
  insert_in_block(map, map.children.size(), {yaml_scalar(key) + ":" + list});
}

std::string Rewrite::result() const {
  std::string text;
  auto insertion = inserted_.begin();
  for (size_t position = 0; position <= text_.size(); ++position) {
    if (insertion != inserted_.end() && insertion->first == position) {
      text += insertion->second;
      ++insertion;
    }
    if (position < text_.size() && !erased_[position]) text += text_[position];
  }
  return text;
}

std::string Rewrite::text_of(const Node& value, bool follows_dash) const {
  if (is_json_) {
    JsonWriter json;
    write_node(json, value);
    return json.take();
  }
  const std::string text = flow_yaml(value);
  const bool needs_no_braces = follows_dash && value.is_map() && value.children.size() == 1;
  return needs_no_braces ? text.substr(1, text.size() - 2) : text;
}

std::string Rewrite::text_of_item(const Span& collection, bool is_map, const Node& item) const {
  if (is_map) return (is_json_ ? quote(item.key) : yaml_scalar(item.key)) + ": " + text_of(item, false);
  if (collection.style != Span::Style::Block) return text_of(item, false);
  // As far from its dash as the first item is.
  const size_t after_dash = collection.begin + 1;
  const size_t gap = ends_line(after_dash) ? 1 : after_spaces(after_dash) - after_dash;
  return "-" + std::string(gap, ' ') + text_of(item, true);
}

std::string Rewrite::line_at(size_t column) const { return line_break_ + std::string(column, ' '); }

size_t Rewrite::column_of(size_t position) const { return position - line_start(text_, position); }

bool Rewrite::starts_line(size_t position) const { return after_spaces(line_start(text_, position)) == position; }

/// Whether at most a comment follows on its line.
bool Rewrite::ends_line(size_t position) const { return next_token(text_, position) >= line_end(text_, position); }

size_t Rewrite::after_spaces(size_t position) const {
  return std::min(text_.find_first_not_of(" \t", position), text_.size());
}

size_t Rewrite::after_line_break(size_t position) const {
  return std::min(position + (text_.substr(position).starts_with("\r\n") ? 2 : 1), text_.size());
}

/// 0 on the first line.
size_t Rewrite::end_of_line_above(size_t position) const {
  const size_t line = line_start(text_, position);
  return line - std::min<size_t>(text_.substr(0, line).ends_with("\r\n") ? 2 : 1, line);
}

/// Its own end, if no comma follows it.
size_t Rewrite::after_comma(const Span& item) const {
  const size_t next = next_token(text_, item.end);
  return text_.substr(next).starts_with(',') ? next + 1 : item.end;
}

/// The end of an item's last line. Comments below it are its own while they are indented past its column.
size_t Rewrite::end_of_lines(size_t end, size_t column) const {
  end = line_end(text_, end);
  while (end < text_.size()) {
    const size_t first = after_spaces(after_line_break(end));
    if (!text_.substr(first).starts_with('#') || column_of(first) <= column) break;
    end = line_end(text_, first);
  }
  return end;
}

void Rewrite::insert_in_block(const Span& collection, size_t position, const std::vector<std::string>& texts) {
  const size_t column = column_of(collection.begin);
  const std::string between = line_at(column);
  const bool is_last = position == collection.children.size();
  if (position == 0 && !is_last) {
    inserted_[collection.begin].insert(0, join(texts, between) + between);
    return;
  }
  const size_t end = is_last ? collection.end : collection.children[position - 1].end;
  inserted_[end_of_lines(end, column)] += between + join(texts, between);
}

void Rewrite::insert_in_flow(const Span& collection, size_t position, const std::vector<std::string>& texts) {
  const std::vector<Span>& items = collection.children;
  if (items.empty()) {
    inserted_[collection.begin + 1] += join(texts, ", ") + (collection.has_merge ? ", " : "");
    return;
  }
  const Span& neighbour = items[std::max<size_t>(position, 1) - 1];
  const size_t stop = after_comma(neighbour);
  const bool is_one_to_a_line = starts_line(neighbour.lead) && ends_line(stop);
  const size_t indent_begin = line_start(text_, neighbour.lead);
  const std::string gap =
      is_one_to_a_line ? line_break_ + std::string(text_.substr(indent_begin, neighbour.lead - indent_begin)) : " ";
  const std::string all = join(texts, "," + gap);
  if (position == 0) {
    inserted_[neighbour.lead].insert(0, all + "," + gap);
  } else if (!is_one_to_a_line) {
    inserted_[neighbour.end] += ", " + all;
  } else if (stop != neighbour.end) {
    inserted_[line_end(text_, stop)] += gap + all + ",";
  } else {
    inserted_[stop] += ",";
    inserted_[line_end(text_, stop)] += gap + all;
  }
}

void Rewrite::remove_item(const Span& collection, size_t position, OwnComments comments) {
  const Span& item = collection.children[position];
  const size_t stop = collection.style == Span::Style::Flow ? after_comma(item) : item.end;
  const bool has_own_lines = starts_line(item.lead) && ends_line(stop);
  if (has_own_lines && comments == OwnComments::GoWithIt) {
    erase_lines(item.lead, stop);
    return;
  }
  move_comments_up(item.lead, stop, item.lead);
  const size_t next = after_spaces(stop);
  const bool has_comment = text_.substr(next).starts_with('#');
  const bool is_last = position + 1 == collection.children.size();
  if (has_own_lines && !has_comment) {
    erase_lines(item.lead, stop);
  } else if (has_own_lines || (!ends_line(stop) && !is_last)) {
    // Its comment or the next item takes its place.
    erase(item.lead, next);
  } else if (collection.style == Span::Style::Block && !has_comment && !is_last) {
    // It shares its line with a dash, which the next item comes up to.
    erase(item.lead, std::min(text_.find_first_not_of(" \t\r\n", stop), text_.size()));
  } else {
    erase(item.lead, stop);
  }
}

/// Those that the stretch lies on, with the line break before them, since the text may not end with one.
void Rewrite::erase_lines(size_t begin, size_t end) { erase(end_of_line_above(begin), line_end(text_, end)); }

void Rewrite::erase(size_t begin, size_t end) {
  for (size_t position = begin; position < end; ++position) erased_[position] = true;
}

/// Those in the stretch, to lines of their own before the line of `above`.
void Rewrite::move_comments_up(size_t begin, size_t end, size_t above) {
  const auto first = std::ranges::lower_bound(spans_.comments, begin, {}, &Stretch::begin);
  for (auto comment = first; comment != spans_.comments.end() && comment->begin < end; ++comment) {
    const size_t line = line_start(text_, above);
    std::string moved(text_.substr(line, after_spaces(line) - line));
    moved += text_.substr(comment->begin, comment->end - comment->begin);
    inserted_[end_of_line_above(above)] += line > 0 ? line_break_ + moved : moved + line_break_;
  }
}

}  // namespace sluice::server
