#include "oracles/specs/table.h"

namespace stridewise::suite {

#define STRIDEWISE_SPEC(stem) \
  namespace specs::stem {     \
  Spec spec();                \
  }
#define STRIDEWISE_FAMILY(stem) \
  namespace specs::stem {       \
  std::vector<Spec> specs();    \
  }
#include "oracles/specs/table.inc"
#undef STRIDEWISE_SPEC
#undef STRIDEWISE_FAMILY

Registry built_in_specs() {
  Registry registry;
  const auto add = [&](Spec spec, std::string_view file_stem) {
    spec.file_stem = file_stem;
    registry.add(std::move(spec));
  };
#define STRIDEWISE_SPEC(stem) add(specs::stem::spec(), #stem);
#define STRIDEWISE_FAMILY(stem) \
  for (Spec & spec : specs::stem::specs()) add(std::move(spec), #stem);
#include "oracles/specs/table.inc"
#undef STRIDEWISE_SPEC
#undef STRIDEWISE_FAMILY
  return registry;
}

bool has_own_harness(const Spec& spec) {
#define STRIDEWISE_SPEC(stem) #stem,
#define STRIDEWISE_FAMILY(stem)
  constexpr std::string_view kStems[] = {
#include "oracles/specs/table.inc"
  };
#undef STRIDEWISE_SPEC
#undef STRIDEWISE_FAMILY
  return contains(kStems, spec.file_stem);
}

}  // namespace stridewise::suite
