// A suite of many files, with its sets and defaults, as if it had been written out in one.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "sluice/sluice.h"
#include "yaml/node.h"

namespace sluice {

struct WholeSuite {
  struct File {
    std::string path;
    std::string text;

    bool operator==(const File&) const = default;
  };
  /// One entry of an `include`, and the files that it stood for.
  struct Inclusion {
    std::string pattern;
    std::vector<std::string> paths;
  };
  struct TableOrigin {
    /// Among `files`.
    size_t file = 0;
    /// For each of the checks that come before its own: where that is from, as `the set "entity" (a.yaml, line 3)`.
    std::vector<std::string> shared_checks;
  };

  /// The main file is the first.
  std::vector<File> files;
  std::vector<Inclusion> inclusions;
  /// The main file's top level, with every file's `tables`, `check_sets` and `vars`, and no `include` or `defaults`.
  /// Each table has the keys and checks that it is given, and no `use`. Each node keeps the file that it is written in.
  Node root;
  /// The only table of a suite that has no `tables` is under an empty name.
  std::map<std::string, TableOrigin> tables;
  /// Each starts with its place. If there is any, `root` may lack tables, masks and checks.
  std::vector<std::string> errors;
  bool has_main_file = true;
  /// Whether all that it includes was found and parsed.
  bool has_every_file = true;
};

/// It goes on past an error, and never throws one. The text of `edited` stands in for the file of that path.
WholeSuite read_whole_suite(const Suite& suite, const WholeSuite::File* edited = nullptr);

/// Whether reading the suite again would find the same files with the same texts. It parses none of them.
bool is_as_on_disk(const WholeSuite& whole);

/// What a file's relative paths start from: its folder with the last `/`, or nothing.
std::string folder_of(const std::string& path);
/// The same for the file that a node is written in, or else `usual`.
std::string folder_of(const Node& node, const std::string& usual);

}  // namespace sluice
