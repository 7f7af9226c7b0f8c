#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "report/format.h"
#include "report/listing.h"
#include "report/page.h"
#include "report/text_rows.h"
#include "report/tracked_anomalies.h"

namespace sluice {
namespace {

Ink ink_of(AnomalyStatus status) {
  switch (status) {
    case AnomalyStatus::Active:
      return Ink::Bad;
    case AnomalyStatus::Acknowledged:
      return Ink::Warning;
    case AnomalyStatus::Resolved:
      return Ink::Good;
    case AnomalyStatus::Invalid:
    case AnomalyStatus::Discarded:
      return Ink::Faint;
  }
  unreachable();
}

std::string scans_of(const TrackedAnomaly& anomaly) {
  if (anomaly.first_scan == anomaly.last_scan) return format("found in scan #{}", anomaly.last_scan);
  return format("found in {}, from #{} to #{}", grouped(anomaly.occurrences, "scan"), anomaly.first_scan,
                anomaly.last_scan);
}

void write_summary(Page& page, const TrackedAnomaly& anomaly, bool names_its_suite) {
  const std::string assignee = anomaly.assignee.empty() ? "" : ", assigned to " + anomaly.assignee;
  const std::string whose = whose_past(names_its_suite ? anomaly.suite : "", anomaly.env);
  page.line(0,
            {{format("Anomaly {}  ", anomaly.id), Ink::Strong},
             {std::string(to_string(anomaly.status)), ink_of(anomaly.status)},
             {assignee},
             {anomaly.batch.empty() ? "" : "  batch " + anomaly.batch},
             {"  " + scans_of(anomaly), Ink::Faint},
             {whose.empty() ? "" : "  " + whose, Ink::Faint}},
            2);
  for (const FailedCheck& failed : anomaly.failed_checks)
    page.line(2, {{failed.check, Ink::Strong}, {"  " + failed.message}}, kDetailIndent);
  page.line(2, {{anomaly.description, Ink::Faint}}, kDetailIndent);
}

std::string count_of(const AnomalyPage& anomalies) {
  if (anomalies.total == 0) return "No anomalies to show.";
  const std::string all = grouped(anomalies.total) + (anomalies.total == 1 ? " anomaly" : " anomalies");
  if (anomalies.items.size() == anomalies.total) return all + ".";
  return format("This page has {} of {}.", grouped(anomalies.items.size()), all);
}

void write_kept_rows(Page& page, const std::vector<SourceRecord>& records) {
  if (records.empty()) {
    page.line(0, {{"The history has no rows of it. Its rule shows none, or `keep_records` has run out.", Ink::Faint}});
    return;
  }
  std::vector<ShownRow> rows;
  for (const SourceRecord& record : records) rows.push_back({.record = &record});
  page.line(0, {{"Rows", Ink::Strong}});
  write_rows(page, rows);
}

/// What a person set.
std::string changes_of(const AnomalyEvent& event) {
  std::vector<std::string> changes;
  if (event.status) changes.push_back(format("made it {}", to_string(*event.status)));
  if (event.assignee) changes.push_back("assigned it to " + (event.assignee->empty() ? "nobody" : *event.assignee));
  return join_words(changes);
}

std::string words_for(const AnomalyEvent& event) {
  const std::string in_scan = event.scan ? format(" in scan #{}", *event.scan) : "";
  const std::string changes = changes_of(event);
  switch (event.kind) {
    case AnomalyEvent::Kind::Opened:
    case AnomalyEvent::Kind::Returned:
    case AnomalyEvent::Kind::Grew:
    case AnomalyEvent::Kind::Recovered:
      return format("{}{}", to_string(event.kind), in_scan);
    case AnomalyEvent::Kind::Triaged:
      return format("{} {}", event.user, changes.empty() ? "commented" : changes);
    case AnomalyEvent::Kind::Undid:
      return format("{} undid a change{}", event.user, changes.empty() ? "" : ", which " + changes);
  }
  unreachable();
}

void write_timeline(Page& page, const std::vector<AnomalyEvent>& timeline) {
  page.line(0, {{"Timeline", Ink::Strong}});
  for (const AnomalyEvent& event : timeline) {
    const std::string comment = event.comment.empty() ? "" : ": " + event.comment;
    page.line(2,
              {{event.at + "  ", Ink::Faint},
               {words_for(event) + comment, event.is_undone ? Ink::Faint : Ink::Plain},
               {event.is_undone ? " (undone)" : "", Ink::Faint}},
              event.at.size() + 4);
  }
}

}  // namespace

std::string anomalies_as_text(const AnomalyPage& anomalies, const Terminal& terminal) {
  const bool are_of_several_suites = std::ranges::any_of(
      anomalies.items, [&](const TrackedAnomaly& anomaly) { return anomaly.suite != anomalies.items.front().suite; });
  Page page(terminal);
  for (const TrackedAnomaly& anomaly : anomalies.items) {
    write_summary(page, anomaly, are_of_several_suites);
    page.gap();
  }
  page.line(0, {{count_of(anomalies)}});
  return page.text();
}

std::string anomaly_as_text(const TrackedAnomaly& anomaly, const Terminal& terminal) {
  Page page(terminal);
  write_summary(page, anomaly, true);
  page.gap();
  write_kept_rows(page, anomaly.source_records);
  page.gap();
  write_timeline(page, anomaly.timeline);
  return page.text();
}

}  // namespace sluice
