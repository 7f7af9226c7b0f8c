#include "suite/parsed_suite.h"

#include <utility>

#include "base/limits.h"
#include "base/os/descriptor.h"
#include "suite/whole_suite.h"

namespace sluice {

Suite Suite::from_file(const std::string& path) { return {read_small_file(path, kMaxSuiteBytes), path}; }
Suite Suite::from_yaml(std::string yaml) { return {std::move(yaml)}; }

ParsedSuite::ParsedSuite(const Suite& suite)
    : ParsedSuite(suite, std::make_shared<const WholeSuite>(read_whole_suite(suite))) {}

ParsedSuite::ParsedSuite(const Suite& suite, std::shared_ptr<const WholeSuite> whole)
    : suite_(suite), whole_(std::move(whole)) {}

const Node& ParsedSuite::root() const {
  if (!whole_->errors.empty()) throw Error(whole_->errors[0]);
  return whole_->root;
}

const Node& ParsedSuite::partial_root() const { return whole_->has_main_file ? whole_->root : root(); }

std::string ParsedSuite::folder() const { return folder_of(suite_.path); }

}  // namespace sluice
