#include <algorithm>

#include "plan/masks.h"
#include "sluice/run.h"
#include "suite/parsed_suite.h"

namespace sluice {
namespace {

bool has_masked_key(const Node& node) {
  return node.key == "masked" || std::ranges::any_of(node.children, has_masked_key);
}

}  // namespace

std::string_view MaskedFields::placeholder() { return kMasked; }

bool MaskedFields::empty() const { return !masks_ || masks_->empty(); }

bool MaskedFields::covers(std::string_view column) const { return masks_ && masks_->covers(column); }

bool MaskedFields::touches(std::string_view column) const { return masks_ && masks_->touches(column); }

bool may_have_mask(const Suite& suite, const Options& options) {
  if (!options.mask.empty()) return true;
  try {
    return has_masked_key(ParsedSuite(suite).root());
  } catch (const Error&) {
    return true;
  }
}

}  // namespace sluice
