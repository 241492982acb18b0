// A running server, which belongs to the command's first process and is lent to one worker after
// another, since it may take seconds to start.
#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace stridewise::suite {

class ServerProcess {
 public:
  // Hands `command` to the shell, in a session of its own. Throws std::system_error.
  explicit ServerProcess(const std::string& command);
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;

  // Kills it, and all that it started.
  ~ServerProcess();

  // The other ends of its standard input, output and error. Reading the last never blocks.
  int requests_fd() const { return requests_fd_; }
  int replies_fd() const { return replies_fd_; }
  int output_fd() const { return output_fd_; }

  struct Exit {
    bool by_signal;
    int number;  // the signal, or the exit status
  };

  // Nothing while it runs.
  std::optional<Exit> exit() const;

  // It and its descendants on this machine.
  std::vector<pid_t> processes() const;

 private:
  pid_t pid_ = 0;
  int requests_fd_ = -1;
  int replies_fd_ = -1;
  int output_fd_ = -1;
};

// The servers of a run that no worker holds.
class ServerPool {
 public:
  explicit ServerPool(std::string command) : command_(std::move(command)) {}

  // One that was kept and still runs, or else a new one.
  std::unique_ptr<ServerProcess> take();
  void keep(std::unique_ptr<ServerProcess> server) { idle_.push_back(std::move(server)); }

 private:
  std::string command_;
  std::vector<std::unique_ptr<ServerProcess>> idle_;
};

// Whether a file is to be started as a server, rather than loaded as a shared library.
bool is_program(const std::string& path);

}  // namespace stridewise::suite
