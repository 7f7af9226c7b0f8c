// Anomalies and waivers go out as the JSON that the command prints.
#include "sluice/history.h"

#include <utility>

#include "binding.h"

namespace sluice::binding {
namespace {

std::string as_page(std::vector<TrackedAnomaly> anomalies) {
  const uint64_t total = anomalies.size();
  return render(AnomalyPage{std::move(anomalies), total}, Format::Json);
}

/// The page, and its warning.
std::pair<std::string, std::string> anomalies(const History& history, const std::vector<std::string>& words,
                                              int64_t limit, int64_t offset, const std::optional<std::string>& type,
                                              const std::string& check, const std::optional<std::string>& assignee,
                                              const std::string& search, const std::string& owner) {
  AnomalyQuery query{
      .limit = limit, .offset = offset, .check = check, .assignee = assignee, .search = search, .owner = owner};
  if (type) query.type = anomaly_type_named(*type);
  for (const std::string& word : words) {
    for (const AnomalyStatus status : anomaly_statuses_named(word)) query.statuses.push_back(status);
  }
  const AnomalyPage page = history.anomalies(query);
  return {render(page, Format::Json), page.warning};
}

std::string scans(const History& history, int64_t most) { return render(history.scans(most), Format::Json); }

std::string anomaly(const History& history, int64_t id) { return render(history.anomaly(id), Format::Json); }

std::string triage(History& history, const std::vector<int64_t>& ids, const std::optional<std::string>& status,
                   const std::optional<std::string>& assignee, const std::string& comment) {
  TriageRequest request{.assignee = assignee, .comment = comment};
  if (status) request.status = anomaly_status_named(*status);
  return as_page(history.triage(ids, request));
}

std::string undo(History& history, const std::vector<int64_t>& ids) { return as_page(history.undo(ids)); }

std::string waive(History& history, const std::string& check, const std::string& until, const std::string& reason,
                  const std::string& up_to, const std::string& batch) {
  const GrantedWaiver granted =
      history.waive({.check = check, .until = until, .reason = reason, .up_to = up_to, .batch = batch});
  return render(std::vector{granted}, Format::Json);
}

std::string waivers(const History& history, bool with_ended) {
  return render(history.waivers(with_ended), Format::Json);
}

std::string revoke(History& history, const std::string& check_or_number) {
  return render(std::vector{history.revoke(check_or_number)}, Format::Json);
}

std::string batches(const History& history) { return render(history.batches(), Format::Json); }

std::string skip(History& history, const std::string& batch, const std::string& reason) {
  return render(history.skip(batch, reason), Format::Json);
}

}  // namespace

void define_history(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> released;
  nb::class_<HistoryOptions>(module, "HistoryOptions")
      .def(nb::init<>())
      .def_rw("suite", &HistoryOptions::suite)
      .def_rw("history", &HistoryOptions::history)
      .def_rw("env", &HistoryOptions::env)
      .def_rw("table", &HistoryOptions::table)
      .def_rw("mask", &HistoryOptions::mask)
      .def_rw("var", &HistoryOptions::vars)
      .def_rw("now", &HistoryOptions::now)
      .def_rw("user", &HistoryOptions::user);
  nb::class_<History>(module, "History")
      .def(nb::init<HistoryOptions>())
      .def("show", &History::show, nb::arg("scan").none(), released)
      .def("scans", scans, released)
      .def("accept", &History::accept, released)
      .def("batches", batches, released)
      .def("skip", skip, released)
      .def("anomalies", anomalies, nb::arg("statuses"), nb::arg("limit"), nb::arg("offset"), nb::arg("type").none(),
           nb::arg("check"), nb::arg("assignee").none(), nb::arg("search"), nb::arg("owner"), released)
      .def("anomaly", anomaly, released)
      .def("triage", triage, nb::arg("ids"), nb::arg("status").none(), nb::arg("assignee").none(), nb::arg("comment"),
           released)
      .def("undo", undo, released)
      .def("waive", waive, released)
      .def("waivers", waivers, released)
      .def("revoke", revoke, released);
}

}  // namespace sluice::binding
