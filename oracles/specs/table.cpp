#include "oracles/specs/table.h"

namespace stridewise::suite {

#define STRIDEWISE_SPEC(stem) \
  namespace specs::stem {     \
  Spec spec();                \
  }
#include "oracles/specs/table.inc"
#undef STRIDEWISE_SPEC

Registry built_in_specs() {
  Registry registry;
  const auto add = [&](Spec spec, std::string_view file_stem) {
    spec.file_stem = file_stem;
    registry.add(std::move(spec));
  };
#define STRIDEWISE_SPEC(stem) add(specs::stem::spec(), #stem);
#include "oracles/specs/table.inc"
#undef STRIDEWISE_SPEC
  return registry;
}

}  // namespace stridewise::suite
