// Small views that many pages have. `x_view` makes the view for files/x.html.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "report/templates.h"
#include "server/http/input.h"
#include "server/past/tables.h"

namespace sluice::server {

/// The age of an ISO 8601 time, and the time itself. Null if it is empty.
View moment_view(const std::string& time);

/// Where the page lies in a list, and the links to those beside it. Null if the list is all on it.
View pager_view(const Request& request, const Paging& paging, uint64_t total);

struct Choice {
  std::string value;
  std::string text;
};

/// What is `chosen` is always among the choices, so that a form never hides what narrows a list.
View select_view(const std::string& key, const std::string& label, std::vector<Choice> choices,
                 const std::string& chosen);

/// The choices, and then one for each status of anomalies that is `open`, `archived` or among `all`.
std::vector<Choice> with_statuses(std::vector<Choice> choices, std::string_view kind);

/// The request's own address with another value for a key, or with none if that is empty. It leads to the list's start,
/// unless the key is `offset`.
std::string url_with(const Request& request, const std::string& key, const std::string& value);

/// `suite a.yaml, env dev` for a table that is not of the served suite and env, and else nothing.
std::string foreign_past_of(const Workspace& workspace, const TableKey& table);

/// A table's name, linked to its page, and whose it is.
View table_link_view(const Workspace& workspace, const TableKey& table);

/// The table that a page's `{name}`, `suite` and `env` say.
TableKey table_in(const Request& request, const Workspace& workspace);

}  // namespace sluice::server
