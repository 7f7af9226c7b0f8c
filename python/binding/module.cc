// The native half of the Python package. It only carries arguments in and results out.
#include <fcntl.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "base/added_columns.h"
#include "exec/sql/sql_source.h"
#include "formats/arrow/lazy_frame.h"
#include "formats/arrow/stream_error.h"
#include "gate/failure.h"
#include "gate/frames.h"
#include "publish/publish.h"

namespace nb = nanobind;

namespace sluice {
namespace {

template <typename T>
T* capsule_pointer(const nb::handle& capsule, const char* name) {
  void* pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (pointer == nullptr) throw nb::python_error();
  return static_cast<T*>(pointer);
}

ArrowArrayStream* stream_in(const nb::handle& capsule) {
  return capsule_pointer<ArrowArrayStream>(capsule, "arrow_array_stream");
}

/// Lets Ctrl-C through while the GIL is released.
void check_signals(const Progress& /*progress*/) {
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// The text of a sluice.Error. Any other exception gives only its class, since its text may quote a masked value.
std::string own_words(const nb::python_error& error) {
  const nb::object own = nb::module_::import_("sluice._native").attr("Error");
  if (error.matches(own)) return nb::str(error.value()).c_str();
  return format("reading the data raised {}", nb::type_name(error.type()).c_str());
}

/// A Python function that returns the capsule of an Arrow stream. It may be called and dropped without the GIL.
class StreamFunction {
 public:
  explicit StreamFunction(nb::callable function)
      : function_(new nb::callable(std::move(function)), [](nb::callable* held) {
          const nb::gil_scoped_acquire gil;
          delete held;
        }) {}

  template <typename Argument>
  ArrowStream operator()(const Argument& argument) const {
    const nb::gil_scoped_acquire gil;
    try {
      return ArrowStream(stream_in((*function_)(argument)));
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_Exception)) throw Cancelled{std::current_exception()};
      throw Error(own_words(error));
    }
  }

 private:
  std::shared_ptr<nb::callable> function_;
};

/// An engine that only Python can talk to, such as Spark.
class PythonConnection : public Connection {
 public:
  explicit PythonConnection(nb::callable execute) : execute_(std::move(execute)) {}
  ArrowStream query(const std::string& sql, const Resources& /*resources*/) override { return execute_(sql); }

 private:
  StreamFunction execute_;
};

struct Engine {
  std::shared_ptr<Connection> connection;
};

Data data_from_stream(const std::string& table, const nb::handle& capsule) {
  ArrowArrayStream* stream = stream_in(capsule);
  const nb::gil_scoped_release released;
  return {table, {}, hold_stream(ArrowStream(stream))};
}

Data data_from_frame(const std::string& table, const std::vector<std::string>& names,
                     const std::vector<std::string>& labels, nb::callable load, nb::callable take) {
  const auto take_rows = [take = StreamFunction(std::move(take))](std::span<const uint64_t> rows) {
    return take(std::vector(rows.begin(), rows.end()));
  };
  return {table, {}, std::make_shared<LazyFrame>(names, labels, StreamFunction(std::move(load)), take_rows)};
}

struct Run {
  std::unique_ptr<Gate> gate;
  Result result;

  [[nodiscard]] const Gate& kept() const {
    if (!gate) fail("the failing rows stayed in the database; to fetch them, give `failed_rows` a file");
    return *gate;
  }
};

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
  auto gate = std::make_unique<Gate>(suite, data, std::move(options), Gate::Request{failing_rows, split});
  Result result = gate->run();
  check_signals_after(result);
  // Keeping a database's tables would keep its transaction open.
  const auto in_database = [](const PlannedTable& table) {
    return !table.spec.source && table.data && !table.data->parts()[0].file;
  };
  if (!split && std::ranges::any_of(gate->suite().tables, in_database)) gate.reset();
  return {std::move(gate), std::move(result)};
}

template <typename T>
nb::bytes as_bytes(const std::vector<T>& items) {
  return nb::bytes(items.data(), items.size() * sizeof(T));
}

void define_inputs(nb::module_& module) {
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
  nb::class_<Data>(module, "Data")
      .def_static("from_locations",
                  [](std::string table, std::vector<std::string> locations) {
                    return Data{std::move(table), std::move(locations)};
                  })
      .def_static("from_stream", data_from_stream)
      .def_static("from_frame", data_from_frame);
  nb::class_<Engine>(module, "Engine")
      .def("__init__",
           [](Engine* self, nb::callable execute) {
             new (self) Engine{std::make_shared<PythonConnection>(std::move(execute))};
           })
      .def("table", [](const Engine& self, const std::string& table, const std::string& dialect,
                       const std::string& from, const nb::handle& schema) {
        return Data{table,
                    {},
                    std::make_shared<SqlSource>(self.connection,
                                                relation_of(dialect_named(dialect), from,
                                                            *capsule_pointer<ArrowSchema>(schema, "arrow_schema")))};
      });
}

void define_run(nb::module_& module) {
  nb::class_<Masks>(module, "Masks")
      .def(nb::init<>())
      .def("__bool__", [](const Masks& self) { return !self.empty(); })
      .def("covers", [](const Masks& self, const std::string& field) { return self.covers(field); })
      .def("touches", [](const Masks& self, const std::string& field) { return self.touches(field); });
  nb::class_<Run>(module, "Run")
      .def_prop_ro("success", [](const Run& self) { return self.result.success; })
      .def("errors",
           [](const Run& self) {
             // If a `schema` check says why the others cannot run, it is the data that failed.
             return self.result.errors_are_explained() ? std::vector<std::string>() : self.result.errors();
           })
      .def("warnings", [](const Run& self) { return self.result.warnings; })
      .def("first_count", [](const Run& self) { return self.result.tables.at(0).checks.at(0).failed_rows; })
      .def("render", [](const Run& self, int format) { return render(self.result, static_cast<Format>(format)); })
      .def("rows",
           [](const Run& self, const Data& data, bool set_aside) {
             const FrameRows rows = frame_rows(self.kept(), *data.source, set_aside);
             return std::tuple(as_bytes(rows.positions), as_bytes(rows.reasons), rows.reason_texts,
                               as_bytes(rows.marks));
           })
      .def("rows_sql", [](const Run& self, const Data& data,
                          bool set_aside) { return flagged_sql(self.kept(), *data.source, set_aside); })
      .def("masks", [](const Run& self, const Data& data) { return masks_of(self.kept(), *data.source); })
      .def("write_failed_rows", [](const Run& self, const std::string& path) {
        const nb::gil_scoped_release released;
        const Descriptor out(path, O_WRONLY | O_CREAT | O_EXCL, path);
        cancellable([&] {
          write_failed_rows(self.kept().suite(), self.kept().failing_rows(), path, out, {.on_progress = check_signals});
        });
      });
  module.def("run", run);
  module.def("report_failure", [](const Suite& suite, const std::vector<Data>& data, const Options& options,
                                  const std::string& why) { report_failure(suite, data, options, why); });
  module.def("may_have_mask", may_have_mask);
  module.def("added_column_name", added_column_name);
  module.attr("ROW_COLUMN") = kRowColumn;
  module.attr("FAILED_CHECKS_COLUMN") = kFailedChecksColumn;
  module.attr("MASKED") = kMasked;
}

}  // namespace
}  // namespace sluice

// NOLINTNEXTLINE(performance-unnecessary-value-param)
NB_MODULE(_native, module) {
  nb::set_leak_warnings(false);
  const nb::exception<sluice::Error> error(module, "Error");
  error.attr("__module__") = "sluice";
  error.attr("__doc__") = "Something could not run. Raised where the command exits with 2.";
  const nb::exception<sluice::StreamError> stream_error(module, "StreamError", error);
  module.attr("version") = sluice::version();
  sluice::define_inputs(module);
  sluice::define_run(module);
}
