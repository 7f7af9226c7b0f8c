#include "expr/pattern.h"

#include <re2/re2.h>

#include "base/fail.h"
#include "base/text.h"
#include "expr/ascii_dfa.h"

namespace sluice {
namespace {

std::string like_to_regex(std::string_view like, bool ignore_case) {
  std::string regex = ignore_case ? "(?is)" : "(?s)";
  for (size_t at = 0; at < like.size(); ++at) {
    if (like[at] == '%' || like[at] == '_') {
      regex += like[at] == '%' ? ".*" : ".";
      continue;
    }
    if (like[at] == '\\') ++at;
    if (at == like.size()) fail("the pattern {} ends with a backslash; write two", quote(like));
    regex += RE2::QuoteMeta(like.substr(at, 1));
  }
  return regex;
}

}  // namespace

Pattern::Pattern(Op op, const std::string& pattern)
    : regex_(std::make_unique<RE2>(
          op == Op::Like || op == Op::ILike ? like_to_regex(pattern, op == Op::ILike) : pattern, RE2::Quiet)),
      whole_(op != Op::Search) {
  if (!regex_->ok()) fail("the pattern is not valid in RE2's syntax: {}", regex_->error());
}

Pattern::Pattern(const Pattern& other)
    : regex_(std::make_unique<RE2>(other.regex_->pattern(), RE2::Quiet)), whole_(other.whole_) {}

Pattern::~Pattern() = default;

const std::string& Pattern::regex() const { return regex_->pattern(); }

bool Pattern::matches(std::string_view text) const {
  return regex_->Match(text, 0, text.size(), whole_ ? RE2::ANCHOR_BOTH : RE2::UNANCHORED, nullptr, 0);
}

void Pattern::match_all(const std::string_view* texts, size_t count, uint8_t* out) {
  // Building the table costs about as much as this many calls to RE2.
  constexpr uint64_t kWorthATable = 4000;
  if (seen_ < kWorthATable && seen_ + count >= kWorthATable) table_ = AsciiDfa::build(regex_->pattern(), whole_);
  seen_ += count;
  if (table_) table_->run(texts, count, out);
  for (size_t i = 0; i < count; ++i) {
    if (!table_ || out[i] == AsciiDfa::kNotAscii) out[i] = matches(texts[i]) ? 1 : 0;
  }
}

}  // namespace sluice
