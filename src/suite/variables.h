#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "context/variables.h"
#include "yaml/node.h"

namespace sluice {

/// Who will read some SQL, which decides how its texts and comments end.
enum class SqlReader {
  Sluice,    ///< An expression: `'text'`, quoted names and `--` comments.
  Postgres,  ///< Also `E'text'`, `$tag$text$tag$`, and `/* */` comments, which nest.
  Sqlite,    ///< Also `[name]`, and `/* */` comments, which do not nest.
  Unknown,   ///< Some driver's database, to which a backslash in a text may be an escape.
};

/// Replaces each `${NAME}` and `${NAME:-default}` in the scalars below `node`, from `vars`. `$${` stands for `${`.
/// A value never changes the document's structure, nor ends a quoted text or name in an expression or a query.
/// Throws Error for a name that is not set.
void expand_variables(Node& node, const Variables& vars, SqlReader of_query = SqlReader::Unknown);
/// A copy of one entry of `keys`, if it is there, with its variables expanded.
std::optional<Node> expanded_entry(const Node& keys, std::string_view key, const Variables& vars);

/// `given`, with the suite's `vars` for those that it lacks. `root` is the suite's top level.
Variables variables_of_suite(const Node& root, const Variables& given);

/// Values by name, in which nothing is looked up in the environment.
using VariableValues = std::map<std::string, std::string>;

/// `values`, with each of the suite's `vars` that they lack and that can be made from them.
VariableValues with_defaults(const Node& root, VariableValues values);
/// Those below `node` that have neither one of these values nor a default.
std::set<std::string> unset_variables_in(const Node& node, const VariableValues& values);
/// As expand_variables(), for a node that has no unset_variables_in().
void expand_from(Node& node, const VariableValues& values, SqlReader of_query = SqlReader::Unknown);

/// The first default that is written for each variable below `node`, as in `${NAME:-default}`.
VariableValues inline_defaults_in(const Node& node);
/// With `${NAME}` for each `${NAME:-default}`.
std::string without_defaults(std::string_view text);

bool is_name_of_variable(std::string_view name);

/// False if expand_variables() would leave the node as it is.
bool may_hold_variables(const Node& node);

/// The name of each `${NAME}` in the scalars below `node`.
std::set<std::string> variables_in(const Node& node);

/// Text for a suite, in which nothing will be taken for a variable.
std::string without_variables(std::string text);

}  // namespace sluice
