// Fuzzes the reader of ExecuTorch's programs. STRIDEWISE_PROGRAM_SCHEMA names the program.fbs.
//
// Any bytes must give an InputError, or calls that are valid and that read back from their text.
#include <cstdlib>
#include <cstring>

#include "ci/command/model/contents.h"
#include "ci/command/model/model.h"
#include "oracles/case/parse.h"
#include "oracles/case/print.h"
#include "oracles/case/scanner.h"
#include "oracles/spec/shared_rules.h"
#include "oracles/specs/table.h"

namespace {

using namespace stridewise::suite;

const char* schema_path() {
  const char* path = std::getenv("STRIDEWISE_PROGRAM_SCHEMA");
  if (path == nullptr) throw InputError("set STRIDEWISE_PROGRAM_SCHEMA to a program.fbs");
  return path;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Registry kRegistry = built_in_specs();
  static const ProgramSchema kSchema(schema_path());
  Model model;
  try {
    model = model_of(kSchema.read(std::as_bytes(std::span(data, size))), kRegistry, 1);
  } catch (const InputError&) {
    return 0;
  }
  for (const ModelCall& each : model.calls) {
    const Case call = with_ordinary_contents(each.call, 0);
    const Case read = parse_case(to_text(call), kRegistry);
    if (to_text(read) != to_text(call) || !expect(read).is_valid()) std::abort();
  }
  return 0;
}
