#include "server/editor/patch.h"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <utility>

#include "base/fail.h"
#include "base/text.h"

namespace sluice::server {
namespace {

/// An item's position as it is, and as it is wanted.
struct Match {
  size_t is = 0;
  size_t wanted = 0;
};

/// An entry of a map is known by its key, and an item of a list by its text or its first key.
const std::string& label_of(const Node& collection, const Node& item) {
  if (collection.is_map()) return item.key;
  return item.is_map() && !item.children.empty() ? item.children[0].key : item.text;
}

/// In the wanted order.
std::vector<Match> matches_by_label(const Node& is, const Node& wanted) {
  std::map<std::string_view, std::deque<size_t>> unmatched;
  for (size_t i = 0; i < is.children.size(); ++i) unmatched[label_of(is, is.children[i])].push_back(i);
  std::vector<Match> matches;
  for (size_t i = 0; i < wanted.children.size(); ++i) {
    std::deque<size_t>& positions = unmatched[label_of(wanted, wanted.children[i])];
    if (positions.empty()) continue;
    matches.push_back({positions.front(), i});
    positions.pop_front();
  }
  return matches;
}

/// The most of them that are in the same order on both sides.
std::vector<Match> longest_in_order(const std::vector<Match>& matches) {
  // For each length, the match that ends the best run of that length so far.
  std::vector<size_t> ends;
  std::vector<std::optional<size_t>> previous(matches.size());
  for (size_t i = 0; i < matches.size(); ++i) {
    const auto place = std::ranges::lower_bound(ends, matches[i].is, {}, [&](size_t end) { return matches[end].is; });
    if (place != ends.begin()) previous[i] = *(place - 1);
    if (place == ends.end()) {
      ends.push_back(i);
    } else {
      *place = i;
    }
  }
  std::vector<Match> run;
  if (ends.empty()) return run;
  for (std::optional<size_t> i = ends.back(); i; i = previous[*i]) run.push_back(matches[*i]);
  std::ranges::reverse(run);
  return run;
}

struct Difference {
  std::vector<Match> kept;
  std::vector<size_t> removed;
  /// By the position of the item that they go before.
  std::map<size_t, std::vector<Node>> added;
};

Difference difference_between(const Node& is, const Node& wanted) {
  std::vector<Match> anchors = longest_in_order(matches_by_label(is, wanted));
  anchors.push_back({is.children.size(), wanted.children.size()});
  Difference difference;
  Match next;
  for (const Match& anchor : anchors) {
    // In a list, an item that is new takes the place of one that has gone.
    for (; is.is_list() && next.is < anchor.is && next.wanted < anchor.wanted; ++next.is, ++next.wanted)
      difference.kept.push_back(next);
    for (; next.is < anchor.is; ++next.is) difference.removed.push_back(next.is);
    for (; next.wanted < anchor.wanted; ++next.wanted)
      difference.added[anchor.is].push_back(wanted.children[next.wanted]);
    if (anchor.is < is.children.size()) difference.kept.push_back(anchor);
    next = {anchor.is + 1, anchor.wanted + 1};
  }
  return difference;
}

bool is_leaf(const Node& node) { return node.is_null() || node.is_scalar(); }

[[noreturn]] void refuse_merge() { fail("it takes keys from a `<<` merge"); }

void patch_items(Rewrite& rewrite, const Span& span, const Node& is, const Node& wanted, const Difference& difference) {
  if (span.has_merge && !(difference.removed.empty() && difference.added.empty())) refuse_merge();
  for (const Match& match : difference.kept) {
    const Node& item = is.children[match.is];
    if (same_value(item, wanted.children[match.wanted])) continue;
    if (match.is >= span.children.size()) refuse_merge();
    patch_towards(rewrite, span.children[match.is], item, wanted.children[match.wanted]);
  }
  if (!difference.removed.empty()) {
    rewrite.remove(span, difference.removed, Rewrite::OwnComments::Stay);
    return;
  }
  for (const auto& [position, items] : difference.added) rewrite.insert(span, is.is_map(), position, items);
}

}  // namespace

bool same_value(const Node& one, const Node& other) {
  if (is_leaf(one) && is_leaf(other)) return one.text == other.text || (one.is_null() && other.is_null());
  const auto same_item = [&](const Node& ours, const Node& theirs) {
    return (one.is_list() || ours.key == theirs.key) && same_value(ours, theirs);
  };
  return one.type == other.type && std::ranges::equal(one.children, other.children, same_item);
}

void patch_towards(Rewrite& rewrite, const Span& span, const Node& is, const Node& wanted) {
  const bool has_spans_of_items = span.has_merge || span.children.size() == is.children.size();
  if (is_leaf(is) || is.type != wanted.type || span.style == Span::Style::Alias || !has_spans_of_items) {
    rewrite.replace(span, wanted);
    return;
  }
  const Difference difference = difference_between(is, wanted);
  const bool needs_braces = span.style == Span::Style::Pair && !difference.added.empty();
  if (difference.kept.empty() || needs_braces) {
    rewrite.replace(span, wanted);
  } else {
    patch_items(rewrite, span, is, wanted, difference);
  }
}

}  // namespace sluice::server
