#include "store/partition.h"

#include "base/text.h"
#include "store/url.h"

namespace sluice {

Partition partition_of(std::string_view path) {
  Partition partition;
  std::vector<std::string> folders = split(path, '/');
  folders.pop_back();
  for (const std::string& folder : folders) {
    const size_t equals = folder.find('=');
    if (equals == std::string::npos || equals == 0) continue;
    std::string key = percent_decode(folder.substr(0, equals));
    const std::string value = folder.substr(equals + 1);
    const bool missing = value.empty() || value == "__HIVE_DEFAULT_PARTITION__" || value == "NULL";
    std::erase_if(partition, [&](const auto& outer) { return outer.first == key; });
    partition.emplace_back(std::move(key), missing ? std::nullopt : std::optional(percent_decode(value)));
  }
  return partition;
}

}  // namespace sluice
