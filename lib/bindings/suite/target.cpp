// This library as a target of the suite.
#include <stridewise/target.h>

#include <string>
#include <vector>

#include "bindings/suite/operators.h"
#include "bindings/suite/tensors.h"
#include "bindings/suite/variants.h"

namespace stridewise::adapter {
namespace {

StridewiseAnswer run(StridewiseCall* call) {
  const Operator* op = find_operator(call->op);
  const Variant* variant = find_variant(call->variant);
  if (op == nullptr || variant == nullptr) return STRIDEWISE_UNSUPPORTED;
  KernelRuntimeContext ctx;
  ctx.set_parallel_for(variant->parallel_for);
  internal::Probe probe = variant->probe;
  ctx.set_probe(&probe);

  thread_local Tensors tensors;
  if (const char* why = tensors.load(*call)) return stridewise_refuse(call, why);
  if (!op->call(ctx, *call, tensors)) return STRIDEWISE_UNSUPPORTED;

  // Also after a refusal, so that the suite would see a resize that came too early.
  tensors.store_outs(*call);
  call->path = probe.path;
  if (ctx.failure_state() != Error::Ok) return stridewise_refuse(call, ctx.failure_message());
  return STRIDEWISE_ACCEPTED;
}

std::vector<const char*> operator_names() {
  std::vector<const char*> names;
  for (const Operator& op : operators()) names.push_back(op.name);
  names.push_back(nullptr);
  return names;
}

}  // namespace
}  // namespace stridewise::adapter

const StridewiseTarget* stridewise_target() {
  using namespace stridewise::adapter;
  static const std::vector<const char*> names = operator_names();
  static const StridewiseTarget target = {
      .version = STRIDEWISE_TARGET_VERSION,
      .name = "native",
      .operators = names.data(),
      .call = run,
      .promises = STRIDEWISE_CHECKS_MALFORMED | STRIDEWISE_CHECKS_OVERLAP |
                  STRIDEWISE_TAKES_MISALIGNED | STRIDEWISE_REFUSAL_KEEPS_OUTS,
      .variants = declared_variants(),
      .sizes_of_interest = sizes_of_interest(),
  };
  return &target;
}

const char* stridewise_source_file(const char* op) {
  static std::string file;
  const auto* found = stridewise::adapter::find_operator(op);
  if (found == nullptr) return nullptr;
  file = std::string("lib/ops/") + found->file + ".cpp";
  return file.c_str();
}
