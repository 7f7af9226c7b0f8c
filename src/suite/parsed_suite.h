// A suite and the files that it includes, parsed once for all that read it.
#pragma once

#include <memory>
#include <string>

#include "sluice/sluice.h"
#include "yaml/node.h"

namespace sluice {

struct WholeSuite;

class ParsedSuite {
 public:
  /// The suite must outlive it. Never throws Error, so that a run can be set up to report what root() throws.
  explicit ParsedSuite(const Suite& suite);
  /// For a suite that has been read already.
  ParsedSuite(const Suite& suite, std::shared_ptr<const WholeSuite> whole);

  [[nodiscard]] const Suite& suite() const { return suite_; }
  [[nodiscard]] const WholeSuite& whole() const { return *whole_; }
  /// As WholeSuite::root. Throws Error if a text is not YAML, or the parts do not fit together.
  [[nodiscard]] const Node& root() const;
  /// For the keys that only the main file has, since tables and masks may be missing. Throws Error only if that file is
  /// not YAML.
  [[nodiscard]] const Node& partial_root() const;
  /// What the main file's relative paths start from: its folder with the last `/`, or nothing.
  [[nodiscard]] std::string folder() const;

 private:
  const Suite& suite_;
  std::shared_ptr<const WholeSuite> whole_;
};

}  // namespace sluice
