// The specs' side of the comparison with PyTorch. It prints a line of JSON for each question.
//
//   pytorch_feed operators [NAME...]   checks the names, and prints them; without any, prints all
//   pytorch_feed draw NAME SEED COUNT  questions drawn for one operator
//   pytorch_feed files PATH...         questions from case files
//   pytorch_feed conversions           every pair of dtypes, and fill values at each range's ends
//   pytorch_feed referee               reads a case, a result's place and its bytes, a line each,
//                                      and answers with what is wrong, or with an empty line
#include <cmath>
#include <iostream>

#include "ci/pytorch/question.h"
#include "oracles/case/case_file.h"
#include "oracles/case/parse.h"
#include "oracles/case/text.h"
#include "oracles/draw/generate.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/registry.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

bool ask(const Case& call) {
  const auto json = question_json(call);
  if (json) std::cout << *json << '\n';
  return json.has_value();
}

void print_operators(const std::vector<std::string>& names) {
  for (const std::string& name : names) std::cout << spec_named(name).name << '\n';
  if (!names.empty()) return;
  for (const Spec& spec : all_specs()) std::cout << spec.schema.name << '\n';
}

void ask_drawn(const Spec& spec, uint64_t seed, uint64_t count) {
  const DrawOptions options{.malformed = false, .overlap = false, .misaligned = false};
  SeededChoices choices(mix(hash_text(spec.schema.name), seed));
  while (count > 0 && std::cout) count -= ask(draw_case(spec, choices, options)) ? 1 : 0;
}

void ask_from_files(const std::vector<std::string>& paths) {
  for (Case& call : read_cases(paths)) {
    call = with_default_outs(std::move(call));
    if (call.bytes() <= kDefaultMaxCaseBytes) ask(call);
  }
}

void ask_fill_values(Dtype dtype) {
  std::vector<Argument> values{Argument::of_bool(true), Argument::of_real(-0.0)};
  for (const int power : {0, 7, 8, 15, 16, 24, 31, 32, 53, 63}) {
    for (const Wide edge : {Wide{1} << power, -(Wide{1} << power)}) {
      for (const int step : {-1, 0, 1}) {
        values.push_back(Argument::of_int(wrapped(edge + step)));
        values.push_back(Argument::of_real(static_cast<double>(wrapped(edge)) + step / 2.0));
      }
    }
  }
  for (const double real : {240.0, 241.0, 448.0, 449.0, 57344.0, 57345.0, 65504.0, 65505.0, 3.38e38,
                            3.39e38, 3.41e38, 0x1p64, 1e-46, HUGE_VAL, -HUGE_VAL, std::nan("")}) {
    values.push_back(Argument::of_real(real));
  }
  for (const Argument& value : values) {
    // PyTorch fills a single element by another path.
    for (const char* pad : {"[1,0]", "[1,1]"}) {
      Case call = parse_case(concat("constant_pad_nd self=", dtype_name(dtype), "[0] pad=", pad));
      call.set("value", value);
      ask(with_default_outs(call));
    }
  }
}

void ask_conversions() {
  for (const DtypeFacts& from : kDtypes) {
    const int64_t count = from.bytes == 1 ? 256 : 65536;
    for (const DtypeFacts& to : kDtypes) {
      ask(parse_case(concat("_to_dim_order_copy self=", from.name, "[", count, "] out=", to.name,
                            "[", count, "]")));
      ask(with_default_outs(
          parse_case(concat("cat tensors=(", from.name, "[2],", to.name, "[2])"))));
      ask(parse_case(concat("cat tensors=(", from.name, "[2]) out=", to.name, "[2]")));
    }
    ask_fill_values(from.dtype);
  }
}

void referee() {
  std::string text, place, hex;
  while (std::getline(std::cin, text) && std::getline(std::cin, place) &&
         std::getline(std::cin, hex)) {
    const Case call = parse_case(text);
    std::cout << Contents(call).first_wrong(expect(call), std::stoul(place), from_hex(hex)) << '\n'
              << std::flush;
  }
}

void run(std::string_view mode, const std::vector<std::string>& words) {
  if (mode == "operators") return print_operators(words);
  if (mode == "files") return ask_from_files(words);
  if (mode == "conversions") return ask_conversions();
  if (mode == "referee") return referee();
  if (mode != "draw" || words.size() != 3)
    throw InputError("pytorch_feed is run by ci/pytorch/compare");
  ask_drawn(spec_named(words[0]), std::stoull(words[1]), std::stoull(words[2]));
}

}  // namespace
}  // namespace stridewise::suite

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  try {
    stridewise::suite::run(argc > 1 ? argv[1] : "", {argv + std::min(argc, 2), argv + argc});
  } catch (const stridewise::suite::InputError& error) {
    std::cerr << "compare: " << error.what() << '\n';
    return 2;
  }
  return std::cout.flush() ? 0 : 3;
}
