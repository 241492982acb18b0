#include "ci/command/executors/messages.h"

#include <nlohmann/json.hpp>

namespace stridewise::suite {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, module, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Excerpt, out, first, hex)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Scene, addresses, pass, read_padding_bytes, excerpt,
                                                errors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, place, says, is_exact)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, kind, message, family, costly, variant, stack, log,
                                   scene, effect, site, is_from_sanitizer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Declaration::Restriction, operators, when, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Declaration::Leniency, operators, allows, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Declaration::Variant, name, paths)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Instrumentation, address, undefined, coverage, plain_libraries,
                                   memory)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Declaration, name, operators, promises, dtypes, dim_orders,
                                   max_rank, restrictions, leniencies, read_padding_bytes, variants,
                                   sizes_of_interest, source_files, instrumentation)

namespace {

std::string dumped(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string to_message(const std::vector<Failure>& failures) { return dumped(failures); }

std::vector<Failure> failures_from_message(std::string_view note) {
  return nlohmann::json::parse(note);
}

std::string to_message(const Scene& scene) {
  nlohmann::json json = scene;
  if (scene.errors.empty()) json.erase("errors");
  return dumped(json);
}

Scene scene_from_message(std::string_view note) { return nlohmann::json::parse(note); }

std::string to_message(const Declaration& declaration) { return dumped(declaration); }

Declaration declaration_from_message(std::string_view note) { return nlohmann::json::parse(note); }

}  // namespace stridewise::suite
