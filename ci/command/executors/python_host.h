// The Python process that holds a user's kernels and operators, and starts servers for them.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "ci/command/executors/server_process.h"
#include "oracles/spec/registry.h"
#include "oracles/target/declaration.h"

namespace stridewise::suite {

// The two sides exchange lines of JSON over a socket: see python/stridewise/_host.py. Its methods
// throw InputError.
class PythonHost {
 public:
  // Starts `python` on the package's `boot` script, to load `file`.
  PythonHost(const std::string& python, const std::filesystem::path& boot, std::string file);

  // For a command that stridewise.check() has started.
  PythonHost(int socket_fd, std::string file);

  PythonHost(const PythonHost&) = delete;
  PythonHost& operator=(const PythonHost&) = delete;
  ~PythonHost();

  // An operator file; empty if it defines none.
  std::string operators() const { return offer_.at("operators"); }

  // Tells the kernels their schemas. It must come before the rest.
  void bind(const Registry& registry, const std::string& target_name);

  // Each kernel is a part.
  const Declaration& declaration() const { return declaration_; }
  double timeout_seconds() const { return offer_.at("timeout_seconds"); }
  int64_t idle_bytes() const { return offer_.at("idle_bytes"); }  // that a server starts out with

  pid_t start_server(const ServerStreams& streams) const;

 private:
  nlohmann::json receive() const;

  std::string file_;
  int socket_fd_ = -1;
  pid_t pid_ = 0;  // if it is a child
  nlohmann::json offer_;
  Declaration declaration_;
};

}  // namespace stridewise::suite
