#include "ci/command/corpus/coverage.h"

#include <bit>
#include <cstring>

#include "ci/command/executors/death.h"
#include "ci/command/executors/instrumentation.h"
#include "oracles/case/parse.h"
#include "oracles/case/print.h"
#include "oracles/shrink/identity.h"
#include "oracles/spec/features.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// The worker's answer is one of these letters; after kCovered come the features that are new.
constexpr char kCovered = 'c';
constexpr char kFailed = 'f';
constexpr char kFailedAndSpent = 's';
constexpr char kUnsupported = 'u';

// As many as the mailbox holds. Any further ones count as new for a later case, which then stays.
constexpr size_t kMostNewFeatures = 100'000;

enum class Signal : uint64_t { Edge, Path, Rule, Class, Layout };

// Whether some tensor's dim order moves its elements.
bool is_scrambled(std::span<const Tensor> tensors) {
  return std::ranges::any_of(tensors, [](const Tensor& tensor) {
    return !same_layout(tensor.sizes, tensor.order, ascending(tensor.rank()));
  });
}

// What one case reaches, inside the worker.
class FeatureList {
 public:
  void start(const Spec& spec) {
    take_edges();
    features_.clear();
    operator_number_ = spec.number;
  }

  void add(Signal sort, uint64_t which, uint64_t how) {
    features_.push_back(mix(mix(operator_number_, static_cast<uint64_t>(sort)), mix(which, how)));
  }

  // Moves the counts into the list, and leaves the counters at zero.
  void take_edges() {
    uint64_t first_edge = 0;
    for (const std::span<uint8_t> counters : counters_) {
      for (size_t i = 0; i < counters.size(); ++i) {
        if (counters[i] == 0) continue;
        add(Signal::Edge, first_edge + i, std::bit_width(std::exchange(counters[i], 0)));
      }
      first_edge += counters.size();
    }
  }

  // The note that lists those features which `covered` lacked.
  std::string note_of_new(std::unordered_set<uint64_t>& covered) const {
    std::string note(1, kCovered);
    for (const uint64_t feature : features_) {
      if (note.size() / sizeof feature == kMostNewFeatures) break;
      if (!covered.insert(feature).second) continue;
      note.append(reinterpret_cast<const char*>(&feature), sizeof feature);
    }
    return note;
  }

  bool has_edges() const { return !counters_.empty(); }

 private:
  std::vector<std::span<uint8_t>> counters_ = loaded_counters();
  std::vector<uint64_t> features_;
  uint64_t operator_number_ = 0;
};

}  // namespace

CoverageMeter::CoverageMeter(const HostOptions& options)
    : options_(options),
      pool_(options.memory_limit_bytes, options.start_server),
      contract_(fetch_declaration(options, pool_), options.registry),
      worker_(pool_.add()) {
  start_worker();
}

void CoverageMeter::start_worker() {
  worker_.start([this]() -> std::string { serve(); });
  if (!pool_.await(worker_)) {
    throw TargetError("the target " + failure_of(worker_).message + " while it was being loaded");
  }
  saw_edges_ = !worker_.mailbox().note.get().empty();
}

void CoverageMeter::serve() {
  Mailbox& mailbox = worker_.mailbox();
  std::optional<FeatureList> features;  // made once the target and its counters are there
  HostedTarget target(options_, contract_, worker_,
                      [&](size_t variant, StridewiseAnswer, const char* path) {
                        features->take_edges();
                        if (path != nullptr) features->add(Signal::Path, hash_text(path), variant);
                      });
  mailbox.note.set(features.emplace().has_edges() ? "instrumented" : "");
  for (;;) {
    worker_.ring();
    worker_.await_ring();
    const Case call = parse_printed(mailbox.case_text.get(), options_.registry);
    const Expectation expectation = expect(call);
    features->start(*call.spec);
    const Outcome outcome = target.check(call, expectation, {});
    if (!outcome.failures.empty()) {
      const bool is_spent = outcome.failures.front().costly || mailbox.call_was_cut_off;
      mailbox.note.set({is_spent ? &kFailedAndSpent : &kFailed, 1});
    } else if (outcome.answer == Outcome::Unsupported) {
      mailbox.note.set({&kUnsupported, 1});
    } else {
      features->add(Signal::Rule, hash_text(expectation.rule), outcome.answer);
      // Only a case with elements compares any, and one loop may serve every dtype and layout.
      const Profile profile = Profile::of(call, expectation);
      const bool compares = outcome.answer == Outcome::Accepted &&
                            !profile.traits.has(Trait::Empty) && profile.volume > 1;
      if (compares) {
        features->add(Signal::Layout, profile.dtype.bits(),
                      mix(is_scrambled(call.inputs()), is_scrambled(call.outs())));
      }
      const FeatureSet classes =
          reached_by(*call.spec, features_of(call, expectation), expectation.is_valid());
      for (size_t i = 0; i < classes.size(); ++i) {
        if (classes[i]) features->add(Signal::Class, i, mix(outcome.answer, compares));
      }
      mailbox.note.set(features->note_of_new(covered_));
    }
  }
}

bool CoverageMeter::is_redundant(const Case& call) {
  if (call.bytes() > options_.max_case_bytes || contract_.objection(call, expect(call))) {
    ++not_judged_;
    return false;
  }
  if (!worker_.is_running()) start_worker();
  Mailbox& mailbox = worker_.mailbox();
  hand_over(call, to_text(call), TimeLimit::patient(options_), mailbox);
  worker_.ring();
  const char answer = pool_.await(worker_) ? mailbox.note.get().front() : kFailedAndSpent;
  if (answer == kFailedAndSpent) worker_.stop();
  if (answer != kCovered) {
    ++(answer == kUnsupported ? not_judged_ : failed_);
    return false;
  }
  // The worker has its own copy of the set. This one is for its successors.
  const std::string_view found = mailbox.note.get().substr(1);
  for (size_t at = 0; at < found.size(); at += sizeof(uint64_t)) {
    uint64_t feature = 0;
    std::memcpy(&feature, &found[at], sizeof feature);
    covered_.insert(feature);
  }
  return found.empty();
}

}  // namespace stridewise::suite
