#include "ci/command/model/program.h"

#include <flatbuffers/idl.h>
#include <flatbuffers/util.h>

#include <cstring>
#include <filesystem>

#include "ci/command/model/node.h"
#include "oracles/case/scanner.h"
#include "oracles/case/text.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

using FileBytes = std::span<const std::byte>;

constexpr int64_t kNewestVersion = 0;
constexpr size_t kLeastProgramBytes = 16;

[[noreturn]] void fail_as_damaged(std::string_view why) {
  throw InputError(concat("it is damaged: ", why));
}

[[noreturn]] void fail_as_newer(std::string_view why) {
  throw InputError(concat("it is from another release of ExecuTorch than can be read here: ", why));
}

FileBytes part_of(FileBytes whole, uint64_t start, Wide count, std::string_view what) {
  if (count < 0 || start + count > whole.size())
    fail_as_damaged(concat(what, " lies past the end of the file; was it cut short?"));
  return whole.subspan(start, static_cast<size_t>(count));
}

std::string_view four_letters(FileBytes file, size_t start) {
  if (file.size() < start + 4) return "";
  return {reinterpret_cast<const char*>(file.data()) + start, 4};
}

uint64_t word_at(FileBytes file, size_t start) {
  uint64_t word = 0;
  std::memcpy(&word, part_of(file, start, sizeof word, "its header").data(), sizeof word);
  return word;
}

// A program with segments has a header after its identifier, which says where they start.
struct FileParts {
  FileBytes flatbuffer;
  FileBytes segments;
};

FileParts parts_of(FileBytes file, std::string_view identifier) {
  const std::string_view own = four_letters(file, 4);
  if (!own.starts_with("ET"))
    throw InputError("it is no ExecuTorch program, which has 'ET' at byte 4");
  if (own != identifier)
    fail_as_newer(
        concat("its format is ", printable(own), ", and the installed schema's is ", identifier));
  const std::string_view header = four_letters(file, 8);
  if (!header.starts_with("eh")) return {file, {}};
  if (header != "eh00") fail_as_newer(concat("its header is of the kind ", printable(header)));
  const uint64_t start = word_at(file, 24);
  return {part_of(file, 0, word_at(file, 16), "its program"),
          part_of(file, start, std::ssize(file) - Wide{start}, "its data")};
}

// The storage of each constant tensor, from its start to the end of what holds it.
std::vector<FileBytes> constants_of(const Node& program, FileBytes all_segments) {
  std::vector<FileBytes> segments;
  for (const Node& each : program.children("segments"))
    segments.push_back(
        part_of(all_segments, each.integer("offset"), each.integer("size"), "a segment"));
  std::vector<FileBytes> constants;
  for (const Node& each : program.children("constant_buffer"))
    constants.push_back(each.bytes("storage"));
  const std::optional<Node> table = program.child("constant_segment");
  if (!table || !constants.empty()) return constants;
  const int64_t number = table->integer("segment_index");
  const FileBytes segment = number < std::ssize(segments) ? segments[number] : FileBytes();
  for (const int64_t start : table->integers("offsets"))
    constants.push_back(part_of(segment, start, std::ssize(segment) - Wide{start}, "a constant"));
  return constants;
}

ProgramValue tensor_value(const Node& node, std::span<const FileBytes> constants) {
  constexpr int64_t kInAnotherFile = 1;
  ProgramValue value{.kind = ProgramValue::IsTensor,
                     .tensor = {.dtype = static_cast<Dtype>(node.integer("scalar_type")),
                                .sizes = node.integers("sizes"),
                                .order = node.integers("dim_order"),
                                .dynamic = node.integer("shape_dynamism") != 0}};
  // A dtype that the suite lacks is no damage. The calls that have it are not judged.
  Tensor shape = value.tensor;
  shape.dtype = Dtype::Float32;
  if (const std::string_view fault = metadata_fault(shape); !fault.empty())
    fail_as_damaged(concat("a tensor breaks the rule that ", shared_rule(fault)->demand));

  const int64_t number = node.integer("data_buffer_idx");
  const std::optional<Node> extra = node.child("extra_tensor_info");
  if (number == 0 || node.child("allocation_info") || !metadata_fault(value.tensor).empty() ||
      (extra && extra->integer("location") == kInAnotherFile)) {
    return value;
  }
  if (number >= std::ssize(constants))
    fail_as_damaged("a tensor names a constant that is not there");
  value.constant = part_of(constants[number], 0, value.tensor.capacity_bytes(), "a constant");
  return value;
}

ProgramValue value_of(const Node& holder, std::span<const FileBytes> constants) {
  const std::optional<Node> node = holder.choice("val");
  if (!node)
    fail_as_damaged("a value is of no kind that the installed schema has; or is the file newer?");
  const std::string_view type = node->type_name();
  if (type == "Tensor") return tensor_value(*node, constants);
  if (type == "Null") return {};
  if (type == "Int") return {.plain = Argument::of_int(node->integer("int_val"))};
  if (type == "Bool") return {.plain = Argument::of_bool(node->integer("bool_val") != 0)};
  if (type == "Double") return {.plain = Argument::of_real(node->real("double_val"))};
  if (type == "String") return {.plain = Argument::of_text(node->text("string_val"))};
  if (type == "BoolList") return {.plain = Argument::of_ints(node->integers("items"))};
  if (type == "DoubleList")
    return {.plain = {.kind = Argument::Kind::Reals, .reals = node->reals("items")}};
  if (type == "IntList") return {.kind = ProgramValue::IntList, .items = node->integers("items")};
  if (type.ends_with("TensorList"))
    return {.kind = ProgramValue::TensorList, .items = node->integers("items")};
  fail_as_newer(concat("it has a value of the kind ", type));
}

const Node& entry_at(const std::vector<Node>& list, int64_t number, std::string_view what) {
  if (number < 0 || number >= std::ssize(list))
    fail_as_damaged(concat("an instruction names ", what, " that is not there"));
  return list[number];
}

Instruction instruction_of(const Node& holder, const std::vector<Node>& operators,
                           const std::vector<Node>& delegates) {
  const std::optional<Node> node = holder.choice("instr_args");
  if (!node)
    fail_as_damaged(
        "an instruction is of no kind that the installed schema has; or is the file newer?");
  const std::string_view type = node->type_name();
  if (type == "KernelCall") {
    const Node& op = entry_at(operators, node->integer("op_index"), "an operator");
    const std::string overload = op.text("overload");
    return {Instruction::Kernel, concat(op.text("name"), overload.empty() ? "" : ".", overload),
            node->integers("args")};
  }
  if (type == "DelegateCall") {
    return {Instruction::Delegate,
            entry_at(delegates, node->integer("delegate_index"), "a delegate").text("id"),
            node->integers("args")};
  }
  if (type == "MoveCall")
    return {Instruction::Move, "", {node->integer("move_from"), node->integer("move_to")}};
  if (type == "JumpFalseCall" || type == "FreeCall") return {};
  fail_as_newer(concat("it has an instruction of the kind ", type));
}

Method method_of(const Node& plan, std::span<const FileBytes> constants) {
  Method method{.name = plan.text("name"), .inputs = plan.integers("inputs")};
  for (const Node& each : plan.children("values"))
    method.values.push_back(value_of(each, constants));
  const std::vector<Node> operators = plan.children("operators");
  const std::vector<Node> delegates = plan.children("delegates");
  for (const Node& chain : plan.children("chains")) {
    for (const Node& each : chain.children("instructions"))
      method.instructions.push_back(instruction_of(each, operators, delegates));
  }
  const auto check = [&](const Ints& slots, int64_t least) {
    for (const int64_t slot : slots) {
      if (slot < least || slot >= std::ssize(method.values))
        fail_as_damaged("it names a value that is not there");
    }
  };
  check(method.inputs, 0);
  for (const Instruction& each : method.instructions) check(each.slots, 0);
  for (const ProgramValue& each : method.values)
    check(each.items, each.kind == ProgramValue::TensorList ? -1 : 0);
  return method;
}

}  // namespace

ProgramSchema::ProgramSchema(const std::string& path) {
  std::string text;
  if (!flatbuffers::LoadFile(path.c_str(), true, &text))
    throw InputError(path + ": cannot be read");
  const std::string folder = std::filesystem::path(path).parent_path();
  const char* folders[] = {folder.c_str(), nullptr};
  flatbuffers::Parser parser;
  if (!parser.Parse(text.c_str(), folders, path.c_str()) || parser.root_struct_def_ == nullptr)
    throw InputError(concat(path, ": is no schema of programs: ", printable(parser.error_)));
  parser.Serialize();
  const uint8_t* start = parser.builder_.GetBufferPointer();
  binary_.assign(start, start + parser.builder_.GetSize());
}

std::vector<Method> ProgramSchema::read(FileBytes file) const {
  const reflection::Schema& schema = *reflection::GetSchema(binary_.data());
  const auto [flatbuffer, segments] = parts_of(file, schema.file_ident()->c_str());
  const auto* start = reinterpret_cast<const uint8_t*>(flatbuffer.data());
  const size_t size = flatbuffer.size();
  if (size < kLeastProgramBytes || size >= FLATBUFFERS_MAX_BUFFER_SIZE)
    fail_as_damaged(concat("no program has ", size, " bytes"));
  // Each call reads its operator's name anew, and takes more bytes than a quarter of that.
  NodeSource source{schema,
                    {start, size, /*max_depth=*/1, /*max_tables=*/static_cast<uint32_t>(size)},
                    4 * std::ssize(flatbuffer)};
  const Node program(source, *schema.root_table(), flatbuffers::GetAnyRoot(start));
  if (const int64_t version = program.integer("version"); version > kNewestVersion)
    fail_as_newer(concat("its version is ", version, ", and the newest known is ", kNewestVersion));
  const std::vector<FileBytes> constants = constants_of(program, segments);
  std::vector<Method> methods;
  for (const Node& plan : program.children("execution_plan"))
    methods.push_back(method_of(plan, constants));
  return methods;
}

}  // namespace stridewise::suite
