// A key that takes one of a few words, each of which stands for a value.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "yaml/node.h"

namespace sluice {

template <typename T, size_t N>
using WordsFor = std::array<std::pair<std::string_view, T>, N>;

template <typename T, size_t N>
std::vector<std::string> words_of(const WordsFor<T, N>& choices) {
  std::vector<std::string> words;
  for (const auto& choice : choices) words.emplace_back(choice.first);
  return words;
}

/// Throws Error, with the words, if the node holds none of them.
template <typename T, size_t N>
T value_chosen_by(const Node& node, const WordsFor<T, N>& choices) {
  return choices[node.as_choice(words_of(choices))].second;
}

}  // namespace sluice
