#include "formats/plugin/s3_bucket.h"

#include <arrow/filesystem/s3fs.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/s3/S3Client.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>

#include <cstdlib>

#include "base/text.h"
#include "formats/arrow/plugin/arrow_io.h"

namespace sluice {
namespace {

namespace model = Aws::S3::Model;
using HttpStatus = Aws::Http::HttpResponseCode;

[[noreturn]] void fail_changed(const std::string& name) { fail("{} changed while it was being read", name); }

/// A server's own words may repeat the key, so only its code is shown.
[[noreturn]] void fail_request(const Aws::S3::S3Error& error, const std::string& name) {
  const HttpStatus status = error.GetResponseCode();
  if (status == HttpStatus::FORBIDDEN) Bucket::fail_denied(name);
  if (status == HttpStatus::MOVED_PERMANENTLY)
    fail("cannot read {}: the bucket is not in the region of AWS_REGION", name);
  if (error.GetErrorType() == Aws::S3::S3Errors::NETWORK_CONNECTION)
    fail("cannot read {}: the connection failed ({})", name, error.GetMessage());
  if (status == HttpStatus::REQUEST_NOT_MADE) fail("cannot read {}: its bucket, region or endpoint is not valid", name);
  fail("cannot read {}: S3 answered {}", name,
       trim(format("{} {}", static_cast<int>(status), error.GetExceptionName())));
}

/// Some servers put an ETag in quotes in one answer and not in another.
std::string bare_etag(std::string etag) {
  std::erase(etag, '"');
  return etag;
}

/// Arrow starts the SDK, and reads the settings in the query and the environment.
arrow::fs::S3Options options_for(const S3Url& url, const std::string& query, const std::string& name) {
  check(arrow::fs::EnsureS3Initialized());
  std::string uri = std::string(S3Url::kScheme) + url.bucket + query;
  // With no region, Arrow would ask Amazon for the bucket's, even if the endpoint is another's.
  for (const char* variable : {"AWS_REGION", "AWS_DEFAULT_REGION"}) {
    const char* region = std::getenv(variable);
    if (region != nullptr && uri.find("region=") == std::string::npos)
      uri += format("{}region={}", uri.find('?') == std::string::npos ? '?' : '&', region);
  }
  auto options = arrow::fs::S3Options::FromUri(uri);
  if (!options.ok()) {
    // What was taken for the bucket could be the end of a secret.
    const bool may_quote_secret = !url.secret.empty();
    fail("cannot read {}: {}", name,
         may_quote_secret ? "its settings are not valid, or its region is not known; set AWS_REGION"
                          : hide_passwords(options.status().message()));
  }
  if (!url.access_key.empty()) options->ConfigureAccessKey(url.access_key, url.secret);
  return *options;
}

Aws::S3::S3ClientConfiguration configuration_for(const arrow::fs::S3Options& options) {
  constexpr int kRetries = 7;  // About three seconds in all.
  Aws::Client::ClientConfigurationInitValues start;
  start.shouldDisableIMDS = true;
  Aws::S3::S3ClientConfiguration configuration(start);
  if (!options.region.empty()) configuration.region = options.region;
  configuration.endpointOverride = options.endpoint_override;
  configuration.useVirtualAddressing = options.endpoint_override.empty();
  configuration.scheme = options.scheme == "http" ? Aws::Http::Scheme::HTTP : Aws::Http::Scheme::HTTPS;
  configuration.caFile = options.tls_ca_file_path;
  configuration.caPath = options.tls_ca_dir_path;
  configuration.verifySSL = options.tls_verify_certificates;
  configuration.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(kRetries);
  // A checksum is of the whole object, and reads are of ranges.
  configuration.checksumConfig.responseChecksumValidation = Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
  return configuration;
}

}  // namespace

Bucket::Bucket(const S3Url& url, const std::string& query, const std::string& name) : bucket_(url.bucket) {
  const arrow::fs::S3Options options = options_for(url, query, name);
  client_ = std::make_shared<Aws::S3::S3Client>(options.credentials_provider, nullptr, configuration_for(options));
  // Only now do all of the libraries' statics exist, which must still be alive when this runs.
  [[maybe_unused]] static const int registered = std::atexit([] { std::ignore = arrow::fs::EnsureS3Finalized(); });
}

Bucket::Listing Bucket::find(const std::string& key, const std::string& name) const {
  const auto answer = client_->HeadObject(model::HeadObjectRequest().WithBucket(bucket_).WithKey(key));
  if (answer.IsSuccess()) {
    const auto& head = answer.GetResult();
    return {{{key, static_cast<uint64_t>(head.GetContentLength()), bare_etag(head.GetETag())}}};
  }
  const HttpStatus status = answer.GetError().GetResponseCode();
  if (status != HttpStatus::NOT_FOUND && status != HttpStatus::FORBIDDEN) fail_request(answer.GetError(), name);
  return {.denied = status == HttpStatus::FORBIDDEN};
}

Bucket::Listing Bucket::list(const std::string& prefix, Pages pages, const std::string& name) const {
  Listing listing;
  auto request = model::ListObjectsV2Request().WithBucket(bucket_).WithPrefix(prefix);
  for (;;) {
    const auto answer = client_->ListObjectsV2(request);
    if (!answer.IsSuccess()) {
      if (answer.GetError().GetResponseCode() == HttpStatus::FORBIDDEN) return {.denied = true};
      fail_request(answer.GetError(), name);
    }
    const auto& page = answer.GetResult();
    for (const model::Object& object : page.GetContents())
      listing.objects.push_back(
          {object.GetKey(), static_cast<uint64_t>(object.GetSize()), bare_etag(object.GetETag())});
    if (pages == Pages::kFirst || !page.GetIsTruncated()) return listing;
    if (page.GetNextContinuationToken().empty()) fail("cannot read {}: the list of its objects is cut off", name);
    request.SetContinuationToken(page.GetNextContinuationToken());
  }
}

std::string Bucket::read(const ObjectVersion& object, uint64_t offset, uint64_t size, const std::string& name) const {
  if (object.etag.empty()) fail("cannot read {}: the server gives no ETag, so a change would go unseen", name);
  const auto answer = client_->GetObject(model::GetObjectRequest()
                                             .WithBucket(bucket_)
                                             .WithKey(object.key)
                                             .WithIfMatch("\"" + object.etag + "\"")
                                             .WithRange(format("bytes={}-{}", offset, offset + size - 1)));
  if (!answer.IsSuccess()) {
    const HttpStatus status = answer.GetError().GetResponseCode();
    if (status == HttpStatus::PRECONDITION_FAILED || status == HttpStatus::NOT_FOUND) fail_changed(name);
    fail_request(answer.GetError(), name);
  }
  const auto& result = answer.GetResult();
  // Not every server heeds If-Match.
  if (bare_etag(result.GetETag()) != object.etag) fail_changed(name);
  std::string bytes(size, '\0');
  const bool whole = result.GetBody().read(bytes.data(), static_cast<std::streamsize>(size)).good();
  if (!whole || result.GetBody().peek() != EOF)
    fail("cannot read {}: the server sent other bytes than were asked for", name);
  return bytes;
}

void Bucket::require_unchanged(const ObjectVersion& object, const std::string& name) const {
  const Listing now = find(object.key, name);
  if (now.denied) fail_denied(name);
  if (now.objects.empty() || now.objects[0].etag != object.etag) fail_changed(name);
}

void Bucket::fail_denied(const std::string& name) {
  fail("cannot read {}: the credentials are wrong, or do not allow it (ACCESS_DENIED)", name);
}

}  // namespace sluice
