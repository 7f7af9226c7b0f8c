#include "history/troubles.h"

#include <tuple>

#include "result/json.h"

namespace sluice::history {
namespace {

/// The column `events` lists these too, each name after its prefix.
struct NameSet {
  std::string_view prefix;
  std::set<std::string> Trouble::* names;
};

constexpr NameSet kNameSets[] = {
    {"owner:", &Trouble::owners}, {"tag:", &Trouble::tags}, {"holder:", &Trouble::holders}};

std::vector<std::string> words_of(const Trouble& trouble) {
  std::vector<std::string> words = trouble.events;
  for (const NameSet& set : kNameSets) {
    for (const std::string& name : trouble.*set.names) words.push_back(std::string(set.prefix) + name);
  }
  return words;
}

void add_word(Trouble& trouble, const std::string& word) {
  for (const NameSet& set : kNameSets) {
    if (!word.starts_with(set.prefix)) continue;
    (trouble.*set.names).insert(word.substr(set.prefix.size()));
    return;
  }
  trouble.events.push_back(word);
}

auto as_stored(const Trouble& trouble) {
  return std::tuple(trouble.phase, write_part(words_of(trouble)),
                    trouble.extent ? std::optional(write_part(*trouble.extent)) : std::nullopt, trouble.check_name);
}

}  // namespace

Troubles troubles_of(const Database& database, int64_t lineage, const std::string& batch) {
  Troubles troubles;
  for (const Row& row : database("SELECT check_id, in_source, phase, events, extent, check_name FROM troubles WHERE "
                                 "lineage = ?1 AND batch = ?2",
                                 lineage, batch)) {
    Trouble& trouble = troubles[{row.text(0), row.truth(1)}];
    trouble.phase = static_cast<Trouble::Phase>(row.number(2));
    trouble.check_name = row.text(5);
    for (const std::string& word : read_part<std::vector<std::string>>(row.text(3))) add_word(trouble, word);
    if (const std::optional<std::string> extent = row.text_if_any(4)) trouble.extent = read_part<Extent>(*extent);
  }
  return troubles;
}

void update_troubles(const Database& database, int64_t lineage, const std::string& batch, const Troubles& before,
                     const Troubles& after) {
  for (const auto& [key, trouble] : before) {
    if (!after.contains(key))
      database("DELETE FROM troubles WHERE lineage = ?1 AND check_id = ?2 AND in_source = ?3 AND batch = ?4", lineage,
               key.first, key.second, batch);
  }
  for (const auto& [key, trouble] : after) {
    if (before.contains(key) && as_stored(before.at(key)) == as_stored(trouble)) continue;
    const auto [phase, events, extent, check_name] = as_stored(trouble);
    database(R"(INSERT INTO troubles VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
                ON CONFLICT (lineage, batch, check_id, in_source) DO UPDATE SET phase = ?4, events = ?5, extent = ?6, check_name = ?7)",
             lineage, key.first, key.second, phase, events, extent, check_name, batch);
  }
}

void mark_as_waived(const Database& database, int64_t lineage, const std::string& check_id, const std::string& batch) {
  database("UPDATE troubles SET phase = ?3 WHERE lineage = ?1 AND check_id = ?2 AND ?4 IN ('', batch)", lineage,
           check_id, Trouble::Phase::Waived, batch);
}

void forget_extents(const Database& database, int64_t lineage) {
  database("UPDATE troubles SET extent = NULL WHERE lineage = ?1", lineage);
}

}  // namespace sluice::history
