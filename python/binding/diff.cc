#include "sluice/diff.h"

#include <utility>

#include "binding.h"

namespace sluice::binding {
namespace {

Diff compare(const Data& old_data, const Data& new_data, const DiffTerms& terms, Options options) {
  options.on_progress = check_signals;
  const nb::gil_scoped_release released;
  return diff(old_data, new_data, terms, options);
}

}  // namespace

void define_diff(nb::module_& module) {
  nb::class_<DiffTerms>(module, "DiffTerms")
      .def(nb::init<>())
      .def_rw("key", &DiffTerms::key)
      .def_rw("ignore", &DiffTerms::ignore)
      .def_rw("tolerance", &DiffTerms::tolerance)
      .def_rw("old_table", &DiffTerms::old_table)
      .def_rw("new_table", &DiffTerms::new_table);
  nb::class_<Diff>(module, "Diff").def("render", [](const Diff& self, Format format) { return render(self, format); });
  module.def("diff", compare);
}

}  // namespace sluice::binding
