#include "formats/formats.h"

#include "store/plugin_library.h"

namespace sluice {

const Formats& formats() {
  static const auto* const loaded = static_cast<const Formats*>(plugin_table(Plugin::Formats, "sluice_formats"));
  return *loaded;
}

}  // namespace sluice
