// Gathers the checks that an importer makes and those that it cannot, and writes the suite.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "import/draft.h"
#include "import/import.h"
#include "import/ledger.h"

namespace sluice::importing {

class Writer {
 public:
  /// Both must outlive it.
  Writer(const Node& document, Ledger& ledger) : document_(document), ledger_(ledger) {}

  /// Chooses the table that what follows belongs to. A suite in which none is chosen is for one table.
  void begin_table(const std::string& name);
  /// What follows is about the file as a whole.
  void end_table() { current_ = kUnnamed; }

  /// Sets a key of the one table of a suite that names none. `line` is YAML.
  void add_setting(std::string line) { settings_.push_back(std::move(line)); }

  /// Adds the checks that `make` gives for the original. If it throws Error, or leaves any key of the original unread,
  /// or one of the checks does not load, the original becomes an omission instead.
  void carry(const Node& original, std::string_view what, const std::function<Drafts()>& make);
  /// The same for checks that come from only some keys of `owner`, whose other keys are read elsewhere.
  void carry_part(const Node& owner, std::string_view what, const std::function<Drafts()>& make);
  /// Lists the original, with all that is in it.
  void omit(const Node& original, std::string_view what, std::string_view reason);
  /// A comment in place of something that its own tool does not run either.
  void leave_disabled(const Node& original, std::string_view what);

  /// Lists each key of the document that is still not accounted for, and writes the suite.
  [[nodiscard]] Imported finish(std::string_view origin);

 private:
  /// The position of the one table of a suite that names none.
  static constexpr size_t kUnnamed = 0;

  struct Table {
    /// The name for a check, with a number if another has it.
    std::string claim_name(std::string wanted);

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
  void list(const Node& at, std::string_view what, std::string_view reason);
  void list_unread();

  const Node& document_;
  Ledger& ledger_;
  Texts settings_;
  std::vector<Table> tables_{1};
  std::map<std::string, size_t> positions_;
  size_t current_ = kUnnamed;
  Texts omissions_;
};

}  // namespace sluice::importing
