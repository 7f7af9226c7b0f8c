// Spares the work of answering a request again when nothing that its answer is made of has changed.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "server/http/router.h"
#include "server/past/workspace.h"

namespace sluice::server {

/// It holds only the answers of one Workspace::moment(). Any thread may use it.
class Answers {
 public:
  explicit Answers(const Workspace& workspace) : workspace_(workspace) {}

  /// For a handler that changes nothing, and looks only at the workspace and at the request's target and user.
  Handler remembering(Handler handler);

 private:
  Response answer(const Request& request, const Handler& handler);

  const Workspace& workspace_;
  std::mutex mutex_;
  std::string moment_;
  std::map<std::string, Response> responses_;
  size_t bytes_ = 0;
};

}  // namespace sluice::server
