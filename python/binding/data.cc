#include "sluice/data.h"

#include <arrow/c/abi.h>

#include <exception>
#include <memory>
#include <utility>

#include "binding.h"

namespace sluice::binding {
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

void move_stream(const nb::handle& capsule, ArrowArrayStream* out) {
  ArrowArrayStream* stream = stream_in(capsule);
  *out = *stream;
  stream->release = nullptr;
}

/// The text of a sluice.Error. Any other exception gives only its class, since its text may quote a masked value.
std::string own_words(const nb::python_error& error) {
  const nb::object own = nb::module_::import_("sluice._native").attr("Error");
  if (error.matches(own)) return nb::str(error.value()).c_str();
  return std::string("reading the data raised ") + nb::type_name(error.type()).c_str();
}

/// A Python function that returns the capsule of an Arrow stream. It may be called and dropped without the GIL.
class CapsuleFunction {
 public:
  explicit CapsuleFunction(nb::callable function)
      : function_(new nb::callable(std::move(function)), [](nb::callable* held) {
          const nb::gil_scoped_acquire gil;
          delete held;
        }) {}

  template <typename Request>
  void operator()(const Request& request, ArrowArrayStream* out) const {
    const nb::gil_scoped_acquire gil;
    try {
      move_stream((*function_)(request), out);
    } catch (const nb::python_error& error) {
      const bool is_interruption = !error.matches(PyExc_Exception);
      if (is_interruption) throw;
      throw Error(own_words(error));
    }
  }

 private:
  std::shared_ptr<nb::callable> function_;
};

/// The package can tell whether a field is masked, and so decides itself whether to show the producer's words.
[[noreturn]] void rethrow_with_producers_words(const Error& error) {
  try {
    std::rethrow_if_nested(error);
  } catch (const Error& producers) {
    throw ProducerError(producers.what());
  }
  throw error;
}

Data from_locations(std::string table, std::vector<std::string> locations) {
  return {.table = std::move(table), .locations = std::move(locations)};
}

Data from_stream(std::string table, const nb::handle& capsule) {
  ArrowArrayStream* stream = stream_in(capsule);
  const nb::gil_scoped_release released;
  try {
    return Data::from_arrow(stream, std::move(table));
  } catch (const Error& error) {
    rethrow_with_producers_words(error);
  }
}

Data from_frame(std::string table, std::vector<std::string> columns, std::vector<std::string> labels, nb::callable load,
                nb::callable take) {
  FrameReader frame{.columns = std::move(columns),
                    .labels = std::move(labels),
                    .load = CapsuleFunction(std::move(load)),
                    .take = CapsuleFunction(std::move(take))};
  return Data::from_frame(std::move(frame), std::move(table));
}

void construct_engine(Engine* self, nb::callable execute) { new (self) Engine(CapsuleFunction(std::move(execute))); }

Data table_of(const Engine& engine, std::string table, const std::string& dialect, std::string from,
              const nb::handle& schema) {
  return engine.table(dialect, std::move(from), *capsule_pointer<ArrowSchema>(schema, "arrow_schema"),
                      std::move(table));
}

}  // namespace

void define_data(nb::module_& module) {
  nb::class_<Data>(module, "Data")
      .def_static("from_locations", from_locations)
      .def_static("from_stream", from_stream)
      .def_static("from_frame", from_frame);
  nb::class_<Engine>(module, "Engine").def("__init__", construct_engine).def("table", table_of);
}

}  // namespace sluice::binding
