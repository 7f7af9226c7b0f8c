// The parts of an `s3://` URL.
#pragma once

#include <string>
#include <string_view>

namespace sluice {

/// `s3://[access_key:secret@]bucket/key[?name=value]`. People leave `/`, `=` and `?` in a secret unescaped.
struct S3Url {
  static constexpr std::string_view kScheme = "s3://";

  /// Throws Error, which does not repeat the URL, if credentials have no bucket after them.
  explicit S3Url(std::string_view url);

  /// The URL of an object in the bucket, with no credentials and no query.
  [[nodiscard]] std::string url_of(const std::string& object) const;

  std::string access_key;
  std::string secret;
  std::string bucket;
  /// Of an object, a prefix or a glob.
  std::string key;
  std::string query;
};

/// A URL's `?name=value` ending. Any other question mark is a wildcard.
std::string_view query_of(std::string_view url);

std::string percent_decode(std::string_view text);

}  // namespace sluice
