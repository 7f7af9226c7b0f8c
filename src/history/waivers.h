// Granting, listing and ending waivers. judge/waive.h says what one covers.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "history/results.h"
#include "judge/baselines.h"
#include "sluice/history.h"

namespace sluice::history {

/// By the check's id. One that names the `batch` comes before one that names none.
std::map<std::string, StandingWaiver> standing_waivers(const Database& database, int64_t lineage, bool is_of_source,
                                                       const std::string& batch, const Present& present);

GrantedWaiver grant_waiver(const Database& database, const Scope& scope, const WaiverRequest& request,
                           const Reader& reader);
std::vector<GrantedWaiver> list_waivers(const Database& database, const Scope& scope, bool with_ended,
                                        const Reader& reader);
std::vector<GrantedWaiver> waivers_of_table(const Database& database, const Lineage& lineage, bool with_ended,
                                            const Reader& reader);
/// It must be one of the scope's, and in force.
GrantedWaiver revoke_waiver_numbered(const Database& database, const Scope& scope, int64_t id, const Reader& reader);
GrantedWaiver revoke_waiver(const Database& database, const Scope& scope, const std::string& check_or_number,
                            const Reader& reader);

/// Ends those in force for one check of a suite's table, in every env.
void end_waivers_of_check(const Database& database, const std::string& suite, const std::string& table,
                          const std::string& check_id, const Present& present);

/// Forgets each limit that was taken from values that are now masked. Its waiver then covers nothing.
void hide_in_waivers(const Database& database, int64_t lineage, const MaskedFields& masks);

}  // namespace sluice::history
