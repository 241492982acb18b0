// A running server, which belongs to the command's first process and is lent to one worker after
// another, since it may take seconds to start.
#pragma once

#include <sys/types.h>

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace stridewise::suite {

// What is to be its standard input, output and error.
using ServerStreams = std::array<int, 3>;

// Starts a server in a session of its own. It need not be a child of this process.
using ServerStarter = std::function<pid_t(const ServerStreams&)>;

// One that hands `command` to the shell.
ServerStarter shell_starter(std::string command);

class ServerProcess {
 public:
  // Throws std::runtime_error.
  explicit ServerProcess(const ServerStarter& start);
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
  explicit ServerPool(ServerStarter start) : start_(std::move(start)) {}

  // One that was kept and still runs, or else a new one.
  std::unique_ptr<ServerProcess> take();
  void keep(std::unique_ptr<ServerProcess> server) { idle_.push_back(std::move(server)); }

 private:
  ServerStarter start_;
  std::vector<std::unique_ptr<ServerProcess>> idle_;
};

// Whether a file is to be started as a server, rather than loaded as a shared library.
bool is_program(const std::string& path);

}  // namespace stridewise::suite
