// The parts of a workbook that give a sheet's cells their meaning.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/xlsx/plugin/package.h"

namespace sluice {

/// Gathers the text of a shared or inline string from the elements inside it.
class RichText {
 public:
  void open(const XmlTag& tag) { in_reading_aid_ |= tag.name == "rPh"; }
  void close(std::string_view name, std::string_view text);
  std::string take();

 private:
  std::string text_;
  bool in_reading_aid_ = false;
};

struct Workbook {
  struct Sheet {
    std::string name;
    std::string part;
    bool hidden = false;
  };

  explicit Workbook(Package& package);

  /// A number cell as text: an ISO date or time if its style shows it as one, else the shortest exact decimal.
  [[nodiscard]] std::string spell_number(std::string_view stored, size_t style, const std::string& decimal_mark) const;

  std::vector<Sheet> sheets;
  std::vector<std::string> strings;
  /// Its writer asks for every formula to be calculated when it is opened.
  bool awaits_calculation = false;

 private:
  enum class Shown { Number, Moment, TimeOfDay };

  void read_styles(Package& package, const std::string& part);

  bool from_1904_ = false;
  std::vector<Shown> styles_;
};

/// XML Schema spells a boolean as 1, 0, `true` or `false`.
std::optional<bool> xml_boolean(std::string_view text);

/// A whole number in an attribute or an element, or `otherwise`.
size_t xml_number(std::string_view text, size_t otherwise);

}  // namespace sluice
