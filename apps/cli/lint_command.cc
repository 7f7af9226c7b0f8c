#include "cli/lint_command.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "cli/check_command.h"
#include "cli/console.h"
#include "cli/formats.h"
#include "report/escape.h"
#include "report/listing.h"
#include "sluice/lint.h"

namespace sluice {
namespace {

std::vector<std::string> suites_of(const CommandLine& line) {
  std::vector<std::string> paths = line.operands;
  if (!line.suite.empty()) paths.insert(paths.begin(), line.suite);
  if (paths.empty()) paths.emplace_back("sluice.yaml");
  return paths;
}

std::vector<LintError> errors_in(const std::string& path, const Options& options) {
  try {
    return lint(Suite::from_file(path), options.vars);
  } catch (const Error& error) {
    return {{.file = hide_passwords(path), .message = error.what()}};
  }
}

std::string as_json(const std::vector<LintError>& errors) {
  JsonWriter json;
  json.begin_object(JsonWriter::Layout::Lines).key("success").boolean(errors.empty());
  json.key("errors").begin_array(JsonWriter::Layout::Lines);
  for (const LintError& error : errors) {
    json.begin_object(JsonWriter::Layout::Spaced);
    write_text(json, "file", error.file);
    write_number_or_null(json, "line", error.line > 0 ? std::optional<int64_t>(error.line) : std::nullopt);
    write_text(json, "message", error.message);
    json.end_object();
  }
  return document_of(json.end_array().end_object());
}

std::string as_text(const std::vector<LintError>& errors, size_t suites) {
  std::string text;
  for (const LintError& error : errors) {
    const std::string line = error.line > 0 ? format(", line {}", error.line) : "";
    text += printable(format("{}{}: {}", error.file, line, error.message)) + "\n";
  }
  return text +
         format("{} in {}\n", errors.empty() ? "No errors" : counted(errors.size(), "error"), counted(suites, "suite"));
}

}  // namespace

int run_lint(const CommandLine& line) {
  const bool is_json = listing_format_named(line.format) == Format::Json;
  const std::vector<std::string> paths = suites_of(line);
  std::vector<LintError> errors;
  for (const std::string& path : paths) {
    // Several suites may include one file.
    const auto earlier = static_cast<ptrdiff_t>(errors.size());
    for (const LintError& error : errors_in(path, line.options)) {
      if (std::count(errors.begin(), errors.begin() + earlier, error) == 0) errors.push_back(error);
    }
  }
  print(is_json ? as_json(errors) : as_text(errors, paths.size()));
  return errors.empty() ? 0 : kCouldNotRun;
}

}  // namespace sluice
