#include "gate/aftermath.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "gate/named_paths.h"
#include "publish/existing.h"
#include "publish/failed_rows.h"
#include "publish/safety.h"
#include "report/format.h"
#include "store/store.h"

namespace sluice {
namespace {

/// The run has failed already, and that is the error to tell. Returns whether `step` worked.
template <typename Step>
bool attempt(Step step) {
  try {
    step();
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

/// Decides which of a failed run's paths may be touched.
class Aftermath {
 public:
  Aftermath(const NamedPaths& named, const PlannedSuite& planned, const Options& options)
      : named_(named), masked_(options.mask) {
    for (const std::string& path : named.suite_files) guard_.protect_file(path);
    guard_.protect_file(options.history);
    for (const PlannedTable& table : planned.tables) {
      guard_.protect_table(table);
      masked_.insert(masked_.end(), table.masked_fields.begin(), table.masked_fields.end());
    }
    for (const auto& source : named.sources) attempt([&] { guard_.protect_source(source.where); });
    for (const auto& destination : named.destinations) attempt([&] { guard_.reserve(Place(destination.path)); });
  }

  void remove_failed_rows(const std::string& path) {
    require_failed_rows_format(path);
    const Place place = safe_place(path);
    if (is_taken(place) && named_.may_hide_destination(path)) {
      remarks_.push_back(left_alone(place));
    } else if (const std::optional<std::string> remark = clear_failed_rows(place)) {
      remarks_.push_back(*remark);
    }
  }

  void add_report(const std::string& path) {
    const Format kind = report_format(path);
    const Place place = safe_place(path);
    if (holds_held_rows(place) || may_hold_data(place, kind)) {
      if (is_taken(place)) remarks_.push_back(left_alone(place));
      return;
    }
    reports_.emplace_back(place, kind);
  }

  /// Returns the error as they give it.
  [[nodiscard]] std::string write_reports(Result result) const {
    if (!remarks_.empty()) result.error += format(" ({})", join(remarks_, "; "));
    for (const auto& [place, kind] : reports_) {
      Result told = result;
      // After a commit, the report that is there may be this run's own.
      if (is_taken(place) && result.written.empty())
        told.warnings.emplace_back("this replaces the report of an earlier run");
      // On a full disk, no report is better than the last run's.
      const bool written = attempt([&] { replace_file(place, render(told, kind)); });
      if (!written) remove_file(place);
    }
    return result.error;
  }

 private:
  /// Its name has no folders, since a suite that does not load cannot say which of them are masked.
  [[nodiscard]] Place safe_place(const std::string& path) const {
    Place place(path);
    place.name = shown_location(std::filesystem::path(path).filename().string(), masked_);
    guard_.require_safe(place);
    return place;
  }

  const NamedPaths& named_;
  std::vector<std::string> masked_;
  OutputGuard guard_;
  std::vector<std::pair<Place, Format>> reports_;
  std::vector<std::string> remarks_;
};

}  // namespace

std::string left_alone(const Place& place) {
  return format("{} is left as it was, since it may not be Sluice's own output", place.name);
}

bool holds_other_than_failed_rows(const Place& place) { return is_taken(place) && !holds_failed_rows(place); }

std::optional<std::string> clear_failed_rows(const Place& place) {
  if (!is_taken(place)) return std::nullopt;
  if (!holds_failed_rows(place)) return left_alone(place);
  remove_file(place);
  return format("{} held an earlier run's failed rows, and was removed", place.name);
}

std::string leave_failure(const Result& result, const NamedPaths& named, const PlannedSuite& planned,
                          const Options& options) {
  const bool wrote_failed_rows =
      std::ranges::find(result.written, Written::Role::FailedRows, &Written::role) != result.written.end();
  const bool may_be_stale = !options.failed_rows.empty() && !wrote_failed_rows;
  std::string error = result.error;
  if (options.reports.empty() && !may_be_stale) return error;
  attempt([&] {
    Aftermath aftermath(named, planned, options);
    if (may_be_stale) attempt([&] { aftermath.remove_failed_rows(options.failed_rows); });
    for (const std::string& path : options.reports) attempt([&] { aftermath.add_report(path); });
    error = aftermath.write_reports(result);
  });
  return error;
}

}  // namespace sluice
