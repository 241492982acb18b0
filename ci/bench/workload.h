// The cases to time, with the names and groups under which they are reported.
#pragma once

#include <string>
#include <vector>

#include "oracles/spec/registry.h"

namespace stridewise::bench {

struct Workload {
  /// From a comment "# name: ..." on the line before the case; otherwise its file and line.
  std::string name;
  /// "tiny", or the file's stem; permutes and repeats stand apart, as in "models/repeat".
  std::string group;
  /// Valid, and with outs.
  suite::Case call;
};

/// The cases of these files and folders. Throws if one cannot be read or writes no data.
std::vector<Workload> read_workloads(const std::vector<std::string>& paths,
                                     const suite::Registry& registry);

/// The bytes that a call writes.
size_t out_bytes(const suite::Case& call);

/// The bytes of the memcpy that a call is compared with. For one that computes, that memcpy reads
/// and writes as much in all as the call does. For a copy, it writes as much.
size_t yardstick_bytes(const suite::Case& call);

}  // namespace stridewise::bench
