#include "oracles/case/parse_argument.h"

#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

std::optional<bool> take_flag(Scanner& scanner) {
  if (scanner.take_word("true")) return true;
  if (scanner.take_word("false")) return false;
  return std::nullopt;
}

bool scan_flag(Scanner& scanner) {
  if (const std::optional<bool> flag = take_flag(scanner)) return *flag;
  scanner.expected("true or false");
}

Argument scan_scalar(Scanner& scanner) {
  if (const std::optional<bool> flag = take_flag(scanner)) return Argument::of_bool(*flag);
  return scanner.is_at_integer() ? Argument::of_int(scanner.integer())
                                 : Argument::of_real(scanner.real());
}

Argument scan_memory_format(Scanner& scanner) {
  for (int64_t code = 0; code < std::ssize(kMemoryFormatNames); ++code) {
    if (scanner.take_word(kMemoryFormatNames[code])) return Argument::of_int(code);
  }
  scanner.expected("none, contiguous_format, preserve_format, channels_last or channels_last_3d");
}

}  // namespace

Argument scan_argument(Scanner& scanner, const Parameter& parameter) {
  if (parameter.is_optional && scanner.take_word("none")) return Argument::none();
  if (is_int(parameter.role)) return Argument::of_int(scanner.integer());
  if (is_int_list(parameter.role)) return Argument::of_ints(scanner.ints());
  Argument list = Argument::of_ints({});
  switch (parameter.role) {
    case Role::Bool:
      return Argument::of_bool(scan_flag(scanner));
    case Role::Scalar:
      return scan_scalar(scanner);
    case Role::MemoryFormat:
      return scan_memory_format(scanner);
    case Role::Real:
      return Argument::of_real(scanner.real());
    case Role::Dtype:
      return Argument::of_int(static_cast<int64_t>(scan_dtype(scanner)));
    case Role::String:
      return Argument::of_text(scanner.quoted());
    case Role::Bools:
      scanner.need("[", "to open a list of flags");
      scanner.list("]", [&] { list.ints.push_back(scan_flag(scanner)); });
      return list;
    case Role::Reals:
      list.kind = Argument::Kind::Reals;
      scanner.need("[", "to open a list of numbers");
      scanner.list("]", [&] { list.reals.push_back(scanner.real()); });
      return list;
    default:
      scanner.expected("none");
  }
}

Dtype scan_dtype(Scanner& scanner) {
  const size_t start = scanner.position();
  const std::string_view name = scanner.need_word("a dtype, as in float32[2,3]");
  if (const auto dtype = dtype_named(name)) return *dtype;
  std::vector<std::string_view> known;
  known.reserve(kDtypes.size());
  for (const DtypeFacts& entry : kDtypes) known.push_back(entry.name);
  Scanner::fail_at(start, concat("unknown dtype '", name, "'", did_you_mean(name, known)));
}

}  // namespace stridewise::suite
