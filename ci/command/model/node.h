// A table of a FlatBuffer, whose fields are asked for by their names in its schema.
//
// Each is verified as it is read, since flatbuffers::Verify() trusts some offsets of a damaged
// buffer.
#pragma once

#include <flatbuffers/reflection.h>

#include <optional>
#include <span>
#include <vector>

#include "oracles/case/integers.h"

namespace stridewise::suite {

// What the nodes of one buffer share.
struct NodeSource {
  const reflection::Schema& schema;
  flatbuffers::Verifier verifier;
  int64_t room;  // for entries of lists: many tables may point to one list, and so multiply it
};

// Each method throws InputError if the schema has no such field of that type, or the buffer is
// damaged there.
class Node {
 public:
  Node(NodeSource& source, const reflection::Object& type, const flatbuffers::Table* table);

  // Without its namespace.
  std::string_view type_name() const;

  int64_t integer(const char* name) const;
  double real(const char* name) const;
  std::string text(const char* name) const;
  std::optional<Node> child(const char* name) const;

  // What a union holds; nothing if it is empty.
  std::optional<Node> choice(const char* name) const;

  // An absent list is empty.
  Ints integers(const char* name) const;
  Pooled<double> reals(const char* name) const;
  std::span<const std::byte> bytes(const char* name) const;
  std::vector<Node> children(const char* name) const;

 private:
  using IsType = bool (*)(reflection::BaseType);

  const reflection::Field& field(const char* name, IsType is_type) const;
  const reflection::Field& list_field(const char* name, IsType is_element) const;
  const reflection::Object& table_type(int32_t index) const;
  bool is_sound(const reflection::Field& field) const;
  uint32_t take_room(uint32_t entries) const;

  NodeSource* source_;
  const reflection::Object* type_;
  const flatbuffers::Table* table_;
};

}  // namespace stridewise::suite
