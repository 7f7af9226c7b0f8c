#include "server/editor/editor.h"

#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "history/check_changes.h"
#include "history/waivers.h"
#include "server/editor/suite_text.h"
#include "server/editor/trial.h"
#include "server/editor/vetting.h"
#include "store/store.h"
#include "suite/whole_suite.h"

namespace sluice::server {
namespace {

/// How often a save starts again because the file has just been changed.
constexpr int kMostTries = 5;

std::optional<history::CheckChange::State> state_of(const SuiteCheck* check) {
  if (check == nullptr) return std::nullopt;
  return history::CheckChange::State{check->shown.id, check->name, check->entry};
}

/// The file that the table is written in, as the edit leaves it.
WholeSuite::File edited_file(const WholeSuite& whole, const TableChecks& table, const SuiteCheck* before,
                             const CheckSpec* after) {
  const std::string key = key_of_table(table.table);
  const WholeSuite::TableOrigin& origin = whole.tables.at(key);
  const auto& [path, text] = whole.files[origin.file];
  try {
    if (before == nullptr) return {path, with_check_added(text, key, *after)};
    const size_t position = before->position - origin.shared_checks.size();
    if (after == nullptr) return {path, with_check_removed(text, key, position)};
    return {path, with_check_replaced(text, key, position, *after)};
  } catch (const Error& error) {
    throw HttpError(409, format("this change can be made only in the suite's file: {}", error.what()));
  }
}

/// Out of sight, with the file's mode and owner.
std::unique_ptr<Staged> staged_in_place_of(const std::string& path, const std::string& text) {
  try {
    // A rename would replace even a file that was made read-only.
    if (access(path.c_str(), W_OK) != 0) fail_errno("cannot write " + path);
    std::unique_ptr<Staged> file = stage_small_file(Place(path), text);
    file->prepare();
    return file;
  } catch (const Error& error) {
    throw HttpError(409, error.what());
  }
}

/// The entries that the table is given by sets and by `defaults`.
std::vector<std::string> shared_entries(const SuiteChecks& suite, const SuiteState::Table& table) {
  const std::vector<SuiteCheck>& checks = suite.table_named(table.name, 409).checks;
  const size_t count = suite.state.whole->tables.at(key_of_table(table)).shared_checks.size();
  std::vector<std::string> entries;
  for (const SuiteCheck& check : checks | std::views::take(count)) entries.push_back(check.entry);
  return entries;
}

/// The ids that only one of the two has. A waiver that was left on one would pass to the next check to take that id.
std::vector<std::string> ids_that_differ(const TableChecks& before, const TableChecks& after) {
  std::map<std::string, int> counts;
  for (const TableChecks* table : {&before, &after}) {
    for (const SuiteCheck& check : table->checks) ++counts[check.shown.id];
  }
  std::vector<std::string> ids;
  for (const auto& [id, count] : counts) {
    if (count == 1) ids.push_back(id);
  }
  return ids;
}

/// False, with nothing done, if the suite's files are no longer `old`. The history's writers take turns, so other
/// services' saves do too.
bool commit(const Workspace& workspace, const WholeSuite& old, const WholeSuite::File& edited,
            history::CheckChange change, const std::vector<std::string>& unwaived_ids) {
  const std::unique_ptr<Staged> file = staged_in_place_of(edited.path, edited.text);
  const bool is_done = workspace.write(change.who, [&](const Visit& visit) {
    change.happened_at = history::time_text(visit.reader.present.clock);
    if (!is_as_on_disk(old)) return false;
    record_check_change(visit.database, workspace.suite_key(), change);
    for (const std::string& id : unwaived_ids)
      history::end_waivers_of_check(visit.database, workspace.suite_key(), change.table, id, visit.reader.present);
    file->commit();
    return true;
  });
  if (is_done) file->sync();
  return is_done;
}

}  // namespace

SuiteChecks::Found find_editable(const SuiteChecks& suite, const std::string& handle) {
  const SuiteChecks::Found found = suite.find(handle);
  if (!found.check->why_read_only.empty())
    throw HttpError(403, "this check is read-only: " + found.check->why_read_only, "id");
  return found;
}

void Editor::note_shown(const User& user, const SuiteCheck& check) {
  if (!user.may_edit()) return;
  const std::scoped_lock lock(shown_mutex_);
  shown_[{user.name, check.handle}] = check.version;
}

Editor::Saved Editor::add(const User& user, const std::string& table, const CheckSpec& spec) {
  const auto edit_of = [&](const SuiteChecks& suite) { return Edit{&suite.table_named(table, 400), nullptr, &spec}; };
  return save(user, edit_of).value();
}

Editor::Saved Editor::replace(const User& user, const CheckReference& reference, const CheckSpec& spec) {
  const auto edit_of = [&](const SuiteChecks& suite) {
    const auto [table, check] = find_unchanged(suite, user, reference);
    return Edit{table, check, &spec};
  };
  return save(user, edit_of).value();
}

void Editor::remove(const User& user, const CheckReference& reference) {
  save(user, [&](const SuiteChecks& suite) {
    const auto [table, check] = find_unchanged(suite, user, reference);
    return Edit{table, check, nullptr};
  });
}

SuiteChecks::Found Editor::find_unchanged(const SuiteChecks& suite, const User& user, const CheckReference& reference) {
  std::optional<std::string> shown;
  {
    const std::scoped_lock lock(shown_mutex_);
    if (const auto found = shown_.find({user.name, reference.handle}); found != shown_.end()) shown = found->second;
  }
  const std::optional<std::string> expected = reference.version.empty() ? shown : reference.version;
  const SuiteCheck* check = suite.find_if_any(reference.handle).check;
  // A change to what a check measures gives it another handle.
  const bool has_changed = check != nullptr ? expected && check->version != expected : shown && !shown->empty();
  if (has_changed)
    throw HttpError(409, "this check has been changed or removed since you read it; read it again", "version");
  return find_editable(suite, reference.handle);
}

std::optional<Editor::Saved> Editor::save(const User& user, const EditOf& edit_of) {
  const Workspace& workspace = service_.workspace;
  const std::scoped_lock lock(saving_);
  for (int tries = 0; tries < kMostTries; ++tries) {
    const std::shared_ptr<const SuiteChecks> suite = checks_of_suite(workspace);
    suite->require_readable();
    const Edit edit = edit_of(*suite);
    const bool changes_nothing =
        edit.before != nullptr && edit.after != nullptr && same_check(edit.before->shown, *edit.after);
    if (changes_nothing) return Saved{edit.table->table, *edit.before};
    if (edit.after != nullptr) {
      const Check check = vetted(*suite, *edit.table, *edit.after, edit.before);
      require_columns(service_, *suite, *edit.table, check, edit.before);
    }
    SuiteState state = suite->state;
    const WholeSuite::File file = edited_file(*state.whole, *edit.table, edit.before, edit.after);
    state.whole = std::make_shared<const WholeSuite>(read_whole_suite(state.suite, &file));
    // Only if nothing else has changed is the proof about one file a proof about the suite.
    if (!is_as_on_disk(*suite->state.whole)) continue;
    require_loads(workspace, state);

    const SuiteChecks edited(workspace, state);
    if (edit.after != nullptr && shared_entries(*suite, edit.table->table) != shared_entries(edited, edit.table->table))
      throw HttpError(409,
                      "this would change which checks of a set or of `defaults` the table overrides, which can be done "
                      "only in the suite's file");
    std::optional<Saved> saved = as_saved(edit, edited);
    const history::CheckChange change{.table = key_of_table(edit.table->table),
                                      .who = user.name,
                                      .before = state_of(edit.before),
                                      .after = state_of(saved ? &saved->check : nullptr)};
    const std::vector<std::string> ids = ids_that_differ(*edit.table, edited.table_named(edit.table->table.name, 409));
    if (!commit(workspace, *suite->state.whole, file, change, ids)) continue;
    note_saved(user, edit, saved);
    return saved;
  }
  throw HttpError(409, "the suite's file keeps changing; try again");
}

std::optional<Editor::Saved> Editor::as_saved(const Edit& edit, const SuiteChecks& edited) {
  if (edit.after == nullptr) return std::nullopt;
  const size_t listed = std::ranges::count(edit.table->checks, false, &SuiteCheck::is_table_key);
  const size_t position = edit.before != nullptr ? edit.before->position : listed;
  return Saved{edit.table->table, edited.table_named(edit.table->table.name, 409).checks.at(position)};
}

void Editor::note_saved(const User& user, const Edit& edit, const std::optional<Saved>& saved) {
  const std::scoped_lock lock(shown_mutex_);
  if (edit.before != nullptr) shown_[{user.name, edit.before->handle}] = "";
  if (saved) shown_[{user.name, saved->check.handle}] = saved->check.version;
}

}  // namespace sluice::server
