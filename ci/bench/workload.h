// The cases to time, with the names and groups under which they are reported.
#pragma once

#include <string>
#include <vector>

#include "oracles/case/case.h"

namespace stridewise::bench {

struct Workload {
  /// From a comment "# name: ..." on the line before the case; otherwise its file and line.
  std::string name;
  /// The file's stem and the operator, such as "models/repeat", or "tiny".
  std::string group;
  /// Valid, and with outs.
  suite::Case call;
};

/// The cases of these files and folders. Throws if one cannot be read or writes no data.
std::vector<Workload> read_workloads(const std::vector<std::string>& paths);

/// The bytes that a call writes.
size_t out_bytes(const suite::Case& call);

}  // namespace stridewise::bench
