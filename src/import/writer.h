// Gathers the checks that an importer makes and those that it cannot, and writes the suite.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "import/draft.h"
#include "import/import.h"

namespace sluice::importing {

class Writer {
 public:
  /// Chooses the table that what follows belongs to. A suite in which none is chosen is for one table.
  void begin_table(const std::string& name);
  /// What follows is about the file as a whole.
  void end_table() { current_ = 0; }

  /// Adds the checks that `make` gives for the original at `at`. If it throws Error, or one of them does not load,
  /// the original becomes an omission instead.
  void carry(const Node& at, std::string_view what, const std::function<Drafts()>& make);
  void omit(const Node& at, std::string_view what, std::string_view reason);
  /// A comment about something that is rightly left out.
  void remark(const Node& at, std::string_view text);

  [[nodiscard]] Imported finish(std::string_view origin) const;

 private:
  struct Table {
    std::string name;
    /// Entries of `checks`, and comments.
    Texts lines;
    bool has_checks = false;
    bool referred_to = false;
    /// How often each name of a check has been asked for.
    std::map<std::string, int> names;
  };

  size_t position_of(const std::string& name);
  void add(Draft draft);

  /// The first is the one table of a suite that names none.
  std::vector<Table> tables_{1};
  std::map<std::string, size_t> positions_;
  size_t current_ = 0;
  Texts omissions_;
};

}  // namespace sluice::importing
