#include "judge/waive.h"

#include <algorithm>

#include "suite/check_id.h"
#include "suite/rules/range.h"
#include "suite/rules/share.h"
#include "value/number.h"
#include "value/time.h"

namespace sluice {
namespace {

/// Negative, zero or positive. Empty if the two cannot be compared.
std::optional<int> order_of(const std::string& one, const std::string& other) {
  const Value first = parse_figure(one);
  const Value second = parse_figure(other);
  if (!first.present() || !second.present()) return std::nullopt;
  return compare(first, second, {});
}

bool are_alike(const Extent& one, const Extent& other) {
  return one.subject == other.subject && one.kind == other.kind && one.lower_is_worse == other.lower_is_worse;
}

bool has_only_known_faults(const Extent& limit, const Extent& found) {
  const auto is_known = [&](const std::string& fault) { return std::ranges::count(limit.faults, fault) > 0; };
  return std::ranges::all_of(found.faults, is_known);
}

/// Apart from their number. The limit holds them to no more than it knows.
bool covers_groups(const Extent& limit, const Extent& found) {
  if (found.lacks_a_figure && !limit.lacks_a_figure) return false;
  if (!limit.furthest.empty() && order_of(found.furthest, limit.furthest).value_or(1) > 0) return false;
  return limit.faults.empty() || (!found.faults.empty() && has_only_known_faults(limit, found));
}

bool covers(const Extent& limit, const Extent& found) {
  if (!are_alike(limit, found)) return false;
  const bool is_of_groups = limit.kind == extents::kFailedGroups;
  if (is_of_groups ? !covers_groups(limit, found) : !has_only_known_faults(limit, found)) return false;
  if (found.figure.empty()) return true;
  const std::optional<int> order = order_of(found.figure, limit.figure);
  if (!order) return false;
  return limit.lower_is_worse ? *order >= 0 : *order <= 0;
}

bool is_a_count(const Extent& extent) {
  return extent.kind == extents::kFailedRows || extent.kind == extents::kUnreadable ||
         extent.kind == extents::kNearMisses || extent.kind == extents::kFailedGroups;
}

/// Whether its figure could fail by being too low or by being too high.
bool has_two_sides(const Extent& extent) { return extent.kind == extents::kFigure || extent.kind == extents::kShare; }

bool takes_a_figure(const Extent& extent) {
  return is_a_count(extent) || has_two_sides(extent) || extent.kind == extents::kGap || extent.kind == extents::kNewest;
}

std::string figure_typed(const Extent& extent, const std::string& up_to, const Value& now) {
  if (extent.kind == extents::kShare) {
    const std::optional<Share> share = Share::parse(up_to);
    if (!share || share->exceeds_all()) fail("`up_to` must be a share such as 5%, not {}", quote(up_to));
    return to_text(share->fraction);
  }
  const Value figure = parse_figure(up_to);
  if (extent.kind == extents::kNewest) {
    if (figure.is_fixed_duration()) return to_text(Value::of(Kind::Timestamp, now.exact - figure.exact));
    if (!is_moment(figure.kind)) fail("`up_to` must be an ISO 8601 time or an age such as 3d, not {}", quote(up_to));
  } else if (is_a_count(extent)) {
    if (!std::ranges::all_of(up_to, is_digit) || !figure.present())
      fail("`up_to` must be a count of {}, not {}", extent.kind, quote(up_to));
  } else if (!figure.present() || (!extent.figure.empty() && !order_of(up_to, extent.figure))) {
    fail("`up_to` must be a figure like the check's own, not {}", quote(up_to));
  }
  return up_to;
}

/// For a check that holds: it is going to fail on the side where the limit lies.
bool lies_below(const std::string& limit, const CheckResult& seen) {
  const std::optional<int> order = order_of(limit, seen.extent.value().figure);
  if (order.value_or(0) == 0)
    fail("{} did not fail in the last scan, and `up_to` does not tell which way its figure may move", seen.name);
  return order < 0;
}

bool is_ten_times_worse(const std::string& figure, const std::string& earlier, bool lower_is_worse) {
  constexpr double kGrowth = 10;
  const Value now = parse_number(figure);
  const Value then = parse_number(earlier);
  if (!now.present() || !then.present() || to_double(then) <= 0) return false;
  return lower_is_worse ? to_double(now) * kGrowth <= to_double(then) : to_double(now) >= to_double(then) * kGrowth;
}

std::string groups_in_words(const Extent& limit) {
  if (limit.figure.empty()) return format("up to {} {}", kMasked, limit.kind);
  const std::string groups = limit.figure + (limit.figure == "1" ? " failed group" : " failed groups");
  const std::string which = limit.faults.empty() ? "up to " + groups : format("the {} seen", groups);
  return limit.furthest.empty() ? which : which + ", no further out";
}

std::optional<Extent> extent_of_finding(const Verdict& verdict) {
  if (!verdict.finding) return verdict.figures.extent;
  if (const auto* filter = std::get_if<FilterNearlyMatches>(&*verdict.finding))
    return Extent{extents::kNearMisses, std::to_string(filter->rows)};
  if (std::holds_alternative<NothingAsserted>(*verdict.finding)) return Extent{extents::kNoRows};
  if (std::holds_alternative<NotYetJudged>(*verdict.finding)) return Extent{extents::kNoBaseline};
  return verdict.figures.extent;
}

}  // namespace

std::optional<Extent> extent_of(const Check& check, const Verdict& verdict, bool table_is_empty) {
  const bool guards_emptiness = check.claim.fewest_rows > 0U && (table_is_empty || check.added);
  if (guards_emptiness) return std::nullopt;
  std::optional<Extent> extent = extent_of_finding(verdict);
  if (extent) extent->subject = subject_of(check.spec, check.claim.fields);
  return extent;
}

bool is_much_worse(const std::optional<Extent>& found, const Extent& earlier) {
  if (!found || !are_alike(*found, earlier)) return true;
  // Groups that were too many to name had no list.
  const bool had_list = earlier.kind != extents::kFailedGroups || !earlier.faults.empty();
  if (had_list && found->faults.size() > earlier.faults.size()) return true;
  if (found->lacks_a_figure && !earlier.lacks_a_figure) return true;
  return is_ten_times_worse(found->figure, earlier.figure, earlier.lower_is_worse) ||
         is_ten_times_worse(found->furthest, earlier.furthest, false);
}

void apply_waiver(const StandingWaiver& standing, const PlannedCheck& check, Verdict& verdict) {
  if (!verdict.finding) return;
  const std::optional<Extent>& found = verdict.figures.extent;
  if (found && found->subject != standing.limit.subject) {
    verdict.notes.push_back(format("waiver {} does not apply: the check has changed since", standing.waiver.id));
    return;
  }
  if (!found || !covers(standing.limit, *found)) {
    verdict.notes.push_back(format("waiver {} does not apply: it covers only {}", standing.waiver.id,
                                   limit_in_words(standing.limit, check.masked && verdict.figures.is_of_values)));
    return;
  }
  verdict.waiver = standing.waiver;
  if (verdict.status != Status::Quarantined) verdict.status = Status::Waived;
}

Extent limit_for(const CheckResult& seen, const std::string& up_to, const Value& now) {
  if (seen.status == Status::Error) fail("{} could not run in the last scan, and no waiver covers an error", seen.name);
  if (!seen.extent) {
    fail(
        "no waiver covers this failure of {}: an empty table, a table with none of its columns, and a wrong or "
        "grouped figure beside unreadable values always close the gate",
        seen.name);
  }
  Extent limit = *seen.extent;
  if (up_to.empty()) {
    if (seen.success) fail("{} did not fail in the last scan; say how far it may fail with --up-to", seen.name);
    if (takes_a_figure(limit) && limit.figure.empty())
      fail("the figure of {} is masked, so the history does not have it; give the {} to allow with --up-to", seen.name,
           limit.kind == extents::kFailedGroups ? "number of failed groups" : "worst");
    if (limit.kind == extents::kFaults && limit.faults.empty())
      fail("a mask hides how {} failed; scan again", seen.name);
    return limit;
  }
  if (!takes_a_figure(limit)) fail("{} has no figure for `up_to` to limit", seen.name);
  limit.figure = figure_typed(limit, up_to, now);
  if (limit.kind == extents::kFailedGroups)
    return {.kind = limit.kind, .figure = limit.figure, .subject = limit.subject, .lacks_a_figure = true};
  if (seen.success && has_two_sides(limit)) limit.lower_is_worse = lies_below(limit.figure, seen);
  return limit;
}

std::string limit_in_words(const Extent& limit, bool is_masked) {
  if (limit.kind == extents::kFaults) return format("the {} seen", counted(limit.faults.size(), "fault"));
  if (!takes_a_figure(limit)) return limit.kind;
  if (limit.kind == extents::kFailedGroups) return groups_in_words(limit);
  if (limit.kind == extents::kFailedRows && limit.figure == "1") return "1 failed row";
  if (is_a_count(limit)) return format("up to {} {}", limit.figure, limit.kind);
  const std::string figure = is_masked || limit.figure.empty() ? std::string(kMasked) : limit.figure;
  if (has_two_sides(limit))
    return format("a {} that is too {} to {}", limit.kind, limit.lower_is_worse ? "low, down" : "high, up", figure);
  return format("a {} {} to {}", limit.kind, limit.lower_is_worse ? "down" : "up", figure);
}

}  // namespace sluice
