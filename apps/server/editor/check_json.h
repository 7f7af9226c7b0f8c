// Rules, checks and their changes as the API gives and takes them. A check is `{"id", "table", "rule", …}` with the
// suite's own keys beside those.
#pragma once

#include <string>
#include <string_view>

#include "base/json_writer.h"
#include "server/editor/checks.h"
#include "server/editor/suite_checks.h"
#include "suite/rules/rule.h"

namespace sluice::server {

/// What the API calls a parameter. A rule's own `table` is `other_table`, since `table` is the check's.
std::string api_key_of(std::string_view parameter);

void write_rule(JsonWriter& json, const Rule& rule);
void write_check(JsonWriter& json, const SuiteState::Table& table, const SuiteCheck& check);
void write_change(JsonWriter& json, const ListedChange& change);

/// A check as a client sent it. What it left out is empty.
struct PostedCheck {
  std::string id;
  std::string table;
  std::string version;
  /// It has only keys of its rule, in the catalogue's order. One that was null is left out.
  CheckSpec spec;
};

/// Each throws HttpError (400), naming the key at fault.
PostedCheck read_posted_check(std::string_view body);
/// Of a body that may be empty, and need not be a whole check.
std::string version_in(std::string_view body);

}  // namespace sluice::server
