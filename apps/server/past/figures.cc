#include "server/past/figures.h"

#include <algorithm>
#include <map>

#include "history/snapshots.h"
#include "judge/snapshots.h"
#include "server/past/known_tables.h"

namespace sluice::server {
namespace {

std::string time_of_snapshot(const history::Database& database, const history::ChartedSnapshot& charted) {
  if (!charted.batch.empty() && charted.wall_time) return history::time_text(*charted.wall_time);
  const std::optional<history::Row> row =
      database.first_row("SELECT started_at FROM scans WHERE id = ?1", charted.scan);
  return row ? row->text(0) : "";
}

/// One for each group that the last snapshot has.
std::vector<FigureOverTime> figures_in(const history::Database& database,
                                       const std::vector<history::ChartedSnapshot>& snapshots) {
  const Snapshot& last = snapshots.back().snapshot;
  std::vector<FigureOverTime> figures;
  std::map<std::vector<std::string>, size_t> positions;
  for (const Snapshot::Entry& entry : last.entries) {
    if (!positions.try_emplace(entry.key, figures.size()).second) continue;
    FigureOverTime& figure = figures.emplace_back(last.phrase);
    std::ranges::transform(entry.key, std::back_inserter(figure.group), shown_key_part);
  }
  for (const history::ChartedSnapshot& charted : snapshots) {
    const std::string time = time_of_snapshot(database, charted);
    for (const Snapshot::Entry& entry : charted.snapshot.entries) {
      const auto position = positions.find(entry.key);
      if (position == positions.end()) continue;
      figures[position->second].points.push_back(
          {charted.scan, charted.batch, time, entry.status, entry.value, entry.lowest, entry.highest});
    }
  }
  return figures;
}

}  // namespace

std::vector<FigureOverTime> figures_over_time(const Workspace& workspace, const TableKey& table,
                                              const std::string& check_id, int64_t most) {
  std::vector<FigureOverTime> figures;
  workspace.read([&](const Visit& visit) {
    figures.clear();
    const std::optional<history::Lineage> lineage = known_table(workspace, visit.database, table).lineage;
    if (!lineage) return;
    const std::optional<history::MaskedFields> masks = visit.reader.masks_of(*lineage);
    if (!masks) return;
    for (const auto& snapshots :
         history::snapshots_of_check(visit.database, lineage->id, check_id, most, masks->with(lineage->masks)))
      std::ranges::move(figures_in(visit.database, snapshots), std::back_inserter(figures));
  });
  std::ranges::stable_partition(
      figures, [](const FigureOverTime& figure) { return figure.points.back().status == Status::Warned; });
  return figures;
}

}  // namespace sluice::server
