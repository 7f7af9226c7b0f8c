// The words for the enums of sluice/history.h. Histories store them.
#include <array>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "sluice/history.h"

namespace sluice {
namespace {

constexpr std::array kAnomalyStatuses = {AnomalyStatus::Active, AnomalyStatus::Acknowledged, AnomalyStatus::Resolved,
                                         AnomalyStatus::Invalid, AnomalyStatus::Discarded};

}  // namespace

std::string_view to_string(AnomalyStatus status) {
  switch (status) {
    case AnomalyStatus::Active:
      return "active";
    case AnomalyStatus::Acknowledged:
      return "acknowledged";
    case AnomalyStatus::Resolved:
      return "resolved";
    case AnomalyStatus::Invalid:
      return "invalid";
    case AnomalyStatus::Discarded:
      return "discarded";
  }
  unreachable();
}

AnomalyStatus anomaly_status_named(std::string_view name) {
  std::vector<std::string> names;
  for (const AnomalyStatus status : kAnomalyStatuses) {
    if (to_string(status) == name) return status;
    names.emplace_back(to_string(status));
  }
  fail("an anomaly's status is {}, not {}", join_words(names, "or"), quote(name));
}

std::vector<AnomalyStatus> anomaly_statuses_named(std::string_view name) {
  using enum AnomalyStatus;
  if (name == "open") return {Active, Acknowledged};
  if (name == "archived") return {Resolved, Invalid, Discarded};
  if (name == "all") return {kAnomalyStatuses.begin(), kAnomalyStatuses.end()};
  return {anomaly_status_named(name)};
}

Anomaly::Type anomaly_type_named(std::string_view name) {
  if (name == "record") return Anomaly::Type::Record;
  if (name == "shape") return Anomaly::Type::Shape;
  fail("an anomaly's type is record or shape, not {}", quote(name));
}

std::string_view to_string(AnomalyEvent::Kind kind) {
  switch (kind) {
    case AnomalyEvent::Kind::Opened:
      return "opened";
    case AnomalyEvent::Kind::Returned:
      return "returned";
    case AnomalyEvent::Kind::Grew:
      return "grew";
    case AnomalyEvent::Kind::Recovered:
      return "recovered";
    case AnomalyEvent::Kind::Triaged:
      return "triaged";
    case AnomalyEvent::Kind::Undid:
      return "undid";
  }
  unreachable();
}

std::string_view to_string(BatchStanding::State state) {
  switch (state) {
    case BatchStanding::State::Published:
      return "published";
    case BatchStanding::State::Passed:
      return "passed";
    case BatchStanding::State::Failed:
      return "failed";
    case BatchStanding::State::Error:
      return "error";
    case BatchStanding::State::Absent:
      return "absent";
    case BatchStanding::State::Skipped:
      return "skipped";
  }
  unreachable();
}

std::string_view to_string(GrantedWaiver::State state) {
  switch (state) {
    case GrantedWaiver::State::Active:
      return "active";
    case GrantedWaiver::State::Expired:
      return "expired";
    case GrantedWaiver::State::Revoked:
      return "revoked";
  }
  unreachable();
}

}  // namespace sluice
