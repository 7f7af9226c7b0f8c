#include <tuple>
#include <variant>

#include "binding.h"
#include "sluice/lint.h"
#include "sluice/sluice.h"

namespace sluice::binding {
namespace {

auto lint_errors(const Suite& suite, const std::map<std::string, std::string>& vars) {
  std::vector<std::tuple<std::string, int, std::string>> errors;
  for (const LintError& error : lint(suite, vars)) errors.emplace_back(error.file, error.line, error.message);
  return errors;
}

}  // namespace

void define_arguments(nb::module_& module) {
  nb::class_<Suite>(module, "Suite")
      .def_static("from_file", &Suite::from_file)
      .def_static("from_yaml", &Suite::from_yaml)
      .def_rw("path", &Suite::path)
      .def_rw("extra_checks", &Suite::extra_checks);
  module.def("lint", lint_errors);
  nb::class_<Options> options(module, "Options");
  options.def(nb::init<>()).def_rw("settings", &Options::settings);
  for (const NamedOption& option : named_options())
    std::visit([&](auto member) { options.def_rw(option.name.c_str(), member); }, option.member);
}

}  // namespace sluice::binding
