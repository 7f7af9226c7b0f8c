#include "gate/outputs.h"

#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "publish/existing.h"
#include "report/format.h"

namespace sluice {
namespace {

using Role = Written::Role;

std::vector<Place> places_of(const OutputPlan::OfTable& table) {
  std::vector<Place> places;
  if (table.publish) places.push_back(table.publish->place);
  if (table.quarantine) places.push_back(table.quarantine->place);
  return places;
}

/// Quarantine goes first, so that no row is ever missing from both. What is only a report goes last.
int turn_of(Role role) {
  switch (role) {
    case Role::Quarantine:
      return 0;
    case Role::Published:
    case Role::Readmitted:
      return 1;
    case Role::FailedRows:
      return 2;
  }
  unreachable();
}

}  // namespace

Outputs::Outputs(const OutputPlan& plan, const PlannedSuite& suite, const Options& options, const Resources& resources)
    : plan_(plan), suite_(suite), options_(options), resources_(resources) {}

std::vector<std::string> Outputs::clear_up(bool writes_tables) const {
  std::vector<Place> all = plan_.reports;
  if (plan_.failed_rows) all.push_back(*plan_.failed_rows);
  std::vector<std::string> warnings;
  for (const OutputPlan::OfTable& table : plan_.tables) {
    const std::vector<Place> places = places_of(table);
    if (writes_tables) all.insert(all.end(), places.begin(), places.end());
    std::vector<std::string> names;
    for (const Place& place : places) {
      if (store_of(place).was_cut_short(place)) names.push_back(place.name);
    }
    if (names.empty()) continue;
    warnings.push_back(
        format("an earlier run's commit to {} was cut short: each of its outputs is whole, but only some may have been "
               "replaced",
               join_words(names)));
  }
  remove_abandoned_copies(all);
  return warnings;
}

std::vector<Place> Outputs::spare_foreign_reports() {
  std::vector<Place> places;
  for (size_t i = 0; i < plan_.reports.size(); ++i) {
    const Place& place = plan_.reports[i];
    if (!may_hold_data(place, report_format(options_.reports[i]))) continue;
    spared_.insert(i);
    places.push_back(place);
  }
  return places;
}

void Outputs::add(Written written, std::unique_ptr<Staged> staged) {
  written.path = staged->place().name;
  rows_.push_back({std::move(written), std::move(staged)});
}

void Outputs::stage_failed_rows(const std::vector<FailedRows>& failed) {
  const Place& place = *plan_.failed_rows;
  std::unique_ptr<Staged> file = store_of(place).stage_file(place);
  write_failed_rows(suite_, failed, options_.failed_rows, file->open(""), resources_);
  file->seal();
  uint64_t rows = 0;
  for (const FailedRows& of_table : failed) rows += of_table.rows().size();
  add({.role = Role::FailedRows, .rows = rows}, std::move(file));
}

void Outputs::stage_table(size_t table, const FailedRows& set_aside, uint64_t published_rows,
                          uint64_t quarantined_rows) {
  const PlannedTable& planned = suite_.tables[table];
  const OutputPlan::OfTable& paths = plan_.tables[table];
  Publication staged = stage_publication(planned, *paths.publish, paths.quarantine ? &*paths.quarantine : nullptr,
                                         set_aside, resources_);
  add({.role = Role::Published, .table = planned.spec.name, .rows = published_rows}, std::move(staged.published));
  if (!staged.quarantine) return;
  add({.role = Role::Quarantine, .table = planned.spec.name, .rows = quarantined_rows}, std::move(staged.quarantine));
  rows_.back().held =
      std::make_unique<HeldRows>(planned, plan_.masked, *rows_.back().staged, quarantined_rows, resources_);
}

std::vector<Written> Outputs::prepare() {
  std::ranges::stable_sort(rows_, {}, [](const Rows& rows) { return turn_of(rows.written.role); });
  std::vector<Place> destinations;
  for (const Rows& rows : rows_) {
    if (rows.written.role != Role::FailedRows) destinations.push_back(rows.staged->place());
  }
  lock_.emplace(std::move(destinations), resources_);
  std::vector<Written> all;
  for (Rows& rows : rows_) {
    rows.staged->prepare();
    rows.written.replaced = describe_existing(rows.staged->place());
    if (rows.held) rows.held->prepare(rows.written);
    all.push_back(rows.written);
  }
  return all;
}

void Outputs::stage_reports(const std::function<std::string(Format)>& report_in) {
  for (size_t i = 0; i < plan_.reports.size(); ++i) {
    if (spared_.contains(i)) continue;
    reports_.push_back(stage_small_file(plan_.reports[i], report_in(report_format(options_.reports[i]))));
    reports_.back()->prepare();
  }
}

void Outputs::commit_rows(std::vector<Written>& committed) {
  for (Rows& rows : rows_) {
    if (rows.held) {
      rows.held->commit();
    } else {
      rows.staged->commit();
    }
    committed.push_back(std::move(rows.written));
    rows.staged->sync();
    if (rows.held) rows.held->write_record();
  }
}

void Outputs::commit(std::vector<Written>& committed, const std::function<void()>& after_rows) {
  SLUICE_ASSERT(lock_.has_value());
  // Nothing may fail between a commit and the note of it.
  committed.reserve(rows_.size());
  lock_->mark_begun();
  try {
    commit_rows(committed);
  } catch (...) {
    if (committed.empty()) lock_->mark_not_begun();
    throw;
  }
  lock_->mark_finished();
  after_rows();
  for (const std::unique_ptr<Staged>& report : reports_) {
    report->commit();
    report->sync();
  }
}

}  // namespace sluice
