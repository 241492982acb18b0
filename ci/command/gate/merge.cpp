#include "ci/command/gate/merge.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "ci/command/gate/grouping.h"
#include "ci/command/gate/reach.h"

namespace stridewise::suite {
namespace {

// What must be the same in all shards of one run, by the words that a message gives it.
std::map<std::string, std::string> terms_of(const GateResult& result) {
  const Provenance& provenance = result.provenance;
  std::map<std::string, std::string> terms{
      {"another build of the target", provenance.target_build},
      {"another build of the suite", concat(provenance.version, " ", provenance.commit)},
      {"another number of shards", concat(result.shard.count)}};
  for (const auto& [name, value] : provenance.options) terms["another --" + name] = value;
  return terms;
}

std::vector<std::string> differences(const GateResult& result, const GateResult& model) {
  auto own = terms_of(result);
  auto usual = terms_of(model);
  for (const auto& [name, value] : usual) own.try_emplace(name);
  std::vector<std::string> found;
  for (const auto& [name, value] : own) {
    if (value == usual[name]) continue;
    found.push_back(printable(fmt::format("{} ('{}', not '{}')", name, value, usual[name])));
  }
  return found;
}

const GateResult& most_usual(const std::vector<ShardResult>& shards) {
  std::map<std::map<std::string, std::string>, size_t> votes;
  for (const ShardResult& each : shards) ++votes[terms_of(each.result)];
  const auto votes_for = [&](const ShardResult& each) { return votes[terms_of(each.result)]; };
  return std::ranges::max_element(shards, {}, votes_for)->result;
}

// Adds each entry of `more` to the entry of `sum` that has its key, or else appends it.
template <class Entry, class Key, class Add>
void join(std::vector<Entry>& sum, const std::vector<Entry>& more, Key key, Add add) {
  for (const Entry& entry : more) {
    const auto found = std::ranges::find(sum, std::invoke(key, entry), key);
    if (found == sum.end()) {
      sum.push_back(entry);
    } else {
      add(*found, entry);
    }
  }
}

void add_reach(std::vector<Reach>& list, const std::vector<Reach>& more) {
  join(list, more, &Reach::name, [](Reach& sum, const Reach& each) {
    sum.cases += each.cases;
    sum.accepted += each.accepted;
    sum.refused += each.refused;
    sum.failed += each.failed;
  });
}

void add_operator(OperatorResult& sum, const OperatorResult& each) {
  for (size_t stage = 0; stage < sum.stages.size(); ++stage)
    sum.stages[stage] += each.stages[stage];
  add_reach(sum.rules, each.rules);
  add_reach(sum.classes, each.classes);
  join(sum.elements, each.elements, &DtypeTally::dtype,
       [](Tally& all, const Tally& more) { all += more; });
  sum.enumerated &= each.enumerated;
  sum.accepted_elements |= each.accepted_elements;
  sum.declined_valid |= each.declined_valid;
  if (sum.unrestricted == 0) sum.unrestricted_case = each.unrestricted_case;
  sum.unrestricted += each.unrestricted;
}

void add_variant(VariantResult& sum, const VariantResult& each) {
  sum.accepted += each.accepted;
  add_reach(sum.paths, each.paths);
}

// A finding is fixed only if it is in every shard: another may have met it, or have other variants.
std::vector<Finding> joined_findings(const std::vector<const GateResult*>& shards) {
  std::vector<Finding> all;
  for (const GateResult* shard : shards) {
    std::ranges::copy_if(shard->findings, std::back_inserter(all), [&](const Finding& finding) {
      return finding.status != Status::Fixed ||
             std::ranges::all_of(shards, [&](const GateResult* other) {
               return std::ranges::any_of(other->findings, [&](const Finding& each) {
                 return each.status == Status::Fixed && each.call() == finding.call();
               });
             });
    });
  }
  return grouped(std::move(all));
}

void add_shard(GateResult& sum, const GateResult& each) {
  sum.merged->push_back({each.shard, each.seed, each.total().judged(), each.seconds});
  sum.seconds = std::max(sum.seconds, each.seconds);
  if (each.stages.size() > sum.stages.size()) sum.stages = each.stages;
  sum.has_every_operator |= each.has_every_operator;
  join(sum.operators, each.operators, &OperatorResult::spec, add_operator);
  join(sum.variants, each.variants, &VariantResult::name, add_variant);
  add_reach(sum.not_sent, each.not_sent);
  add_reach(sum.held_back, each.held_back);
  for (const std::string& notice : each.notices) {
    if (!contains(sum.notices, notice)) sum.notices.push_back(notice);
  }
  const std::string source = each.shard.is_whole() ? "" : each.shard.name() + ": ";
  for (const std::string& gap : each.gaps) sum.gaps.push_back(source + gap);
}

}  // namespace

GateResult merge_shards(std::vector<ShardResult> shards, std::vector<std::string> gaps) {
  if (shards.empty()) gaps.emplace_back("there is no report of any shard");
  GateResult sum{.gaps = std::move(gaps)};
  sum.merged.emplace();
  if (shards.empty()) return sum;

  std::ranges::sort(shards, {}, [](const ShardResult& each) {
    return std::tie(each.result.shard.index, each.path);
  });
  const GateResult& model = most_usual(shards);
  sum.target = model.target;
  sum.seed = model.seed;
  sum.provenance = model.provenance;
  sum.instrumentation = model.instrumentation;
  sum.model = model.model;
  sum.fail_on = model.fail_on;

  std::vector<const GateResult*> agreeing;
  std::vector<const ShardResult*> counted(model.shard.count);
  for (const ShardResult& each : shards) {
    const std::string name = concat(each.result.shard.name(), " in ", printable(each.path));
    if (const auto found = differences(each.result, model); !found.empty()) {
      const bool failed = each.result.verdict() == GateVerdict::Fail;
      sum.gaps.push_back(fmt::format("{} is left out{}: it had {}", name,
                                     failed ? ", with new findings of its own" : "",
                                     fmt::join(found, ", ")));
      continue;
    }
    agreeing.push_back(&each.result);
    if (const ShardResult*& first = counted[each.result.shard.index - 1]; first == nullptr) {
      first = &each;
      add_shard(sum, each.result);
    } else {
      sum.gaps.push_back(concat(name, " is doubled: it is in ", printable(first->path), " too"));
    }
  }
  for (Shard shard{1, model.shard.count}; shard.index <= shard.count; ++shard.index) {
    if (counted[shard.index - 1] != nullptr) continue;
    sum.gaps.push_back(shard.name() + " is missing");
    for (OperatorResult& each : sum.operators) each.enumerated = false;
  }
  std::ranges::sort(sum.operators, {}, [](const auto& each) { return each.spec->number; });
  sum.findings = joined_findings(agreeing);
  sum.sort_findings();
  if (sum.gaps.empty()) sum.gaps = gaps_in_reach(sum);
  return sum;
}

}  // namespace stridewise::suite
