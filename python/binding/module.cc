#include "binding.h"
#include "sluice/sluice.h"

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter.
NB_MODULE(_native, module) {
  nb::set_leak_warnings(false);
  const nb::exception<sluice::Error> error(module, "Error");
  error.attr("__module__") = "sluice";
  error.attr("__doc__") = "Something could not run. Raised where the command exits with 2.";
  const nb::exception<sluice::binding::ProducerError> stream_error(module, "StreamError", error);
  module.attr("version") = sluice::version();
  sluice::binding::define_arguments(module);
  sluice::binding::define_data(module);
  sluice::binding::define_run(module);
  sluice::binding::define_diff(module);
  sluice::binding::define_history(module);
}
