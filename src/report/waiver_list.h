// Waivers, as the history lists them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sluice/history.h"

namespace sluice {

std::string waiver_as_json(const GrantedWaiver& waiver);
/// A page of a list that has `total` of them.
std::string waivers_as_json(const std::vector<GrantedWaiver>& waivers, uint64_t total);

}  // namespace sluice
