#include "ci/command/gate/replay.h"

#include "ci/command/gate/sequence_mark.h"
#include "oracles/spec/outs.h"
#include "oracles/spec/registry.h"
#include "oracles/spec/shared_rules.h"

namespace stridewise::suite {
namespace {

// Shards cannot make up for each other as workers do, so they are dealt smaller batches.
constexpr int64_t kCasesPerBatch = 256;
constexpr int64_t kCasesPerShardedBatch = 32;

std::optional<size_t> variant_asked_for(const Contract& contract, std::string_view mark) {
  const auto& variants = contract.declaration().variants;
  const auto found =
      std::ranges::find(variants, variant_in_mark(mark), &Declaration::Variant::name);
  if (found == variants.end()) return std::nullopt;
  return found - variants.begin();
}

// The worker may end in here, and its successor then comes back to the same case.
void begin_batch(StageWorker& stage_worker, bool has_run_any, ReplayCursor& cursor) {
  if (cursor.claimed_batch <= cursor.batch) cursor.claimed_batch = stage_worker.claim();
  if (cursor.is_in_sequence && has_run_any && cursor.claimed_batch == cursor.batch + 1)
    stage_worker.restart();
  ++cursor.batch;
  cursor.room = cursor.is_in_sequence                         ? INT64_MAX
                : stage_worker.run().options.shard.is_whole() ? kCasesPerBatch
                                                              : kCasesPerShardedBatch;
}

}  // namespace

void run_replay(StageWorker& stage_worker, ReplayCursor& cursor) {
  const GateOptions& options = stage_worker.run().options;
  bool has_run_any = false;
  for (; cursor.file < options.corpus.size(); ++cursor.file) {
    CaseFile file(options.host.registry, options.corpus[cursor.file].path,
                  options.corpus[cursor.file].name);
    file.seek(cursor.position);
    while (file.read_line()) {
      const std::string_view line = file.line();
      if (opens_sequence(line) || (cursor.is_in_sequence && closes_sequence(line))) {
        cursor.is_in_sequence = opens_sequence(line);
        cursor.variant = variant_asked_for(stage_worker.contract(), line);
        cursor.room = 0;
      }
      std::optional<Case> read = file.parse();
      const bool is_chosen = read && (options.specs.empty() || contains(options.specs, read->spec));
      if (is_chosen && cursor.room == 0) begin_batch(stage_worker, has_run_any, cursor);
      cursor.position = file.position();
      if (!is_chosen) continue;
      --cursor.room;
      if (cursor.batch != cursor.claimed_batch) continue;

      const Case call = with_default_outs(std::move(*read));
      cursor.in_hand.origin.set(file.where());
      cursor.in_hand.text.set(without_blanks(line.substr(0, line.find('#'))));
      stage_worker.set_origin(cursor.in_hand.origin.get());
      has_run_any = true;
      stage_worker.judge(call, expect(call), Plan::All, cursor.variant);
    }
    cursor.position = {};
    cursor.is_in_sequence = false;
    cursor.variant.reset();
    cursor.room = 0;
  }
}

}  // namespace stridewise::suite
