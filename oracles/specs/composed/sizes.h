// From the named sizes of a composed operator to the shapes of a call, and back.
#pragma once

#include "oracles/specs/composed/definition.h"

namespace stridewise::suite::specs::composed {

struct NamedSizes {
  Ints leading;
  Ints values;  // by slot; only those of sizes count

  Wide of(const Size& size) const;

  // Sizes past int32 become the first that is.
  Ints of(const TensorForm& form) const;
};

// Nothing if no sizes give the tensors of the call their shapes.
std::optional<NamedSizes> sizes_in(const Definition& definition, const Case& call);

// A size that the shapes of a call would leave open, or null.
const Slot* first_unsettled_size(const Definition& definition);

}  // namespace stridewise::suite::specs::composed
