#include "suite/option_type.h"

#include "base/assert.h"

namespace sluice {

Parameter::Type parameter_type_of(OptionType type) {
  switch (type) {
    case OptionType::Switch:
      return Parameter::Type::Boolean;
    case OptionType::Count:
      return Parameter::Type::Count;
    case OptionType::Text:
    case OptionType::Path:
    case OptionType::NameOrPath:
    case OptionType::Time:
    case OptionType::Duration:
    case OptionType::Size:
      return Parameter::Type::Text;
    case OptionType::Choice:
      return Parameter::Type::Choice;
    case OptionType::Paths:
    case OptionType::Locations:
    case OptionType::Words:
      return Parameter::Type::Texts;
    case OptionType::Fields:
      return Parameter::Type::Fields;
    case OptionType::CountOrShare:
      return Parameter::Type::Share;
    case OptionType::SwitchOrNames:
      return Parameter::Type::BooleanOrNames;
    case OptionType::Variables:
    case OptionType::WordsByField:
    case OptionType::WordByField:
      return Parameter::Type::NamesOrMap;
  }
  unreachable();
}

}  // namespace sluice
