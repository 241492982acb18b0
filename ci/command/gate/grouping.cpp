#include "ci/command/gate/grouping.h"

#include <map>

#include "oracles/case/print.h"
#include "oracles/shrink/identity.h"

namespace stridewise::suite {
namespace {

// Reports of the first format have no extents.
bool overlap(const Extent& a, const Extent& b) {
  const auto meet = [](DtypeSet one, DtypeSet other) {
    return one.empty() || other.empty() || one.meets(other);
  };
  return meet(a.dtypes, b.dtypes) && meet(a.mixed_with, b.mixed_with) &&
         (b.variants.empty() || std::ranges::any_of(b.variants, [&](const std::string& name) {
            return a.has_variant(name);
          }));
}

// `later` is no worse than `group`.
bool belongs_to(const Finding& group, const Finding& later) {
  if (group.id != later.id || group.status != later.status ||
      group.source_file != later.source_file)
    return false;
  if (group.status == Status::Fixed) return group.call() == later.call();
  // Stale state shows in many ways.
  if (!group.sequence().empty()) return true;
  if (later.cause != group.cause && !later.cause.empty()) return false;
  if (group.flaky || group.failure().family == Kind::Imprecise) return true;
  const Profile profile = Profile::of(group.call());
  const Kind family = group.failure().family;
  // One missing check shows in many ways. Elsewhere each way is likely a bug of its own.
  if (!profile.is_valid() && !profile.traits.has(Trait::Extreme)) return true;
  if (later.failure().family != family ||
      Profile::of(later.call()).is_valid() != profile.is_valid() ||
      (family == Kind::SideEffect && later.title != group.title)) {
    return false;
  }
  // A wrong number in one dtype is often right in the next, and wrong there for other inputs.
  if (family == Kind::WrongValues && profile.spec->computes) return true;
  return std::ranges::any_of(group.symptoms, [&](const Symptom& each) {
    const Symptom& other = later.symptoms.front();
    return each.is_partial || other.is_partial || overlap(each.extent, other.extent);
  });
}

void add_to(Finding& group, Finding later) {
  group.hits += later.hits;
  group.first_seen_seconds = std::min(group.first_seen_seconds, later.first_seen_seconds);
  if (group.reason.empty()) group.reason = std::move(later.reason);
  if (later.model_reach < group.model_reach) {
    group.model_reach = later.model_reach;
    std::swap(group.stored, later.stored);
  }
  for (StoredCase& each : later.stored) add_stored(group.stored, std::move(each));
  for (Symptom& symptom : later.symptoms) {
    const auto is_same = [&](const Symptom& each) {
      return each.failure.kind == symptom.failure.kind &&
             (group.flaky || !symptom.sequence.empty() ||
              (each.call == symptom.call && each.extent == symptom.extent));
    };
    if (std::ranges::any_of(group.symptoms, is_same)) continue;
    const auto place =
        std::ranges::upper_bound(group.symptoms, symptom.severity, {}, &Symptom::severity);
    group.symptoms.insert(place, std::move(symptom));
  }
}

// Known ones keep the plain ids. Then come the worst, and of those the plainest.
auto order_of(const Finding& finding) {
  int64_t dtypes = 0;
  for (const Tensor& tensor : finding.call().tensors)
    dtypes += std::ranges::find(kDtypes, tensor.dtype, &DtypeFacts::dtype) - kDtypes.begin();
  const std::string text = to_text(finding.call());
  return std::tuple(finding.status != Status::Known, finding.status, finding.severity(),
                    finding.cause.empty(), Profile::of(finding.call()).traits.list().size(), dtypes,
                    text.size(), text, finding.title);
}

}  // namespace

std::vector<Finding> grouped(std::vector<Finding> findings) {
  std::multimap<decltype(order_of(findings.front())), Finding> in_order;
  for (Finding& finding : findings) {
    finding.id.erase(std::min(finding.id.find(" #"), finding.id.size()));
    in_order.emplace(order_of(finding), finding);
  }
  std::vector<Finding> groups;
  for (auto& [order, finding] : in_order) {
    const auto group = std::ranges::find_if(
        groups, [&](const Finding& each) { return belongs_to(each, finding); });
    if (group == groups.end()) {
      groups.push_back(std::move(finding));
    } else {
      add_to(*group, std::move(finding));
    }
  }
  std::map<std::string, int> uses;
  for (Finding& group : groups) {
    if (const int use = ++uses[group.id]; use > 1) group.id += concat(" #", use);
  }
  return groups;
}

}  // namespace stridewise::suite
