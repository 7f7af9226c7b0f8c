#include "store/object_store.h"

#include "store/location.h"
#include "store/plugin_library.h"
#include "store/url.h"

namespace sluice {
namespace {

std::vector<std::shared_ptr<File>> list_in_s3(const std::string& location, const std::vector<std::string>& masked) {
  const S3Url url(location);
  std::string shown = shown_location(location, masked);
  shown.resize(shown.size() - query_of(shown).size());
  const auto* plugin = static_cast<const S3Plugin*>(plugin_table(Plugin::Formats, "sluice_s3"));
  std::vector<std::shared_ptr<File>> files = plugin->list_objects(location, url.query, shown);
  for (const std::shared_ptr<File>& file : files) {
    file->name = shown_location(file->path, masked);
    if (!url.access_key.empty()) file->name.insert(S3Url::kScheme.size(), url.access_key + ":***@");
  }
  return files;
}

std::string s3_settings(const std::string& location) { return S3Url(location).query; }

constexpr ObjectStore kObjectStores[] = {{S3Url::kScheme, list_in_s3, s3_settings}};

}  // namespace

const ObjectStore* object_store_of(std::string_view url) {
  for (const ObjectStore& store : kObjectStores) {
    if (url.starts_with(store.scheme)) return &store;
  }
  return nullptr;
}

}  // namespace sluice
