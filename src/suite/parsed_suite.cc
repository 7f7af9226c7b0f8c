#include "suite/parsed_suite.h"

#include <utility>

#include "base/limits.h"
#include "base/os/descriptor.h"

namespace sluice {

Suite Suite::from_file(const std::string& path) { return {read_small_file(path, kMaxSuiteBytes), path}; }
Suite Suite::from_yaml(std::string yaml) { return {std::move(yaml)}; }

ParsedSuite::ParsedSuite(const Suite& suite) : suite_(suite) {
  try {
    root_ = parse_yaml(suite.yaml, suite.path);
  } catch (const Error& error) {
    syntax_error_ = error.what();
  }
}

const Node& ParsedSuite::root() const {
  if (syntax_error_) throw Error(*syntax_error_);
  return root_;
}

std::string ParsedSuite::folder() const {
  const size_t last_slash = suite_.path.rfind('/');
  return last_slash == std::string::npos ? "" : suite_.path.substr(0, last_slash + 1);
}

}  // namespace sluice
