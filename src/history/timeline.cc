#include "history/timeline.h"

#include "base/fail.h"
#include "base/text.h"
#include "history/anomaly_groups.h"
#include "history/refusal.h"

namespace sluice::history {
namespace {

using EventKind = AnomalyEvent::Kind;

/// It is part of an index.
constexpr size_t kLongestAssignee = 200;

EventKind kind_named(const std::string& name) {
  for (const EventKind kind :
       {EventKind::Opened, EventKind::Returned, EventKind::Grew, EventKind::Recovered, EventKind::Undid}) {
    if (to_string(kind) == name) return kind;
  }
  return EventKind::Triaged;
}

std::optional<AnomalyStatus> status_in(const Row& row, size_t column) {
  const std::optional<std::string> name = row.text_if_any(column);
  if (!name) return std::nullopt;
  return anomaly_status_named(*name);
}

std::optional<std::string_view> name_of(std::optional<AnomalyStatus> status) {
  if (!status) return std::nullopt;
  return to_string(*status);
}

}  // namespace

void refuse_unknown_anomaly(const Database& database, int64_t anomaly) {
  refuse("id", format("{} has no anomaly {}", database.name(), anomaly));
}

AnomalyEvent event_of(const TriageRequest& request) {
  AnomalyEvent event{
      .kind = EventKind::Triaged, .status = request.status, .comment = escape_bad_bytes(request.comment)};
  if (request.assignee) event.assignee = escape_bad_bytes(trim_unicode(*request.assignee));
  if (count_code_points(event.assignee.value_or("")) > kLongestAssignee)
    refuse("assignee", format("`assignee` is longer than {} characters", kLongestAssignee));
  if (!event.status && !event.assignee && event.comment.empty())
    refuse("", "there is nothing to change: give a status, an assignee or a comment");
  return event;
}

void add_event(const Database& database, int64_t anomaly, AnomalyEvent event, const Present& present) {
  const std::optional<Row> row = database.first_row(
      "SELECT lineage, status, assignee, events, check_ids, is_record FROM anomalies WHERE id = ?1", anomaly);
  if (!row) refuse_unknown_anomaly(database, anomaly);
  const AnomalyStatus old_status = anomaly_status_named(row->text(1));
  const std::string old_assignee = row->text(2);
  if (event.status == old_status) event.status.reset();
  if (event.assignee == old_assignee) event.assignee.reset();
  const bool says_nothing = !event.status && !event.assignee && event.comment.empty();
  if (event.kind == EventKind::Triaged && says_nothing) return;

  const int64_t number = row->number(3) + 1;
  database("INSERT INTO anomaly_events VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, 0)", anomaly, number,
           to_string(event.kind), time_text(present.now), present.user, event.scan, to_string(old_status),
           name_of(event.status), old_assignee, event.assignee, event.comment);
  database("UPDATE anomalies SET events = ?2, assignee = ?3 WHERE id = ?1", anomaly, number,
           event.assignee.value_or(old_assignee));
  if (event.status || event.assignee) {
    AnomalyGroup group{row->number(0), old_status, row->text(4), row->truth(5), old_assignee};
    add_to_group(database, group, -1);
    group.status = event.status.value_or(old_status);
    group.assignee = event.assignee.value_or(old_assignee);
    add_to_group(database, group, 1);
  }
  if (!event.status) return;
  // One that is opened again by hand waits for the next pass.
  const bool is_open = event.status == AnomalyStatus::Active || event.status == AnomalyStatus::Acknowledged;
  database("UPDATE anomalies SET status = ?2, is_live = CASE WHEN ?3 = 1 THEN 1 ELSE is_live END WHERE id = ?1",
           anomaly, to_string(*event.status), is_open);
}

void undo_last_change(const Database& database, int64_t anomaly, const Present& present) {
  const std::optional<Row> last =
      database.first_row(R"(
    SELECT number, CASE WHEN status IS NOT NULL THEN old_status END, CASE WHEN assignee IS NOT NULL THEN old_assignee END
    FROM anomaly_events WHERE anomaly = ?1 AND is_undone = 0 AND kind <> ?2 AND (kind = ?3 OR status IS NOT NULL)
    ORDER BY number DESC LIMIT 1)",
                         anomaly, to_string(EventKind::Undid), to_string(EventKind::Triaged));
  if (!last) {
    if (timeline_of(database, anomaly).empty()) refuse_unknown_anomaly(database, anomaly);
    refuse("undo", format("anomaly {} has no change to undo", anomaly));
  }
  database("UPDATE anomaly_events SET is_undone = 1 WHERE anomaly = ?1 AND number = ?2", anomaly, last->number(0));
  add_event(database, anomaly,
            {.kind = EventKind::Undid, .status = status_in(*last, 1), .assignee = last->text_if_any(2)}, present);
}

std::vector<AnomalyEvent> timeline_of(const Database& database, int64_t anomaly) {
  std::vector<AnomalyEvent> events;
  for (const Row& row : database(R"(
      SELECT kind, happened_at, who, scan, status, assignee, comment, is_undone FROM anomaly_events
      WHERE anomaly = ?1 ORDER BY number)",
                                 anomaly)) {
    events.push_back({kind_named(row.text(0)), row.text(1), row.text(2), row.number_if_any(3), status_in(row, 4),
                      row.text_if_any(5), row.text(6), row.truth(7)});
  }
  return events;
}

}  // namespace sluice::history
