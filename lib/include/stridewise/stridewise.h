// The whole public interface of the kernel library.
#pragma once

#include <stridewise/array_ref.h>
#include <stridewise/context.h>
#include <stridewise/dim_order.h>
#include <stridewise/elementwise.h>
#include <stridewise/error.h>
#include <stridewise/managed_tensor.h>
#include <stridewise/memory_format.h>
#include <stridewise/operators.h>
#include <stridewise/permute_plan.h>
#include <stridewise/refusal.h>
#include <stridewise/rows.h>
#include <stridewise/scalar.h>
#include <stridewise/scalar_type.h>
#include <stridewise/tensor.h>
#include <stridewise/tensor_accessor.h>
