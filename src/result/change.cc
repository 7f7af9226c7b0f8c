#include "result/change.h"

#include <algorithm>

#include "base/assert.h"
#include "sluice/result.h"

namespace sluice {
namespace {

void add_new(std::vector<std::string>& names, const std::vector<std::string>& more) {
  for (const std::string& name : more) {
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  }
}

}  // namespace

Audience audience_of(const TableResult& table, const CheckResult& check) {
  Audience audience{.tags = table.tags};
  add_new(audience.owners, {check.owner.empty() ? table.owner : check.owner});
  add_new(audience.tags, check.tags);
  return audience;
}

Audience audience_of(const TableResult& table) {
  Audience audience = audience_of(table, {});
  for (const CheckResult& check : table.checks) {
    add_new(audience.owners, {check.owner});
    add_new(audience.tags, check.tags);
  }
  return audience;
}

bool is_hold_by_other_owner(const TableResult& table, const CheckResult& check) {
  const bool is_of_other = !table.owner.empty() && !check.owner.empty() && check.owner != table.owner;
  return is_of_other && table.success == false && (check.status == Status::Failed || check.status == Status::Error);
}

std::string_view to_string(Event event) {
  switch (event) {
    case Event::Closed:
      return "closed";
    case Event::Warned:
      return "warned";
    case Event::Quarantined:
      return "quarantined";
    case Event::Error:
      return "error";
    case Event::Recovered:
      return "recovered";
  }
  unreachable();
}

std::string_view to_string(Change::Kind kind) {
  switch (kind) {
    case Change::Kind::Opened:
      return "opened";
    case Change::Kind::Returned:
      return "returned";
    case Change::Kind::Grew:
      return "grew";
    case Change::Kind::Recovered:
      return "recovered";
  }
  unreachable();
}

}  // namespace sluice
