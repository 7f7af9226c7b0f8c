#pragma once

#include <map>
#include <memory>
#include <string>

namespace sluice {

class PostgresSession;

/// The sessions that a run has opened, by URL. Tables that share one share its snapshot, and can be joined there.
struct DatabaseSessions {
  std::map<std::string, std::shared_ptr<PostgresSession>> postgres;
};

}  // namespace sluice
