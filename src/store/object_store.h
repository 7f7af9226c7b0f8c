// The stores whose objects can be a table's files.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "store/file.h"

namespace sluice {

struct ObjectStore {
  /// How its URLs start.
  std::string_view scheme;
  /// The object at a URL, or if there is none, those that it stands for as a folder or a glob. It fetches none of their
  /// bytes. What they and errors are called hides the values of `masked` partition folders.
  std::vector<std::shared_ptr<File>> (*list)(const std::string& url, const std::vector<std::string>& masked);
  /// The part of a URL that may choose the server, which the paths of its objects leave out.
  std::string (*settings_of)(const std::string& url);
};

/// Null if Sluice reads no such URL.
const ObjectStore* object_store_of(std::string_view url);

/// What libsluice_formats exports as `sluice_s3`.
struct S3Plugin {
  /// As ObjectStore::list, but it leaves each `name` unset. `query` holds the settings of Arrow's S3 URIs, such as
  /// `?region=eu-west-1`. Errors call the URL `shown`.
  std::vector<std::shared_ptr<File>> (*list_objects)(const std::string& url, const std::string& query,
                                                     const std::string& shown);
};

}  // namespace sluice
