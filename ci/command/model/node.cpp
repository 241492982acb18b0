#include "ci/command/model/node.h"

#include "oracles/case/scanner.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

constexpr const char* kDamage = "it is damaged or cut short: a table of it is out of place";

template <reflection::BaseType kType>
bool is_base(reflection::BaseType type) {
  return type == kType;
}

[[noreturn]] void fail_for_lack_of(const reflection::Object& type, std::string_view field) {
  throw InputError(
      concat("this release cannot read programs by the installed ExecuTorch's schema, "
             "which lacks ",
             type.name()->str(), ".", field, " or has changed it"));
}

}  // namespace

Node::Node(NodeSource& source, const reflection::Object& type, const flatbuffers::Table* table)
    : source_(&source), type_(&type), table_(table) {
  if (!source.verifier.VerifyTableStart(reinterpret_cast<const uint8_t*>(table)))
    throw InputError(kDamage);
  source.verifier.EndTable();
}

bool Node::is_sound(const reflection::Field& field) const {
  flatbuffers::Verifier& verifier = source_->verifier;
  const reflection::BaseType type = field.type()->base_type();
  const flatbuffers::voffset_t place = field.offset();
  if (flatbuffers::IsScalar(type)) {
    const size_t width = flatbuffers::GetTypeSize(type);
    return width == 8   ? table_->VerifyField<uint64_t>(verifier, place, width)
           : width == 4 ? table_->VerifyField<uint32_t>(verifier, place, width)
           : width == 2 ? table_->VerifyField<uint16_t>(verifier, place, width)
                        : table_->VerifyField<uint8_t>(verifier, place, width);
  }
  if (!table_->VerifyOffset(verifier, place)) return false;
  const auto* start = table_->GetPointer<const uint8_t*>(place);
  if (start == nullptr || (type != reflection::Vector && type != reflection::String)) return true;
  const size_t width =
      type == reflection::String ? 1 : flatbuffers::GetTypeSize(field.type()->element());
  return verifier.VerifyVectorOrString(start, width) &&
         (flatbuffers::ReadScalar<flatbuffers::uoffset_t>(start) == 0 ||
          (reinterpret_cast<uintptr_t>(start) + sizeof(flatbuffers::uoffset_t)) % width == 0);
}

std::string_view Node::type_name() const {
  const std::string_view name = type_->name()->c_str();
  return name.substr(name.rfind('.') + 1);
}

const reflection::Field& Node::field(const char* name, IsType is_type) const {
  const reflection::Field* found = type_->fields()->LookupByKey(name);
  if (found == nullptr || !is_type(found->type()->base_type())) fail_for_lack_of(*type_, name);
  if (!is_sound(*found)) throw InputError(kDamage);
  return *found;
}

const reflection::Field& Node::list_field(const char* name, IsType is_element) const {
  const reflection::Field& found = field(name, is_base<reflection::Vector>);
  if (!is_element(found.type()->element())) fail_for_lack_of(*type_, name);
  return found;
}

const reflection::Object& Node::table_type(int32_t index) const {
  const reflection::Object& type = *source_->schema.objects()->Get(index);
  if (type.is_struct()) fail_for_lack_of(type, "its table");
  return type;
}

uint32_t Node::take_room(uint32_t entries) const {
  source_->room -= entries;
  if (source_->room < 0)
    throw InputError("it is damaged: its lists hold more than its bytes could");
  return entries;
}

int64_t Node::integer(const char* name) const {
  return flatbuffers::GetAnyFieldI(*table_, field(name, flatbuffers::IsInteger));
}

double Node::real(const char* name) const {
  return flatbuffers::GetAnyFieldF(*table_, field(name, flatbuffers::IsFloat));
}

std::string Node::text(const char* name) const {
  const auto* found = flatbuffers::GetFieldS(*table_, field(name, is_base<reflection::String>));
  return found == nullptr ? "" : std::string(found->c_str(), take_room(found->size()));
}

std::optional<Node> Node::child(const char* name) const {
  const reflection::Field& found = field(name, is_base<reflection::Obj>);
  const reflection::Object& type = table_type(found.type()->index());
  const flatbuffers::Table* table = flatbuffers::GetFieldT(*table_, found);
  if (table == nullptr) return std::nullopt;
  return Node(*source_, type, table);
}

std::optional<Node> Node::choice(const char* name) const {
  const reflection::Field& found = field(name, is_base<reflection::Union>);
  const int64_t code = integer(concat(name, "_type").c_str());
  const auto* member =
      source_->schema.enums()->Get(found.type()->index())->values()->LookupByKey(code);
  const flatbuffers::Table* table = flatbuffers::GetFieldT(*table_, found);
  if (member == nullptr || table == nullptr || member->union_type()->base_type() != reflection::Obj)
    return std::nullopt;
  return Node(*source_, table_type(member->union_type()->index()), table);
}

Ints Node::integers(const char* name) const {
  const reflection::Field& found = list_field(name, flatbuffers::IsInteger);
  const auto* list = flatbuffers::GetFieldAnyV(*table_, found);
  Ints values(list == nullptr ? 0 : take_room(list->size()));
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = flatbuffers::GetAnyVectorElemI(list, found.type()->element(), i);
  return values;
}

Pooled<double> Node::reals(const char* name) const {
  const reflection::Field& found = list_field(name, flatbuffers::IsFloat);
  const auto* list = flatbuffers::GetFieldAnyV(*table_, found);
  Pooled<double> values(list == nullptr ? 0 : take_room(list->size()));
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = flatbuffers::GetAnyVectorElemF(list, found.type()->element(), i);
  return values;
}

std::span<const std::byte> Node::bytes(const char* name) const {
  const auto* list =
      flatbuffers::GetFieldV<uint8_t>(*table_, list_field(name, is_base<reflection::UByte>));
  if (list == nullptr) return {};
  return std::as_bytes(std::span(list->data(), list->size()));
}

std::vector<Node> Node::children(const char* name) const {
  const reflection::Field& found = list_field(name, is_base<reflection::Obj>);
  const reflection::Object& type = table_type(found.type()->index());
  const auto* list =
      flatbuffers::GetFieldV<flatbuffers::Offset<flatbuffers::Table>>(*table_, found);
  std::vector<Node> nodes;
  if (list == nullptr) return nodes;
  nodes.reserve(take_room(list->size()));
  for (const flatbuffers::Table* table : *list) nodes.emplace_back(*source_, type, table);
  return nodes;
}

}  // namespace stridewise::suite
