#include "series/replacing.h"

#include <algorithm>
#include <filesystem>

#include "base/digest.h"
#include "publish/existing.h"

namespace sluice {
namespace {

bool holds_any_file(const Place& place) {
  std::error_code ignored;
  const bool is_empty_folder =
      std::filesystem::is_directory(place.target, ignored) && std::filesystem::is_empty(place.target, ignored);
  return is_taken(place) && !is_empty_folder;
}

/// Empty if it has lost nothing.
std::string what_is_lost(const history::Publication& last, const history::Publication& next) {
  std::vector<std::string> gone;
  std::ranges::set_difference(last.files, next.files, std::back_inserter(gone));
  if (!gone.empty() && !next.files.empty())
    return format("has lost {} of the {} that it was published from", gone.size(), counted(last.files.size(), "file"));
  if (next.rows < last.rows)
    return format("has {}, and had {} when it was published", grouped(next.rows, "row"), grouped(last.rows));
  return "";
}

}  // namespace

history::Publication publication_of(const PlannedTable& table, uint64_t rows) {
  constexpr size_t kDigitsKept = 8;
  history::Publication publication{history::Publication::Stage::Begun, table.spec.batch.value().fingerprint, {}, rows};
  for (const Table::Part& part : table.data->parts()) {
    // Rows that are picked by a column may be in any file. A file's folders may hold a masked value.
    if (part.file && !part.excerpt)
      publication.files.push_back(
          stable_digest(std::filesystem::path(part.file->name).filename().string()).substr(0, kDigitsKept));
  }
  std::ranges::sort(publication.files);
  return publication;
}

void require_may_replace(const PlannedTable& table, const history::Publication& last, const history::Publication& next,
                         Naming naming) {
  using Stage = history::Publication::Stage;
  const Place place(table.spec.publish, table.masked_fields);
  if (naming == Naming::Exactly || !holds_any_file(place)) return;
  const std::string& batch = table.spec.batch.value().named.name;
  const bool is_known =
      last.stage == Stage::Begun || (last.stage == Stage::Done && last.output == state_of_output(place));
  std::string problem = what_is_lost(last, next);
  if (problem.empty() && !is_known && naming == Naming::None)
    problem = last.stage == Stage::None ? "has an output that the history does not know"
                                        : "has an output that has changed since it was published";
  if (problem.empty()) return;
  fail(
      "the batch {0} of {1} {2}, so {3} is left as it is; replace it with `sluice check --batch {0}`, or keep it with "
      "`sluice skip {1} --batch {0} --reason TEXT`",
      batch, table.spec.name, problem, place.name);
}

}  // namespace sluice
