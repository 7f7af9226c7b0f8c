#include "store/local/local_store.h"

#include <unistd.h>

#include <cerrno>
#include <tuple>

#include "base/fail.h"
#include "base/os/file_system.h"
#include "store/local/copies.h"
#include "store/local/lock_file.h"
#include "store/local/published_list.h"
#include "store/local/staged_file.h"
#include "store/local/staged_folder.h"

namespace sluice {
namespace {

bool is_absent(const std::filesystem::path& path) { return access(path.c_str(), F_OK) != 0 && errno == ENOENT; }

class LocalStore final : public Store {
 public:
  void require_could_stage(const Place& place) const override {
    std::filesystem::path folder = place.target.parent_path();
    while (is_absent(folder)) folder = folder.parent_path();
    if (access((folder / "").c_str(), W_OK | X_OK) != 0) fail_errno("cannot write " + place.name);
  }

  void require_could_replace_folder(const Place& place) const override { require_only_published_files(place); }

  [[nodiscard]] std::unique_ptr<Staged> stage_file(const Place& place) const override {
    return std::make_unique<StagedFile>(place);
  }

  [[nodiscard]] std::unique_ptr<Staged> stage_folder(const Place& place) const override {
    return std::make_unique<StagedFolder>(place);
  }

  void remove_file(const Place& place) const override { std::ignore = os::file_system().remove_file(place.target); }

  [[nodiscard]] std::unique_ptr<PlaceLock> try_to_lock(const Place& place) const override {
    return take_lock_file(place);
  }

  [[nodiscard]] bool was_cut_short(const Place& place) const override { return has_abandoned_mark(place); }

  void remove_abandoned_copies(const std::vector<Place>& places) const override { remove_unlocked_copies(places); }
};

}  // namespace

const Store& local_store() {
  // Never destroyed, since another thread may be in a run while the process exits.
  static const Store* const store = new LocalStore();
  return *store;
}

}  // namespace sluice
