// A table's batches, and the figures that its monitors watch.
#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "report/batch_list.h"
#include "report/listing.h"
#include "server/api/routes.h"
#include "server/http/input.h"
#include "server/past/figures.h"

namespace sluice::server {
namespace {

constexpr int64_t kUsualPoints = 60;
constexpr int64_t kMostPoints = 400;

TableKey table_named_in(const Workspace& workspace, const Request& request, const Query& query) {
  return table_key(workspace, request.captures.at("name"), query.text_if_any("suite"), query.text_if_any("env"));
}

void write_batch(JsonWriter& json, const BatchStanding& batch) {
  json.begin_object(kSpaced);
  write_standing(json, batch);
  json.end_object();
}

Response get_batches(const Workspace& workspace, const Request& request) {
  const Query query(request, {"suite", "env", "limit", "offset"});
  std::vector<BatchStanding> batches =
      table_over_time(workspace, table_named_in(workspace, request, query), 1).state.batches;
  std::ranges::reverse(batches);
  JsonWriter json;
  begin_items(json);
  for (const BatchStanding& batch : query.paging().of(batches)) write_batch(json, batch);
  return Response::json(end_items(json, batches.size()));
}

void write_amount(JsonWriter& json, std::string_view key, std::optional<double> amount) {
  json.key(key).raw(amount && std::isfinite(*amount) ? format("{}", *amount) : "null");
}

void write_figure(JsonWriter& json, const FigureOverTime& figure) {
  json.begin_object(kLines);
  write_text(json, "figure", figure.phrase);
  json.key("group").begin_array(kSpaced);
  for (const Cell& cell : figure.group) json.cell(cell);
  json.end_array().key("trend").begin_array(kLines);
  for (const FigureOverTime::Point& point : figure.points) {
    json.begin_object(kSpaced).key("scan").number(point.scan);
    write_text_or_null(json, "batch", point.batch);
    json.key("at").string(point.time).key("status").string(to_string(point.status));
    write_amount(json, "observed", point.value);
    write_amount(json, "lowest", point.lowest);
    write_amount(json, "highest", point.highest);
    json.end_object();
  }
  json.end_array().end_object();
}

Response get_figures(const Workspace& workspace, const Request& request) {
  const Query query(request, {"suite", "env", "scans", "limit", "offset"});
  const int64_t most = query.number("scans", kUsualPoints, kMostPoints);
  if (most == 0) refuse_key("scans", "`scans` must be 1 or more");
  const TableOverTime table = table_over_time(workspace, table_named_in(workspace, request, query), 1);
  const auto check = std::ranges::find(table.checks, request.captures.at("check"), &CheckOverTime::handle);
  if (check == table.checks.end()) throw HttpError(404, "the table's last scan has no such check", "check");
  const std::vector<FigureOverTime> figures = figures_over_time(workspace, table.state.key, check->last.id, most);
  JsonWriter json;
  begin_items(json);
  for (const FigureOverTime& figure : query.paging().of(figures)) write_figure(json, figure);
  return Response::json(end_items(json, figures.size()));
}

}  // namespace

void add_batch_routes(Routes& routes, Service& service) {
  const auto workspace = std::cref(service.workspace);
  routes.push_back({"GET", "/api/v1/tables/{name}/batches", Role::Viewer,
                    service.answers.remembering(std::bind_front(get_batches, workspace))});
  routes.push_back({"GET", "/api/v1/tables/{name}/checks/{check}/figures", Role::Viewer,
                    service.answers.remembering(std::bind_front(get_figures, workspace))});
}

}  // namespace sluice::server
