// Writes sluice/_keywords.py, the type and the place of each keyword, from the catalogue of options. The build runs
// this.
#include <cstdio>
#include <exception>
#include <fstream>
#include <string>
#include <string_view>
#include <variant>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "suite/option_catalogue.h"

namespace sluice {
namespace {

constexpr std::string_view kHead = R"("""The options of a run. The build writes this from the library's catalogue."""

import os
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from typing import TypeAlias, TypedDict

Path: TypeAlias = str | os.PathLike[str]


class Keywords(TypedDict, total=False):
    """The options of `sluice check`."""

)";

constexpr std::string_view kDiffHead = R"(

class DiffKeywords(TypedDict, total=False):
    """The options of `sluice diff`."""

)";

struct PythonType {
  std::string_view annotation;
  /// How a value is checked and converted: _options.py knows these names.
  std::string_view form;
};

PythonType python_type_of(OptionType type) {
  switch (type) {
    case OptionType::Switch:
      return {"bool", "switch"};
    case OptionType::Count:
      return {"int", "count"};
    case OptionType::Text:
    case OptionType::Choice:
      return {"str", "plain"};
    case OptionType::Path:
      return {"Path", "path"};
    case OptionType::Paths:
    case OptionType::Locations:
      return {"Path | Sequence[Path]", "paths"};
    case OptionType::NameOrPath:
      return {"str", "path"};
    case OptionType::Fields:
    case OptionType::Words:
      return {"str | Sequence[str]", "fields"};
    case OptionType::Variables:
      return {"Mapping[str, object]", "variables"};
    case OptionType::Time:
      return {"str | date", "plain"};
    case OptionType::Duration:
      return {"str | float | timedelta", "duration"};
    case OptionType::Size:
      return {"int | str", "plain"};
    case OptionType::CountOrShare:
      return {"int | float | str", "plain"};
    case OptionType::SwitchOrNames:
      return {"bool | Sequence[str]", "plain"};
    case OptionType::WordsByField:
      return {"Sequence[str] | Mapping[str, Sequence[str]]", "plain"};
    case OptionType::WordByField:
      return {"Mapping[str, str]", "plain"};
  }
  unreachable();
}

/// The lines of each part of the module.
struct Parts {
  void add(const Option& option) {
    const std::string name = quote(option.name);
    const PythonType type = python_type_of(option.type);
    forms += format("    {}: {},\n", name, quote(type.form));
    if (const auto* table = std::get_if<Option::TableKey>(&option.target))
      table_keys += format("    {}: {},\n", name, quote(table->key));
    if (const auto* check = std::get_if<Option::CheckArgument>(&option.target))
      check_arguments += format("    {}: ({}, {}),\n", name, quote(check->rule), quote(check->argument));
    if (!option.alias.empty()) aliases += format("    {}: {},\n", quote(option.alias), name);
    const std::string keyword = format("    {}: {}\n", option.name, type.annotation);
    keywords += keyword;
    if (is_option_of_diff(option)) diff_keywords += keyword;
  }

  std::string keywords;
  std::string diff_keywords;
  std::string forms;
  std::string table_keys;
  std::string check_arguments;
  std::string aliases;
};

std::string dict(std::string_view comment, std::string_view name, const std::string& entries) {
  return format("\n# {}\n{} = {{\n{}}}\n", comment, name, entries);
}

std::string module_text() {
  Parts parts;
  for (const Option& option : all_options()) parts.add(option);
  return std::string(kHead) + parts.keywords + std::string(kDiffHead) + parts.diff_keywords + "\n" +
         dict("Every option, and how its value is checked and converted.", "FORMS", parts.forms) +
         dict("Those that override a key of the table.", "TABLE_KEYS", parts.table_keys) +
         dict("Those that make a check: its rule, and the argument unless it is the short form.", "CHECK_ARGUMENTS",
              parts.check_arguments) +
         dict("Other names for options.", "ALIASES", parts.aliases);
}

}  // namespace
}  // namespace sluice

int main(int argc, char** argv) try {
  if (argc != 2) sluice::fail("usage: write_keywords FILE");
  std::ofstream out(argv[1]);
  out << sluice::module_text();
  out.close();
  if (!out) sluice::fail("cannot write {}", argv[1]);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
