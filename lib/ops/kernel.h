// All that a kernel needs in order to check, size, resize and run.
#pragma once

#include <stridewise/elementwise.h>
#include <stridewise/operators.h>
#include <stridewise/rows.h>

#include "copy/copy.h"
#include "copy/view.h"
#include "ops/checks/arguments.h"
#include "ops/checks/outs.h"
#include "ops/checks/positions.h"
#include "ops/checks/refuse.h"
#include "ops/checks/shape.h"
#include "ops/families/views.h"

namespace stridewise {
// Only kernel files include this header.
using namespace internal;
}  // namespace stridewise
