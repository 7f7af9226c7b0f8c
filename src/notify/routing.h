// Which news, and how much of a result, is for a channel that names owners or tags.
#pragma once

#include <string>
#include <vector>

#include "result/change.h"
#include "sluice/result.h"
#include "suite/channels.h"

namespace sluice {

/// What is about a whole run is for every channel.
bool is_for(const Channel& channel, const Change& change);

/// With only the channel's tables and checks. Under `gate: table`, its `success` is that of those tables, and
/// `held_back_by` also names the checks of other owners.
Result part_for(const Channel& channel, Result result);

/// A warning that names the failures which are for none of the channels, or nothing if there are none.
std::string say_unheard(const std::vector<Channel>& channels, const std::vector<Change>& changes);

}  // namespace sluice
