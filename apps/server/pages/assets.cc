#include "server/pages/assets.h"

#include <array>
#include <map>
#include <string_view>
#include <utility>

#include "base/digest.h"
#include "base/fail.h"
#include "server/files.h"
#include "server/http/input.h"

namespace sluice::server {
namespace {

struct Asset {
  std::string_view text;
  std::string_view content_type;
  std::string digest;
};

/// The other files are templates, which are not served.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kTypesByEnding = {{
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
}};

std::map<std::string_view, Asset> all_assets() {
  std::map<std::string_view, Asset> assets;
  for (const std::span<const EmbeddedFile> files : {report_files(), server_files()}) {
    for (const EmbeddedFile& file : files) {
      for (const auto& [ending, type] : kTypesByEnding) {
        if (file.name.ends_with(ending)) assets.emplace(file.name, Asset{file.text, type, stable_digest(file.text)});
      }
    }
  }
  return assets;
}

const Asset& asset_named(const std::string& name) {
  static const std::map<std::string_view, Asset> assets = all_assets();
  const auto found = assets.find(name);
  if (found == assets.end()) throw HttpError(404, "there is no such file", "name");
  return found->second;
}

}  // namespace

std::string url_of_asset(const std::string& name) { return format("/assets/{}?v={}", name, asset_named(name).digest); }

Response asset_response(const Request& request) {
  const Asset& asset = asset_named(request.captures.at("name"));
  // A script imports another by its bare name, so a browser must ask each time whether that one has changed.
  const bool is_named_by_digest = Query(request, {"v"}).text("v") == asset.digest;
  const std::string tag = format("\"{}\"", asset.digest);

  Response response{.content_type = std::string(asset.content_type)};
  response.headers = {{"ETag", tag},
                      {"Cache-Control", is_named_by_digest ? "max-age=31536000, immutable" : "no-cache"}};
  if (request.header("if-none-match") == tag) {
    response.status = 304;
  } else {
    response.body = asset.text;
  }
  return response;
}

}  // namespace sluice::server
