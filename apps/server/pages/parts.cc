#include "server/pages/parts.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "history/present.h"
#include "report/chart_scale.h"
#include "report/format.h"
#include "server/pages/badges.h"
#include "server/pages/layout.h"
#include "value/time.h"

namespace sluice::server {
namespace {

constexpr int64_t kMinute = 60;
constexpr int64_t kHour = 60 * kMinute;
constexpr int64_t kDay = 24 * kHour;

std::string span_in_words(int64_t seconds) {
  if (seconds < kHour) return counted(seconds / kMinute, "minute");
  if (seconds < 2 * kDay) return counted(seconds / kHour, "hour");
  return grouped((seconds + kDay / 2) / kDay, "day");
}

std::string age_in_words(int64_t seconds) {
  if (seconds <= -kMinute) return "in " + span_in_words(-seconds);
  if (seconds < 0) return "in under a minute";
  return seconds < kMinute ? "just now" : span_in_words(seconds) + " ago";
}

}  // namespace

View moment_view(const std::string& time) {
  const Value moment = parse_moment(time, Zone());
  if (!moment.present()) return nullptr;
  const int64_t age = history::seconds_on_clock() - static_cast<int64_t>(moment.exact / kNanosPerSecond);
  return {{"iso", time}, {"age", age_in_words(age)}, {"exact", date_label(time).whole() + " UTC"}};
}

View pager_view(const Request& request, const Paging& paging, uint64_t total) {
  const auto count = static_cast<int64_t>(total);
  const int64_t end = std::min(paging.offset + paging.limit, count);
  if (paging.offset == 0 && end == count) return nullptr;

  const auto url_from = [&](int64_t offset) {
    return url_with(request, "offset", offset > 0 ? std::to_string(offset) : "");
  };
  View view{{"place", format("None of {}", grouped(total))}, {"previous", nullptr}, {"next", nullptr}};
  if (paging.offset < end)
    view["place"] = format("{}–{} of {}", grouped(paging.offset + 1), grouped(end), grouped(total));
  if (paging.offset > 0) view["previous"] = url_from(std::min(paging.offset, count) - paging.limit);
  if (end < count) view["next"] = url_from(end);
  return view;
}

View select_view(const std::string& key, const std::string& label, std::vector<Choice> choices,
                 const std::string& chosen) {
  if (!chosen.empty() && std::ranges::find(choices, chosen, &Choice::value) == choices.end())
    choices.push_back({chosen, chosen});
  View options = View::array();
  for (const Choice& choice : choices)
    options.push_back({{"value", choice.value}, {"text", choice.text}, {"is_chosen", choice.value == chosen}});
  return {{"key", key}, {"label", label}, {"options", std::move(options)}};
}

std::vector<Choice> with_statuses(std::vector<Choice> choices, std::string_view kind) {
  for (const AnomalyStatus status : anomaly_statuses_named(kind))
    choices.push_back({std::string(to_string(status)), badge_of(status)["text"]});
  return choices;
}

std::string url_with(const Request& request, const std::string& key, const std::string& value) {
  std::vector<std::string> pairs;
  for (const auto& [name, given] : request.query) {
    if (name != key && name != "offset") pairs.push_back(format("{}={}", url_encoded(name), url_encoded(given)));
  }
  if (!value.empty()) pairs.push_back(format("{}={}", key, url_encoded(value)));

  std::string url;
  for (const std::string& segment : request.segments) url += "/" + url_encoded(segment);
  return pairs.empty() ? url : format("{}?{}", url, join(pairs, "&"));
}

std::string foreign_past_of(const Workspace& workspace, const TableKey& table) {
  std::vector<std::string> words;
  if (table.suite != workspace.suite_key()) words.push_back(table.suite.empty() ? "no suite" : "suite " + table.suite);
  if (table.env != workspace.options().env) words.push_back(table.env.empty() ? "no env" : "env " + table.env);
  return join(words, ", ");
}

View table_link_view(const Workspace& workspace, const TableKey& table) {
  return {{"name", table.name},
          {"url", url_of_table(workspace, table)},
          {"whose", text_or_null(foreign_past_of(workspace, table))}};
}

TableKey table_in(const Request& request, const Workspace& workspace) {
  const Query query(request, {"suite", "env"});
  return table_key(workspace, request.captures.at("name"), query.text_if_any("suite"), query.text_if_any("env"));
}

}  // namespace sluice::server
