// This library as a target of the suite.
#include <stridewise/target.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "bindings/suite/operators.h"
#include "bindings/suite/tensors.h"
#include "bindings/suite/variants.h"

namespace stridewise::adapter {
namespace {

const Operator* find_operator(const char* name) {
  for (const Operator& candidate : operators()) {
    // The first letter spares most calls of strcmp, which sanitizers make slow.
    if (candidate.name[0] == name[0] && std::strcmp(candidate.name, name) == 0) return &candidate;
  }
  return nullptr;
}

void audit_tensor(const Description& given) {
  audit_dim_order(given);
  audit_construction(given);
  audit_accessors(given);
}

StridewiseAnswer run(StridewiseCall* call) {
  const Operator* op = find_operator(call->op);
  const Variant* variant = find_variant(call->variant);
  if (op == nullptr || variant == nullptr) return STRIDEWISE_UNSUPPORTED;
  KernelRuntimeContext ctx;
  ctx.set_parallel_for(variant->parallel_for);
  internal::Probe probe = variant->probe;
  const bool audits = variant->audits;
  if (audits) audit_beyond_cases();
  if (!audits) ctx.set_probe(&probe);

  thread_local Tensors tensors;
  if (const char* why = tensors.load(*call, audits ? audit_tensor : nullptr))
    return stridewise_refuse(call, why);
  const auto kernel = audits && op->call_plainly != nullptr ? op->call_plainly : op->call;
  if (!kernel(ctx, *call, tensors)) return STRIDEWISE_UNSUPPORTED;
  if (audits && ctx.failure_state() != Error::Ok) {
    audit_message(*call, ctx.failure_message());
    audit_bound(ctx.failure_message());
  }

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
  std::string stem = op[0] == '_' ? op + 1 : op;
  std::ranges::replace(stem, '.', '_');
  file = "lib/ops/" + stem + ".cpp";
  return file.c_str();
}
