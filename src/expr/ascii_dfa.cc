#include "expr/ascii_dfa.h"

#include <re2/re2.h>

#include <algorithm>
#include <bitset>
#include <map>

#include "base/assert.h"
#include "expr/regex_tree.h"

namespace sluice {
namespace {

using CharSet = std::bitset<128>;
using StateSet = std::vector<int>;

constexpr int kAccepting = 0;

/// Thompson's construction, built from the end of the pattern backwards.
class Nfa {
 public:
  Nfa(const Regex& regex, bool whole) : flags_(regex.flags), states_(1) {
    const int tail = whole ? kAccepting : anything_then(kAccepting);
    start = add(regex.tree, tail);
    if (!whole) start = anything_then(start);
  }

  [[nodiscard]] bool too_large() const { return states_.size() > 2000; }

  /// The states that can be reached from `from` without reading.
  [[nodiscard]] StateSet closure(StateSet from, bool at_begin, bool at_end) const {
    std::vector<bool> seen(states_.size());
    StateSet reached;
    while (!from.empty()) {
      const int index = from.back();
      from.pop_back();
      if (seen[index]) continue;
      seen[index] = true;
      reached.push_back(index);
      const State& state = states_[index];
      const bool blocked = state.type == RegexTree::Type::Atom || (state.type == RegexTree::Type::Begin && !at_begin) ||
                           (state.type == RegexTree::Type::End && !at_end);
      if (!blocked) from.insert(from.end(), state.next.begin(), state.next.end());
    }
    std::ranges::sort(reached);
    return reached;
  }

  [[nodiscard]] StateSet step(const StateSet& from, int character) const {
    StateSet moved;
    for (const int index : from) {
      if (states_[index].characters[character]) moved.push_back(states_[index].next[0]);
    }
    return moved;
  }

  int start = 0;

 private:
  struct State {
    RegexTree::Type type = RegexTree::Type::Choice;
    StateSet next;
    CharSet characters;
  };

  int push(State state) {
    states_.push_back(std::move(state));
    return static_cast<int>(states_.size()) - 1;
  }

  int anything_then(int next) {
    const int loop = push({});
    const int any = push({RegexTree::Type::Atom, {loop}, CharSet().set()});
    states_[loop].next = {any, next};
    return loop;
  }

  const CharSet& characters_of(const std::string& atom) {
    const auto [entry, is_new] = atoms_.try_emplace(atom);
    if (is_new) {
      const RE2 regex(flags_ + atom, RE2::Quiet);
      for (int code = 0; code < 128; ++code)
        entry->second[code] = RE2::FullMatch(std::string(1, static_cast<char>(code)), regex);
    }
    return entry->second;
  }

  int add_repeat(const RegexTree& tree, int next) {
    int entry = next;
    if (tree.most == RegexTree::kUnbounded) {
      entry = push({});
      const int body = add(tree.parts[0], entry);
      states_[entry].next = {body, next};
    }
    for (int i = tree.least; i < tree.most; ++i)
      entry = push({RegexTree::Type::Choice, {add(tree.parts[0], entry), next}});
    for (int i = 0; i < tree.least; ++i) entry = add(tree.parts[0], entry);
    return entry;
  }

  int add(const RegexTree& tree, int next) {
    if (too_large()) return next;
    switch (tree.type) {
      case RegexTree::Type::Atom:
        return push({tree.type, {next}, characters_of(tree.atom)});
      case RegexTree::Type::Sequence:
        for (auto part = tree.parts.rbegin(); part != tree.parts.rend(); ++part) next = add(*part, next);
        return next;
      case RegexTree::Type::Choice: {
        StateSet entries;
        for (const RegexTree& part : tree.parts) entries.push_back(add(part, next));
        return push({tree.type, std::move(entries)});
      }
      case RegexTree::Type::Repeat:
        return add_repeat(tree, next);
      case RegexTree::Type::Begin:
      case RegexTree::Type::End:
        return push({tree.type, {next}});
    }
    unreachable();
  }

  std::string flags_;
  std::vector<State> states_;
  std::map<std::string, CharSet> atoms_;
};

}  // namespace

std::unique_ptr<AsciiDfa> AsciiDfa::build(std::string_view pattern, bool whole) {
  const auto regex = parse_regex(pattern);
  if (!regex) return nullptr;
  const Nfa nfa(*regex, whole);
  if (nfa.too_large()) return nullptr;

  auto dfa = std::make_unique<AsciiDfa>();
  dfa->next_.resize(kUndecided, kDead);
  dfa->next_.resize(kStart, kUndecided);
  dfa->answers_ = {kNoMatch, kNotAscii};
  // A row is known by the states that the last character led to.
  constexpr size_t kFirstRow = kStart / kRowSize;
  constexpr size_t kMostRows = UINT16_MAX / kRowSize;
  std::vector<StateSet> rows = {{}, {}, {nfa.start}};
  std::map<StateSet, size_t> row_of = {{{}, kDead / kRowSize}};
  for (size_t row = kFirstRow; row < rows.size(); ++row) {
    if (rows.size() > kMostRows) return nullptr;
    const bool at_begin = row == kFirstRow;
    const bool may_end_here = std::ranges::binary_search(nfa.closure(rows[row], at_begin, true), kAccepting);
    dfa->answers_.push_back(may_end_here ? kMatch : kNoMatch);
    const StateSet active = nfa.closure(rows[row], at_begin, false);
    for (int character = 0; character < 128; ++character) {
      const auto [entry, is_new] = row_of.try_emplace(nfa.step(active, character), rows.size());
      if (is_new) rows.push_back(entry->first);
      dfa->next_.push_back(static_cast<uint16_t>(entry->second * kRowSize));
    }
    dfa->next_.resize(dfa->next_.size() + 128, kUndecided);
  }
  return dfa;
}

void AsciiDfa::run(const std::string_view* texts, size_t count, uint8_t* answers) const {
  const uint16_t* next = next_.data();
  const auto finish = [&](size_t state, std::string_view rest) {
    for (const char byte : rest) state = next[state + static_cast<unsigned char>(byte)];
    return answers_[state / kRowSize];
  };
  // Each step waits for the load before it, so several texts advance together while they all have bytes left.
  constexpr size_t kLanes = 4;
  size_t row = 0;
  for (; row + kLanes <= count; row += kLanes) {
    const std::string_view* lane = texts + row;
    const size_t shared = std::min({lane[0].size(), lane[1].size(), lane[2].size(), lane[3].size()});
    size_t states[kLanes] = {kStart, kStart, kStart, kStart};
    for (size_t at = 0; at < shared; ++at) {
#pragma GCC unroll 4
      for (size_t i = 0; i < kLanes; ++i) states[i] = next[states[i] + static_cast<unsigned char>(lane[i][at])];
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < kLanes; ++i) answers[row + i] = finish(states[i], lane[i].substr(shared));
  }
  for (; row < count; ++row) answers[row] = finish(kStart, texts[row]);
}

}  // namespace sluice
