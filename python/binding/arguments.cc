#include "binding.h"
#include "sluice/sluice.h"

namespace sluice::binding {

void define_arguments(nb::module_& module) {
  nb::class_<Suite>(module, "Suite")
      .def_static("from_file", &Suite::from_file)
      .def_static("from_yaml", &Suite::from_yaml)
      .def_rw("path", &Suite::path)
      .def_rw("extra_checks", &Suite::extra_checks);
  nb::class_<Options>(module, "Options")
      .def(nb::init<>())
      .def_rw("table", &Options::table)
      .def_rw("settings", &Options::settings)
      .def_rw("mask", &Options::mask)
      .def_rw("vars", &Options::vars)
      .def_rw("now", &Options::now)
      .def_rw("scan_id", &Options::scan_id)
      .def_rw("max_record_anomalies", &Options::max_record_anomalies)
      .def_rw("max_source_records", &Options::max_source_records)
      .def_rw("reports", &Options::reports)
      .def_rw("failed_rows", &Options::failed_rows)
      .def_rw("dry_run", &Options::dry_run)
      .def_rw("strict", &Options::strict)
      .def_rw("history", &Options::history)
      .def_rw("no_history", &Options::no_history)
      .def_rw("threads", &Options::threads)
      .def_rw("memory_limit", &Options::memory_limit);
}

}  // namespace sluice::binding
