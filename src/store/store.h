// Where outputs are kept. An output is staged out of sight and then committed, so it appears whole or not at all,
// whenever the process ends. Failures throw Error.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/output_stream.h"
#include "store/place.h"

namespace sluice {

/// A file or a folder on its way to its place. Its steps come in the order in which they are declared. If it is
/// destroyed before its commit, it leaves nothing.
class Staged {
 public:
  Staged() = default;
  Staged(const Staged&) = delete;
  virtual ~Staged() = default;

  [[nodiscard]] virtual const Place& place() const = 0;

  /// The file at this path in a folder, until the next call. A staged file is itself at the empty path.
  virtual OutputStream& open(const std::string& relative) = 0;
  /// Makes sure that all of it is stored, and closes it.
  virtual void seal() = 0;
  /// With the place locked: the last step that needs room, or that refuses.
  virtual void prepare() = 0;
  /// Puts it in its place. If this throws, the place is as it was.
  virtual void commit() = 0;
  /// The same, and what was there is then at `kept`, which must be free.
  virtual void commit_keeping(const std::filesystem::path& kept) = 0;
  /// Makes the commit outlast a power cut.
  virtual void sync() = 0;
};

/// Keeps other runs from committing to one place. Its mark outlasts it, and says that a commit is unfinished.
class PlaceLock {
 public:
  PlaceLock() = default;
  PlaceLock(const PlaceLock&) = delete;
  virtual ~PlaceLock() = default;

  /// As it was when the lock was taken.
  [[nodiscard]] virtual bool was_marked() const = 0;
  /// It never throws.
  virtual void set_mark(bool unfinished) = 0;
};

/// Any thread may call it.
class Store {
 public:
  virtual ~Store() = default;

  /// For a dry run: throws the Error that staging would meet for want of a right to write there.
  virtual void require_could_stage(const Place& place) const = 0;
  /// Throws Error if a folder could not take the place of what is there.
  virtual void require_could_replace_folder(const Place& place) const = 0;

  [[nodiscard]] virtual std::unique_ptr<Staged> stage_file(const Place& place) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Staged> stage_folder(const Place& place) const = 0;
  /// Unless it is a folder. It never throws.
  virtual void remove_file(const Place& place) const = 0;

  /// Null if another run has it.
  [[nodiscard]] virtual std::unique_ptr<PlaceLock> try_to_lock(const Place& place) const = 0;
  /// Whether the last commit to this place began, and ended before it finished.
  [[nodiscard]] virtual bool was_cut_short(const Place& place) const = 0;
  /// Removes what killed runs had staged for these places.
  virtual void remove_abandoned_copies(const std::vector<Place>& places) const = 0;
};

const Store& store_of(const Place& place);

/// A sealed file with this content.
std::unique_ptr<Staged> stage_small_file(const Place& place, std::string_view content);
/// Puts a small file in its place at once.
void replace_file(const Place& place, std::string_view content);

// These call the store of each place.
void remove_file(const Place& place);
void remove_abandoned_copies(const std::vector<Place>& places);

}  // namespace sluice
