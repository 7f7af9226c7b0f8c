#include "store/store.h"

#include <map>

#include "store/local/local_store.h"

namespace sluice {

const Store& store_of(const Place& /*place*/) { return local_store(); }

std::unique_ptr<Staged> stage_small_file(const Place& place, std::string_view content) {
  std::unique_ptr<Staged> file = store_of(place).stage_file(place);
  file->open("").write(content);
  file->seal();
  return file;
}

void replace_file(const Place& place, std::string_view content) {
  const std::unique_ptr<Staged> file = stage_small_file(place, content);
  file->prepare();
  file->commit();
  file->sync();
}

void remove_file(const Place& place) { store_of(place).remove_file(place); }

void remove_abandoned_copies(const std::vector<Place>& places) {
  std::map<const Store*, std::vector<Place>> by_store;
  for (const Place& place : places) by_store[&store_of(place)].push_back(place);
  for (const auto& [store, its_places] : by_store) store->remove_abandoned_copies(its_places);
}

}  // namespace sluice
