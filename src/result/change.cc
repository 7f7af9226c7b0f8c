#include "result/change.h"

#include "base/assert.h"

namespace sluice {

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
