// The parts of a workbook that give a sheet's cells their meaning.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/xlsx/plugin/package.h"

namespace sluice {

/// Gathers the text of a shared or inline string from the elements inside it.
class RichText {
 public:
  void open(const XmlTag& tag) {
    if (tag.name == "rPh") in_reading_aid_ = true;
  }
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

  static Shown shown_by(std::string_view format_code);
  void read_strings(Package& package, const std::string& part);
  void read_styles(Package& package, const std::string& part);
  [[nodiscard]] std::string spell_time(double days, Shown shown) const;

  bool from_1904_ = false;
  std::vector<Shown> styles_;
};

}  // namespace sluice
