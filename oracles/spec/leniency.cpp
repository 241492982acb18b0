#include "oracles/spec/leniency.h"

#include "oracles/case/scanner.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

template <const FloatFormat& kFormat>
void narrow_to(Manner& manner) {
  if (manner.intermediates == nullptr || manner.intermediates->bits > kFormat.bits)
    manner.intermediates = &kFormat;
}

struct Liberty {
  std::string_view name;
  void (*loosen)(Manner& manner);
};

constexpr Liberty kLiberties[] = {
    {"own-dtype", [](Manner& manner) { manner.keeps_dtype = true; }},
    {"float32", narrow_to<kFloat32>},
    {"float16", narrow_to<kFloat16>},
    {"bfloat16", narrow_to<kBFloat16>},
    {"tf32", [](Manner& manner) { manner.cuts_factors = true; }},
    {"cancellation", [](Manner& manner) { manner.cancels = true; }},
    {"varying", [](Manner& manner) { manner.varies = true; }},
};

}  // namespace

Leniency Leniency::parse(std::string_view operators, std::string_view allows,
                         std::string_view reason, const Registry& registry) {
  try {
    if (std::ranges::count(kLiberties, allows, &Liberty::name) == 0) {
      std::string names;
      for (const Liberty& each : kLiberties) names += concat(names.empty() ? "" : ", ", each.name);
      throw InputError("expected one of " + names);
    }
    if (contains(operators, '*'))
      throw InputError("it must name each operator, since it hides faults in all that it covers");
    if (reason.empty()) throw InputError("it needs a reason, which reports show");
    Leniency leniency{registry.all_named(operators), std::string(allows), printable(reason)};
    for (const Spec* spec : leniency.specs) {
      if (!spec->computes) throw InputError(spec->schema.name + " does no arithmetic");
    }
    return leniency;
  } catch (const InputError& error) {
    throw InputError(concat("in the leniency \"", printable(allows), "\": ", error.what()));
  }
}

void Leniency::loosen(Manner& manner) const {
  std::ranges::find(kLiberties, allows, &Liberty::name)->loosen(manner);
}

}  // namespace stridewise::suite
