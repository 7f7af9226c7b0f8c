#include "server/http/message.h"

#include "base/json_writer.h"
#include "base/text.h"

namespace sluice::server {

std::string Request::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : "";
}

Response error_as_json(const HttpError& error) {
  JsonWriter json;
  json.begin_object().key("error").string(escape_bad_bytes(error.what())).key("key");
  if (error.key().empty()) {
    json.null();
  } else {
    json.string(escape_bad_bytes(error.key()));
  }
  return Response::json(json.end_object().end_line().take(), error.status());
}

}  // namespace sluice::server
