// Writes failure messages into fixed buffers.
#pragma once

#include <stridewise/refusal.h>
#include <stridewise/tensor.h>

#include <concepts>
#include <initializer_list>

namespace stridewise::internal {

/// What a message calls an argument: "self", or "tensors[2]" for an entry of a list.
using Name = Refusal::Argument;

/// One part of a message. It refers to its value, so it lives no longer than the statement.
class Piece {
 public:
  Piece(const char* text) : kind_(Kind::Text), pointer_(text) {}
  Piece(std::integral auto number) : kind_(Kind::Number), number_(static_cast<int64_t>(number)) {}
  Piece(ScalarType type) : Piece(to_string(type)) {}
  Piece(const Name& name) : kind_(Kind::Argument), pointer_(&name) {}
  Piece(const Defect& defect) : kind_(Kind::Defect), pointer_(&defect) {}
  Piece(const IntArrayRef& list) : kind_(Kind::Ints), pointer_(&list) {}
  Piece(const ArrayRef<SizesType>& list) : kind_(Kind::Sizes), pointer_(&list) {}
  Piece(const ArrayRef<DimOrderType>& list) : kind_(Kind::DimOrder), pointer_(&list) {}

 private:
  friend class MessageWriter;
  enum class Kind : uint8_t { Text, Number, Argument, Defect, Ints, Sizes, DimOrder };

  Kind kind_;
  union {
    const void* pointer_;
    int64_t number_;
  };
};

/// Joins the pieces into `buffer`, cut to fit and ended with a NUL. A long list is abridged, so
/// that the rule after it survives. Returns the length of the text.
size_t write_message(char* buffer, size_t buffer_bytes, std::initializer_list<Piece> pieces);

}  // namespace stridewise::internal
