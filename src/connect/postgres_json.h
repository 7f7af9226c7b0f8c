// The fields inside PostgreSQL's JSON columns, which are found and read as those of a JSON file are.
#pragma once

#include "connect/postgres_session.h"

namespace sluice {

/// Adds a column of Kind::Any for each key that a dotted name of the suite may mean, if some row has that key.
void add_json_fields(PostgresSession& session, Relation& relation, const OpenRequest& open_request);

/// SQL for a `jsonb` value as text that tells its kind, and the value that such a text stands for.
std::string tagged_json(const std::string& sql);
Value from_tagged_json(std::string_view tagged);

}  // namespace sluice
