// Edits the text of a baseline, and keeps all that people wrote in it.
#pragma once

#include "ci/command/gate/baseline.h"

namespace stridewise::suite {

// `text` with the edits made. It may have changed since the run read it: an edit of an entry that
// is gone is dropped, and so is the addition of one that is there. Throws InputError.
std::string updated_baseline(const Registry& registry, const std::string& text,
                             const std::string& name, const BaselineEdits& edits);

}  // namespace stridewise::suite
