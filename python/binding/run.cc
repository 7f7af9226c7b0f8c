#include "sluice/run.h"

#include <tuple>
#include <utility>

#include "binding.h"

namespace sluice::binding {
namespace {

/// A commit runs to its end in spite of Ctrl-C, so the interruption must say what has been written.
void check_signals_after(const Result& result) {
  if (result.written.empty()) return;
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() == 0) return;
  nb::python_error interruption;
  interruption.value().attr("add_note")(already_written(result));
  interruption.restore();
  throw nb::python_error();
}

Run run(const Suite& suite, const std::vector<Data>& data, Options options, bool failing_rows, bool split) {
  options.on_progress = check_signals;
  const nb::gil_scoped_release released;
  Run finished = run_suite(suite, data, options, {.failing_rows = failing_rows, .split = split});
  check_signals_after(finished.result());
  return finished;
}

Result readmit_rows(const Suite& suite, const std::string& fixed, Options options) {
  options.on_progress = check_signals;
  const nb::gil_scoped_release released;
  Result result = readmit(suite, fixed, options);
  check_signals_after(result);
  return result;
}

std::vector<std::string> errors_of(const Result& result) {
  // If a `schema` check says why the others cannot run, it is the data that failed.
  if (result.errors_are_explained()) return {};
  std::vector<std::string> errors = result.errors();
  if (!result.written.empty()) errors.push_back(already_written(result));
  return errors;
}

void define_finished_scan(nb::module_& module) {
  nb::class_<Result>(module, "PastScan")
      .def_ro("success", &Result::success)
      .def("errors", errors_of)
      .def("warnings", [](const Result& self) { return self.warnings; })
      .def("scans", [](const Result& self) { return self.scans; })
      .def(
          "render", [](const Result& self, Format format) { return render(self, format); },
          nb::call_guard<nb::gil_scoped_release>());
}

RowChoice choice_of(bool set_aside) { return set_aside ? RowChoice::SetAside : RowChoice::Failing; }

template <typename T>
nb::bytes as_bytes(const std::vector<T>& items) {
  return nb::bytes(items.data(), items.size() * sizeof(T));
}

auto rows_of(const Run& run, const Data& data, bool set_aside) {
  const FrameRows rows = run.rows(data, choice_of(set_aside));
  return std::tuple(as_bytes(rows.positions), as_bytes(rows.reasons), rows.reason_texts, as_bytes(rows.marks));
}

std::string rows_sql_of(const Run& run, const Data& data, bool set_aside) {
  return run.rows_sql(data, choice_of(set_aside));
}

void write_failed_rows_of(const Run& run, const std::string& path, const std::optional<std::string>& table) {
  const nb::gil_scoped_release released;
  run.write_failed_rows(path, table, check_signals);
}

std::pair<std::string, std::string> added_columns(const std::vector<std::string>& columns) {
  const AddedColumns added = added_columns_beside(columns);
  return {added.row, added.failed_checks};
}

void define_formats(nb::module_& module) {
  nb::enum_<Format>(module, "Format")
      .value("text", Format::Text)
      .value("json", Format::Json)
      .value("junit", Format::Junit)
      .value("markdown", Format::Markdown)
      .value("html", Format::Html);
}

void define_masks(nb::module_& module) {
  nb::class_<MaskedFields>(module, "Masks")
      .def(nb::init<>())
      .def("__bool__", [](const MaskedFields& self) { return !self.empty(); })
      .def("covers", &MaskedFields::covers)
      .def("touches", &MaskedFields::touches);
  module.def("may_have_mask", may_have_mask);
  module.attr("MASKED") = MaskedFields::placeholder();
}

}  // namespace

void check_signals(const Progress& /*progress*/) {
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

void define_run(nb::module_& module) {
  define_formats(module);
  define_masks(module);
  define_finished_scan(module);
  nb::class_<Run>(module, "Run")
      .def_prop_ro("success", [](const Run& self) { return self.result().success; })
      .def("errors", [](const Run& self) { return errors_of(self.result()); })
      .def("scans", [](const Run& self) { return self.result().scans; })
      .def("warnings", [](const Run& self) { return self.result().warnings; })
      .def("first_count", [](const Run& self) { return self.result().tables.at(0).checks.at(0).failed_rows; })
      .def("render", [](const Run& self, Format format) { return render(self.result(), format); })
      .def("checked_as", &Run::checked_as)
      .def("rows", rows_of)
      .def("rows_sql", rows_sql_of)
      .def("masks", &Run::masks)
      .def("write_failed_rows", write_failed_rows_of, nb::arg("path"), nb::arg("table").none());
  module.def("run", run, nb::arg("suite"), nb::arg("data"), nb::arg("options"), nb::arg("failing_rows"),
             nb::arg("split"));
  module.def("readmit", readmit_rows);
  module.def("report_failure", [](const Suite& suite, const std::vector<Data>& data, const Options& options,
                                  const std::string& why) { report_failure(suite, data, options, why); });
  module.def("record_failure", record_failure, nb::call_guard<nb::gil_scoped_release>());
  module.def("added_columns", added_columns);
}

}  // namespace sluice::binding
