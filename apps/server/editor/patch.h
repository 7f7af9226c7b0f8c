// Finds the least that must change in a node's text for it to be read as another.
#pragma once

#include "server/editor/rewrite.h"

namespace sluice::server {

/// Whether they hold the same texts in the same shape and order, in quotes or not.
bool same_value(const Node& one, const Node& other);

/// Brings the text of `is`, at `span`, closer to `wanted`. A collection that must both lose and gain items only loses
/// them, so it takes another step on the result. Throws Error for a change to what a merge supplies.
void patch_towards(Rewrite& rewrite, const Span& span, const Node& is, const Node& wanted);

}  // namespace sluice::server
