// The native half of the Python package. It only carries arguments in and results out, through the public API.
#pragma once

// Every file must see the same conversions.
#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "sluice/error.h"
#include "sluice/options.h"

namespace nb = nanobind;

namespace sluice::binding {

/// An Arrow stream failed. The text is its producer's, and so may quote a value.
class ProducerError : public Error {
 public:
  using Error::Error;
};

/// For Options::on_progress. It lets Ctrl-C through while the GIL is released.
void check_signals(const Progress& progress);

/// `Suite` and `Options`.
void define_arguments(nb::module_& module);
/// `Data` and `Engine`.
void define_data(nb::module_& module);
/// `run`, and what it returns.
void define_run(nb::module_& module);
/// `diff`, and what it takes and returns.
void define_diff(nb::module_& module);
/// `History`, and what it takes and returns.
void define_history(nb::module_& module);

}  // namespace sluice::binding
