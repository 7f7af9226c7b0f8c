#include "server/answers.h"

#include "base/fail.h"
#include "base/text.h"

namespace sluice::server {
namespace {

constexpr size_t kMostBytes = size_t{32} << 20;

}  // namespace

Handler Answers::remembering(Handler handler) {
  return [this, handler = std::move(handler)](const Request& request) { return answer(request, handler); };
}

Response Answers::answer(const Request& request, const Handler& handler) {
  const std::string key = format("{} {} {}", request.user.may_edit(), quote(request.user.name), request.target);
  // It is taken first, so that a change made while the handler runs is a later moment.
  const std::string moment = workspace_.moment();
  {
    const std::scoped_lock lock(mutex_);
    if (moment != moment_) {
      moment_ = moment;
      responses_.clear();
      bytes_ = 0;
    }
    if (const auto known = responses_.find(key); known != responses_.end()) return known->second;
  }
  Response response = handler(request);
  const size_t bytes = key.size() + response.body.size();
  const std::scoped_lock lock(mutex_);
  if (moment == moment_ && bytes_ + bytes <= kMostBytes && responses_.emplace(key, response).second) bytes_ += bytes;
  return response;
}

}  // namespace sluice::server
