// PostgreSQL's catalogue and types, as a Relation.
#pragma once

#include "connect/postgres_session.h"

namespace sluice {

/// `from` is a table's quoted name, or a query in brackets.
Relation describe(PostgresSession& session, std::string from, const OpenRequest& open_request);

}  // namespace sluice
