// Each scan's report, table by table: always without cells, and under `keep_records` also with them.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "history/lineages.h"
#include "history/present.h"
#include "sluice/result.h"

namespace sluice::history {

class ResultCache;
struct Keeping;

/// Who is reading, and what they must not see.
struct Reader {
  Present present;
  /// A table's masks as they are now. Nothing if there is no telling, and then no cell is shown.
  std::function<std::optional<MaskedFields>(const Lineage&)> masks_of;
  ResultCache* cache = nullptr;
};

/// `result` has that one table. Returns why its rows are not kept, if they should be.
std::optional<std::string> store_result(const Database& database, const Lineage& lineage, int64_t scan,
                                        const Result& result, const Keeping& keeping, const Present& present);

/// Nothing for a scan from version 1.
std::optional<Result> stored_result(const Database& database, const Lineage& lineage, int64_t scan,
                                    const Reader& reader);

/// The same without a copy, or null.
std::shared_ptr<const Result> shared_result(const Database& database, const Lineage& lineage, int64_t scan,
                                            const Reader& reader);

/// The report of a scan. Throws Error if it has none of the scope's tables.
Result result_of_scan(const Database& database, int64_t scan, const Scope& scope, const Reader& reader);

/// Rewrites all that is stored of a table.
void hide_in_results(const Database& database, int64_t lineage, const MaskedFields& masks);
// By the clock, and of every suite.
bool has_expired_rows(const Database& database, const Present& present);
void delete_expired_rows(const Database& database, const Present& present);
/// By a time that the run names, which is no other table's business.
void delete_rows_expired_by_now(const Database& database, int64_t lineage, const Present& present);

}  // namespace sluice::history
