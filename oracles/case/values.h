// The contents that a case gives an input by `:values`, and their text.
//
// Tensor::values lists them in logical row-major order, or holds one element for all. An integer or
// a bool is itself. A float is its bits in Tensor::values_dtype, and a complex number two of those.
#pragma once

#include <span>

#include "oracles/case/scanner.h"
#include "oracles/case/tensor.h"

namespace stridewise::suite {

// Reads "[...]" into a tensor whose dtype and sizes are known. Throws SyntaxError.
void scan_values(Scanner& scanner, bool is_index, Tensor& tensor);
void append_values(std::string& text, const Tensor& tensor);

// Gives a tensor the values of these elements of its dtype.
void set_values(Tensor& tensor, std::span<const std::byte> elements);

// The fewest digits that read back as the same bits of a floating-point dtype.
void append_float(std::string& text, uint64_t bits, Dtype part);

// The element at a row-major position of a well-formed input that has values, or a fill that is one
// run.
void write_element(const Tensor& tensor, int64_t position, std::byte* bytes);

// The same for an index tensor into `bound` positions, which holds zeros if it has neither.
int64_t index_at(const Tensor& tensor, int64_t position, int64_t bound);

// Whether a bool tensor holds a true that is not 1.
bool has_other_trues(const Tensor& tensor);

// Makes the values fit the tensor's dtype and sizes, and agree where a view repeats an element.
void mend_values(Tensor& tensor);

}  // namespace stridewise::suite
