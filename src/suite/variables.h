#pragma once

#include <set>
#include <string>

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

/// Replaces each `${NAME}` in the scalars below `node`, from `vars`. `$${` stands for `${`.
/// A value never changes the document's structure, nor ends a quoted text or name in an expression or a query.
/// Throws Error for a name that is not set.
void expand_variables(Node& node, const Variables& vars, SqlReader of_query = SqlReader::Unknown);

/// False if expand_variables() would leave the node as it is.
bool may_hold_variables(const Node& node);

/// The name of each `${NAME}` in the scalars below `node`.
std::set<std::string> variables_in(const Node& node);

/// Text for a suite, in which nothing will be taken for a variable.
std::string without_variables(std::string text);

}  // namespace sluice
