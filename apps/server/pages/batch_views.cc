#include "server/pages/batch_views.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <ranges>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "server/pages/badges.h"
#include "value/batch_name.h"

namespace sluice::server {
namespace {

using std::chrono::sys_days;
using std::chrono::year_month;
using std::chrono::year_month_day;
using Batches = std::vector<const BatchStanding*>;

constexpr size_t kMostMonths = 12;
constexpr size_t kMostBatchesListed = 100;
constexpr int64_t kSecondsInADay = 86'400;
constexpr size_t kDaysInAWeek = 7;
constexpr std::array kMonthNames = {"January", "February", "March",     "April",   "May",      "June",
                                    "July",    "August",   "September", "October", "November", "December"};

bool needs_a_look(const BatchStanding* batch) {
  using enum BatchStanding::State;
  return batch->state == Failed || batch->state == Error || batch->state == Absent;
}

/// Unset for a batch with no date, or one that is named as a whole month.
std::optional<sys_days> day_of_batch(const BatchStanding& batch) {
  const NamedBatch named = batch_named(batch.batch);
  if (!named.start || !named.end || *named.end - *named.start > kSecondsInADay) return std::nullopt;
  return std::chrono::floor<std::chrono::days>(std::chrono::sys_seconds(std::chrono::seconds(*named.start)));
}

year_month month_of_day(sys_days day) {
  const year_month_day date(day);
  return date.year() / date.month();
}

std::string words_for_batch(const BatchStanding& batch) {
  std::string words = format("{}: {}", batch.batch, to_string(batch.state));
  if (batch.rows) words += ", " + grouped(*batch.rows, "row");
  if (batch.failed_checks > 0) words += format(", {} did not hold", grouped(batch.failed_checks, "check"));
  if (!batch.reason.empty()) words += format(" ({}: {})", batch.skipped_by, batch.reason);
  return words;
}

/// A day of several batches stands for the last that needs a look, or else for its last.
View day_view(unsigned number, const Batches& batches) {
  const auto troubled = std::find_if(batches.rbegin(), batches.rend(), needs_a_look);
  const BatchStanding& shown = troubled != batches.rend() ? **troubled : *batches.back();
  const std::string others = batches.size() > 1 ? format("; the day has {} batches", batches.size()) : "";
  return {{"number", number},
          {"look", badge_of(shown.state)["look"]},
          {"scan", shown.scan ? View(*shown.scan) : View()},
          {"words", words_for_batch(shown) + others}};
}

/// Its weeks start on Monday, and a cell outside the month is null.
View month_view(year_month month, const std::map<sys_days, Batches>& by_day) {
  const sys_days first = month / 1;
  std::vector<View> cells(std::chrono::weekday(first).iso_encoding() - 1);
  for (sys_days day = first; month_of_day(day) == month; day += std::chrono::days(1)) {
    const auto number = static_cast<unsigned>(year_month_day(day).day());
    cells.push_back(by_day.contains(day) ? day_view(number, by_day.at(day))
                                         : View{{"number", number}, {"look", nullptr}});
  }
  while (cells.size() % kDaysInAWeek != 0) cells.emplace_back();
  View weeks = View::array();
  for (size_t i = 0; i < cells.size(); ++i) {
    if (i % kDaysInAWeek == 0) weeks.push_back(View::array());
    weeks.back().push_back(std::move(cells[i]));
  }
  return {{"name",
           format("{} {}", kMonthNames.at(static_cast<unsigned>(month.month()) - 1), static_cast<int>(month.year()))},
          {"weeks", std::move(weeks)}};
}

/// Those that need a look come first, and then the latest.
View listed_batches_view(Batches batches) {
  std::ranges::reverse(batches);
  std::ranges::stable_partition(batches, needs_a_look);
  View links = View::array();
  for (const BatchStanding* batch : batches | std::views::take(kMostBatchesListed))
    links.push_back(batch_link_view(batch->batch, batch->scan, badge_of(batch->state)));
  return links;
}

View batch_counts_view(const std::vector<BatchStanding>& batches) {
  std::map<BatchStanding::State, uint64_t> counts;
  for (const BatchStanding& batch : batches) ++counts[batch.state];
  View badges = View::array();
  for (const auto& [state, count] : counts)
    badges.push_back({{"look", badge_of(state)["look"]}, {"text", format("{} {}", grouped(count), to_string(state))}});
  return badges;
}

}  // namespace

View batches_view(const std::vector<BatchStanding>& batches) {
  if (batches.empty()) return nullptr;
  std::map<sys_days, Batches> by_day;
  std::set<year_month> months;
  for (const BatchStanding& batch : batches) {
    const std::optional<sys_days> day = day_of_batch(batch);
    if (!day) continue;
    by_day[*day].push_back(&batch);
    months.insert(month_of_day(*day));
  }
  while (months.size() > kMostMonths) months.erase(months.begin());
  View calendar = View::array();
  for (const year_month month : months) calendar.push_back(month_view(month, by_day));

  Batches listed;
  for (const BatchStanding& batch : batches) {
    const std::optional<sys_days> day = day_of_batch(batch);
    const bool has_own_cell = day && months.contains(month_of_day(*day)) && by_day.at(*day).size() == 1;
    if (!has_own_cell) listed.push_back(&batch);
  }
  View links = listed_batches_view(listed);
  const size_t unlisted = listed.size() - links.size();
  return {{"total", grouped(batches.size())},
          {"counts", batch_counts_view(batches)},
          {"months", std::move(calendar)},
          {"links", std::move(links)},
          {"unlisted", unlisted > 0 ? View(grouped(unlisted)) : View()}};
}

View batch_link_view(const std::string& name, std::optional<int64_t> scan, View badge) {
  return {{"name", name}, {"scan", scan ? View(*scan) : View()}, {"badge", std::move(badge)}};
}

}  // namespace sluice::server
