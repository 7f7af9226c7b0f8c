// Between JSON and nodes. Every scalar keeps its spelling both ways.
#pragma once

#include <string_view>

#include "base/json_writer.h"
#include "yaml/node.h"

namespace sluice::server {

/// A string is in quotes if YAML could take it for something else. Throws Error for bad JSON, a repeated key, or
/// nesting deeper than any check has.
Node node_of_json(std::string_view json);

/// A scalar with no quotes is a number or a boolean if JSON spells one that way, and else a string.
void write_node(JsonWriter& json, const Node& node, JsonWriter::Layout layout = JsonWriter::Layout::Spaced);

}  // namespace sluice::server
