#include "store/url.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

bool starts_with_bucket(std::string_view text) {
  const std::string name = lower(text.substr(0, text.find_first_of("/?")));
  return !name.empty() && name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") == std::string_view::npos;
}

/// The `@` that ends the credentials. Both a secret and an object's key may hold others.
size_t credentials_end(std::string_view text) {
  size_t at = text.find('@');
  while (at != std::string_view::npos && !starts_with_bucket(text.substr(at + 1))) at = text.find('@', at + 1);
  if (at == std::string_view::npos) fail("an s3:// URL with credentials must read s3://ACCESS_KEY:SECRET@BUCKET/KEY");
  return at;
}

}  // namespace

S3Url::S3Url(std::string_view url) {
  url.remove_prefix(kScheme.size());
  const size_t colon = url.find_first_of(":/?");
  if (colon != std::string_view::npos && url[colon] == ':') {
    access_key = percent_decode(url.substr(0, colon));
    url.remove_prefix(colon + 1);
    const size_t end = credentials_end(url);
    secret = percent_decode(url.substr(0, end));
    url.remove_prefix(end + 1);
  }
  query = query_of(url);
  url.remove_suffix(query.size());
  bucket = url.substr(0, url.find('/'));
  key = url.substr(std::min(bucket.size() + 1, url.size()));
}

std::string S3Url::url_of(const std::string& object) const { return format("{}{}/{}", kScheme, bucket, object); }

std::string_view query_of(std::string_view url) {
  const size_t mark = url.rfind('?');
  if (mark == std::string_view::npos) return {};
  const size_t after_name = url.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", mark + 1);
  const bool names_a_setting = after_name != std::string_view::npos && after_name > mark + 1 && url[after_name] == '=';
  return names_a_setting ? url.substr(mark) : std::string_view();
}

std::string percent_decode(std::string_view text) { return escape_bad_bytes(decode_percent_escapes(text)); }

}  // namespace sluice
