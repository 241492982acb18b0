#include "ci/command/executors/server_process.h"

#include <elf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <system_error>

#include "ci/command/executors/sections.h"

namespace stridewise::suite {
namespace {

// Large tensors cross in fewer turns. The system may grant less.
constexpr int kPipeBytes = 1 << 20;

// Enough for any runner, and a bound for a target that forks without end.
constexpr size_t kMostProcesses = 256;

std::array<int, 2> new_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) < 0) {
    throw std::system_error(errno, std::generic_category(), "pipe");
  }
  return ends;
}

}  // namespace

ServerStarter shell_starter(std::string command) {
  return [command = std::move(command)](const ServerStreams& streams) {
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
    if (child > 0) return child;
    // With no terminal, a runner that wants a password fails at once and says so.
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    std::signal(SIGPIPE, SIG_DFL);
    const rlimit no_core_files{};
    setrlimit(RLIMIT_CORE, &no_core_files);
    for (int own = 0; own < std::ssize(streams); ++own) dup2(streams[own], own);
    execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    _exit(127);
  };
}

ServerProcess::ServerProcess(const ServerStarter& start) {
  const auto requests = new_pipe();
  const auto replies = new_pipe();
  const auto output = new_pipe();
  pid_ = start({requests[0], replies[1], output[1]});
  for (const int end : {requests[0], replies[1], output[1]}) close(end);
  requests_fd_ = requests[1];
  replies_fd_ = replies[0];
  output_fd_ = output[0];
  fcntl(requests_fd_, F_SETPIPE_SZ, kPipeBytes);
  fcntl(replies_fd_, F_SETPIPE_SZ, kPipeBytes);
  fcntl(output_fd_, F_SETFL, O_NONBLOCK);
}

ServerProcess::~ServerProcess() {
  const std::vector<pid_t> family = processes();
  kill(-pid_, SIGKILL);
  for (const pid_t pid : family) kill(pid, SIGKILL);  // some runners start a group of their own
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
  for (const int end : {requests_fd_, replies_fd_, output_fd_}) close(end);
}

// It is not reaped, so that its id stays its own.
std::optional<ServerProcess::Exit> ServerProcess::exit() const {
  siginfo_t info{};
  if (waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) < 0) {
    // Another's child reports its own deaths, unless it is killed.
    pollfd replies{replies_fd_};
    return poll(&replies, 1, 0) > 0 ? std::optional(Exit{true, SIGKILL}) : std::nullopt;
  }
  if (info.si_pid != pid_) return std::nullopt;
  return Exit{info.si_code != CLD_EXITED, info.si_status};
}

std::vector<pid_t> ServerProcess::processes() const {
  std::vector<pid_t> family{pid_};
  for (size_t i = 0; i < family.size() && family.size() < kMostProcesses; ++i) {
    std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", family[i]));
    for (pid_t child = 0; children >> child;) family.push_back(child);
  }
  return family;
}

std::unique_ptr<ServerProcess> ServerPool::take() {
  std::erase_if(idle_, [](const auto& server) { return server->exit().has_value(); });
  if (idle_.empty()) return std::make_unique<ServerProcess>(start_);
  std::unique_ptr<ServerProcess> server = std::move(idle_.back());
  idle_.pop_back();
  return server;
}

bool is_program(const std::string& path) {
  std::array<char, EI_NIDENT + 2> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  if (start[0] == '#' && start[1] == '!') return true;
  if (std::memcmp(start.data(), ELFMAG, SELFMAG) != 0) return false;
  if (start[EI_NIDENT + (start[EI_DATA] == ELFDATA2MSB ? 1 : 0)] == ET_EXEC) return true;

  // A position-independent program has the type of a library. One of another word size or byte
  // order could not be loaded in any case.
  if (start[EI_CLASS] != ELFCLASS64 || start[EI_DATA] != ELFDATA2LSB) return true;
  const std::string table = read_section(path, ".dynamic");
  ElfW(Dyn) entry{};
  for (size_t at = 0; at + sizeof entry <= table.size(); at += sizeof entry) {
    std::memcpy(&entry, &table[at], sizeof entry);
    if (entry.d_tag == DT_FLAGS_1) return (entry.d_un.d_val & DF_1_PIE) != 0;
  }
  return false;
}

}  // namespace stridewise::suite
