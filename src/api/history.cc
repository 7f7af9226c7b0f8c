#include "sluice/history.h"

#include <algorithm>
#include <set>

#include "api/history_view.h"
#include "base/fail.h"
#include "base/suggest.h"
#include "base/text.h"
#include "history/anomalies.h"
#include "history/batches.h"
#include "history/scans.h"
#include "history/timeline.h"
#include "history/waivers.h"
#include "plan/masks.h"

namespace sluice {
namespace {

/// Rows must not outlast their time just because the scans have stopped. Whoever may only read leaves them.
void delete_expired_rows_if_allowed(const HistoryView& view) {
  try {
    history::Transaction transaction(view.database(), history::Access::Write);
    history::delete_expired_rows(view.database(), view.reader().present);
    transaction.commit();
  } catch (const Error&) {
    return;
  }
}

template <typename Work>
auto reading(const HistoryOptions& options, Work work) {
  const HistoryView view(options, history::Access::Read);
  std::optional<history::Transaction> transaction(std::in_place, view.database(), history::Access::Read);
  view.require_suite();
  auto answer = work(view);
  if (history::has_expired_rows(view.database(), view.reader().present)) {
    transaction.reset();
    delete_expired_rows_if_allowed(view);
  }
  return answer;
}

template <typename Work>
auto writing(const HistoryOptions& options, Work work) {
  const HistoryView view(options, history::Access::Write);
  history::Transaction transaction(view.database(), history::Access::Write);
  view.require_suite();
  auto answer = work(view);
  transaction.commit();
  return answer;
}

/// A mask that is mistyped would show what it was meant to hide.
void require_masks_to_match(const std::vector<std::string>& masks, const std::vector<SourceRecord>& rows) {
  std::set<std::string> columns;
  for (const SourceRecord& row : rows) {
    for (const auto& [column, cell] : row.values) columns.insert(column);
    for (const SourceRecord& other : row.beside) {
      for (const auto& [column, cell] : other.values) columns.insert(column);
    }
  }
  for (const std::string& mask : masks) {
    const auto is_hidden = [hidden = Masks({mask})](const std::string& column) { return hidden.touches(column); };
    if (!columns.empty() && std::ranges::none_of(columns, is_hidden))
      fail("the mask {} matches no column of these rows{}", quote(mask),
           offer_near_name(mask, {columns.begin(), columns.end()}));
  }
}

std::vector<SourceRecord> rows_in(const Result& result) {
  std::vector<SourceRecord> rows;
  for (const TableResult& table : result.tables) {
    for (const Anomaly& anomaly : table.anomalies) std::ranges::copy(anomaly.source_records, std::back_inserter(rows));
  }
  return rows;
}

template <typename Change>
std::vector<TrackedAnomaly> change_each(const HistoryOptions& options, const std::vector<int64_t>& ids, Change change) {
  return writing(options, [&](const HistoryView& view) {
    return history::change_anomalies(view.database(), ids, view.scope(), view.reader(),
                                     [&](int64_t id) { change(view, id); });
  });
}

}  // namespace

Result History::show(std::optional<int64_t> scan) const {
  return reading(options_, [&](const HistoryView& view) {
    const history::Scope& scope = view.scope();
    if (!scan) scan = history::last_scan(view.database(), scope);
    if (!scan) {
      fail("{} has no scan{}{}{}", view.database().name(),
           scope.table.empty() ? "" : " of a table named " + quote(scope.table), scope.suite ? " of this suite" : "",
           scope.env.empty() ? " that was run with no --env" : " in the env " + quote(scope.env));
    }
    Result result = history::result_of_scan(view.database(), *scan, scope, view.reader());
    if (!options_.mask.empty()) require_masks_to_match(options_.mask, rows_in(result));
    return result;
  });
}

PastScans History::scans(int64_t most) const {
  return reading(options_,
                 [&](const HistoryView& view) { return history::past_scans(view.database(), view.scope(), most); });
}

std::vector<std::string> History::accept(int64_t scan) {
  return writing(options_,
                 [&](const HistoryView& view) { return history::accept(view.database(), scan, view.scope()); });
}

std::vector<BatchStanding> History::batches() const {
  return reading(options_,
                 [&](const HistoryView& view) { return history::list_batches(view.database(), view.scope()); });
}

std::vector<BatchStanding> History::skip(const std::string& batch, const std::string& reason) {
  return writing(options_, [&](const HistoryView& view) {
    return history::skip_batches(view.database(), view.scope(), batch, reason, view.reader().present);
  });
}

AnomalyPage History::anomalies(const AnomalyQuery& query) const {
  return reading(options_, [&](const HistoryView& view) {
    return history::list_anomalies(view.database(), view.scope(), query, view.reader());
  });
}

TrackedAnomaly History::anomaly(int64_t id) const {
  return reading(options_, [&](const HistoryView& view) {
    TrackedAnomaly anomaly = history::anomalies_numbered(view.database(), {id}, view.scope(), view.reader()).at(0);
    require_masks_to_match(options_.mask, anomaly.source_records);
    anomaly.timeline = history::timeline_of(view.database(), id);
    return anomaly;
  });
}

std::vector<TrackedAnomaly> History::triage(const std::vector<int64_t>& ids, const TriageRequest& request) {
  const AnomalyEvent event = history::event_of(request);
  return change_each(options_, ids, [&](const HistoryView& view, int64_t id) {
    history::add_event(view.database(), id, event, view.reader().present);
  });
}

std::vector<TrackedAnomaly> History::undo(const std::vector<int64_t>& ids) {
  return change_each(options_, ids, [](const HistoryView& view, int64_t id) {
    history::undo_last_change(view.database(), id, view.reader().present);
  });
}

GrantedWaiver History::waive(const WaiverRequest& request) {
  return writing(options_, [&](const HistoryView& view) {
    return history::grant_waiver(view.database(), view.scope(), request, view.reader());
  });
}

std::vector<GrantedWaiver> History::waivers(bool with_ended) const {
  return reading(options_, [&](const HistoryView& view) {
    return history::list_waivers(view.database(), view.scope(), with_ended, view.reader());
  });
}

GrantedWaiver History::revoke(const std::string& check_or_number) {
  return writing(options_, [&](const HistoryView& view) {
    return history::revoke_waiver(view.database(), view.scope(), check_or_number, view.reader());
  });
}

}  // namespace sluice
