// Requests to one S3 bucket. Arrow's file system cannot tie a read to an ETag, so these go through the AWS SDK.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "store/url.h"

namespace Aws::S3 {
class S3Client;
}

namespace sluice {

struct ObjectVersion {
  std::string key;
  uint64_t size = 0;
  std::string etag;
};

/// Any thread may call it. Failures throw Error with `name`, and never with a key, which may hold a masked value.
class Bucket {
 public:
  /// Keys are often limited to one prefix, so a refusal need not be the end.
  struct Listing {
    std::vector<ObjectVersion> objects;
    bool denied = false;
  };
  enum class Pages { kFirst, kAll };

  Bucket(const S3Url& url, const std::string& query, const std::string& name);

  /// The object with this very key, if there is one.
  [[nodiscard]] Listing find(const std::string& key, const std::string& name) const;
  [[nodiscard]] Listing list(const std::string& prefix, Pages pages, const std::string& name) const;
  /// Throws Error unless the bytes are those of this version.
  [[nodiscard]] std::string read(const ObjectVersion& object, uint64_t offset, uint64_t size,
                                 const std::string& name) const;
  void require_unchanged(const ObjectVersion& object, const std::string& name) const;

  [[noreturn]] static void fail_denied(const std::string& name);

 private:
  std::string bucket_;
  std::shared_ptr<Aws::S3::S3Client> client_;
};

}  // namespace sluice
