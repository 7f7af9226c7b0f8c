// A suite's text, parsed once for all that read it.
#pragma once

#include <optional>
#include <string>

#include "sluice/sluice.h"
#include "yaml/node.h"

namespace sluice {

class ParsedSuite {
 public:
  /// The suite must outlive it. Never throws Error, so that a run can be set up to report what root() throws.
  explicit ParsedSuite(const Suite& suite);

  [[nodiscard]] const Suite& suite() const { return suite_; }
  /// Throws Error if the text is not YAML.
  [[nodiscard]] const Node& root() const;
  /// What the suite's relative paths start from: its folder with the last `/`, or nothing.
  [[nodiscard]] std::string folder() const;

 private:
  const Suite& suite_;
  Node root_;
  std::optional<std::string> syntax_error_;
};

}  // namespace sluice
