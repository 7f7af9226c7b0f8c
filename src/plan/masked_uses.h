// Whoever may write a check and see how many rows fail it can learn a masked value without being shown it. This tells
// which checks would allow that. It goes by what a check measures, and takes whatever it does not know for a leak.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "plan/masks.h"
#include "suite/check.h"

namespace sluice {

/// The masks of the table that a check names, or of the check's own table if the name is empty.
using MasksOfTable = std::function<Masks(const std::string& table)>;

struct MaskedUse {
  enum class Kind {
    Filtered,      ///< The filter depends on its value.
    Compared,      ///< Its value meets a constant or another field, or goes into a figure.
    LookedUp,      ///< It is a key of a lookup, on either side.
    Ordered,       ///< It says which row comes first.
    Grouped,       ///< It makes groups, or rows are compared by it within each.
    Matched,       ///< Whole rows meet another table's, and one of the two has a mask. No field is named.
    AmongFiltered  ///< Rows are compared by it, and a filter chooses those rows.
  };

  Kind kind;
  /// As the check spells it.
  std::string field;
};

/// Empty if all that the check can tell of a masked field is whether it is missing or blank, whether it has a form that
/// the catalogue lists, or whether it repeats in the whole table.
std::vector<MaskedUse> masked_uses_in(const Check& check, const MasksOfTable& masks_of);

/// With `<masked>` for each argument that may hold a value of one of those fields.
CheckSpec without_masked_values(CheckSpec spec, const std::vector<MaskedUse>& uses);

/// For a check that cannot be built, and so might do anything with each of the `masked` fields that it mentions.
std::vector<MaskedUse> possible_uses_in(const CheckSpec& spec, const std::vector<std::string>& masked);
/// For a check of which not even that is known.
std::vector<MaskedUse> any_use();

}  // namespace sluice
