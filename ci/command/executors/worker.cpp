#include "ci/command/executors/worker.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <vector>

namespace stridewise::suite {
namespace {

constexpr int kInterrupts[] = {SIGINT, SIGTERM, SIGHUP};
constexpr size_t kKeptOutputBytes = size_t{32} << 10;
constexpr auto kCheckInterval = std::chrono::milliseconds(4);

// A longer gap between two checks means that the parent itself was not running.
constexpr Seconds kLongestCharge{0.1};

// Setting up takes longer on some tries than on others.
constexpr double kSetUpMargin = 1.5;

// The command itself, the sanitizers and a fuzzer's corpus.
constexpr int64_t kIdleWorkerBytes = int64_t{200} << 20;

// What a child sends on the bell's socket.
constexpr char kRing = '!';
constexpr char kAskForOutput = '?';

volatile sig_atomic_t interrupted = 0;

void throw_if_failed(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
}

// The second number of a file under /proc, or 0.
int64_t second_number(pid_t pid, std::string_view file) {
  long long number = 0;
  if (std::FILE* stream = std::fopen(fmt::format("/proc/{}/{}", pid, file).c_str(), "r")) {
    if (std::fscanf(stream, "%*s %lld", &number) != 1) number = 0;
    std::fclose(stream);
  }
  return number;
}

// Of all its threads: a caller may sleep while its pool waits for a core.
Seconds time_in_run_queue(pid_t pid) {
  std::chrono::nanoseconds total{};
  std::error_code gone;
  std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", pid), gone);
  for (; !gone && thread != end(thread); thread.increment(gone)) {
    const std::string file = fmt::format("task/{}/schedstat", thread->path().filename().string());
    total += std::chrono::nanoseconds(second_number(pid, file));
  }
  return total;
}

int64_t resident_bytes(pid_t pid) { return second_number(pid, "statm") * sysconf(_SC_PAGESIZE); }

void detach_from_terminal(pid_t parent, int output_fd) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  for (const int number : kInterrupts) std::signal(number, SIG_DFL);
  std::signal(SIGPIPE, SIG_DFL);
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(output_fd, STDOUT_FILENO);
  dup2(output_fd, STDERR_FILENO);
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // or an abort would lose its message
}

}  // namespace

void Worker::start(const std::function<std::string()>& body) {
  stop();
  ending_.reset();
  output_.clear();
  mailbox_->pulse = timed_pulse_ = 0;
  mailbox_->suite_bytes = 0;
  mailbox_->history.clear();
  mailbox_->left_in_order = mailbox_->call_was_cut_off = rang_ = false;
  mailbox_->was_late = mailbox_->is_repeating = false;
  longest_late_ = {};
  mailbox_->server_state = ServerState::AtRest;
  if (servers_ != nullptr) server_ = servers_->take();

  int output[2];
  int bell[2];
  throw_if_failed(pipe2(output, O_CLOEXEC), "pipe");
  throw_if_failed(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, bell), "socketpair");
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t child = fork();
  throw_if_failed(child, "fork");
  if (child == 0) {
    detach_from_terminal(parent, output[1]);
    bell_fd_ = bell[1];
    try {
      leave(body());
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}\n", error.what());
      _exit(1);
    }
  }
  pid_ = child;
  setpgid(child, child);
  close(output[1]);
  close(bell[1]);
  output_fd_ = output[0];
  bell_fd_ = bell[0];
  fcntl(output_fd_, F_SETFL, O_NONBLOCK);
}

void Worker::stop() {
  if (is_running()) end(Ending::Left);
  ending_.reset();
}

void Worker::kill() const {
  if (!is_running()) return;
  ::kill(-pid_, SIGKILL);
  ::kill(pid_, SIGKILL);  // in case it left its group
}

// With the cause Left, the child's own status decides.
void Worker::end(Ending::Cause cause) {
  kill();
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  read_pipes();
  close(output_fd_);
  close(bell_fd_);
  pid_ = 0;
  if (server_ && mailbox_->server_state == ServerState::AtRest) servers_->keep(std::move(server_));
  server_.reset();
  if (cause == Ending::Left && !mailbox_->left_in_order) {
    cause = WIFSIGNALED(status) ? Ending::Signalled : Ending::Exited;
  }
  if (cause != Ending::TimedOut) set_up_ = std::max(set_up_, longest_late_);
  ending_ = {cause, WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
             cause == Ending::TimedOut || mailbox_->pulse % 2 == 1};
}

std::vector<pid_t> Worker::processes() const {
  std::vector<pid_t> all = server_ ? server_->processes() : std::vector<pid_t>();
  all.push_back(pid_);
  return all;
}

// Reads a bounded amount, so that a flood of output cannot keep the parent here.
void Worker::read_output(int fd) {
  char chunk[size_t{64} << 10];
  const ssize_t count = read(fd, chunk, sizeof chunk);
  if (count > 0) output_.append(chunk, count);
  if (output_.size() > 2 * kKeptOutputBytes) output_.erase(0, output_.size() - kKeptOutputBytes);
}

// The bell is read first, so that all that was printed before it rang is read too.
void Worker::read_pipes() {
  char word = 0;
  recv(bell_fd_, &word, 1, MSG_DONTWAIT);
  read_output(output_fd_);
  if (server_) read_output(server_->output_fd());
  rang_ |= word == kRing;
  if (word != kAskForOutput) return;
  const std::string output = take_output();
  mailbox_->output.set(
      std::string_view(output).substr(output.size() - std::min(output.size(), kRecentOutputBytes)));
  ring();
}

// Time spent waiting for a core is not charged, so a busy machine causes no timeouts.
bool Worker::is_overdue() {
  const uint64_t pulse = mailbox_->pulse;
  const Seconds gap = Clock::now() - std::exchange(last_check_, Clock::now());
  if (!mailbox_->was_late) set_up_ = std::max(set_up_, longest_late_);
  if (pulse % 2 == 0) return false;
  const Seconds queued_before = std::exchange(queued_, Seconds());
  for (const pid_t pid : processes()) queued_ += time_in_run_queue(pid);
  if (std::exchange(timed_pulse_, pulse) != pulse) {
    charged_ = {};
    return false;
  }
  // A tenth is charged regardless, or a target that spins on many threads would never time out.
  const Seconds span = std::min(gap, kLongestCharge);
  charged_ += std::clamp(gap - (queued_ - queued_before), span / 10, span);
  const Seconds limit(mailbox_->limit_seconds);
  if (charged_ <= limit) return false;
  if (!mailbox_->is_repeating &&
      charged_ <= limit + std::max(Seconds(mailbox_->patience_seconds), kSetUpMargin * set_up_)) {
    mailbox_->was_late = true;
    if (mailbox_->patience_seconds > 0) longest_late_ = std::max(longest_late_, charged_);
    return false;
  }

  // It must not go on to another case between this verdict and its death.
  ::kill(pid_, SIGSTOP);
  siginfo_t info{};
  waitid(P_PID, pid_, &info, WSTOPPED | WEXITED | WNOWAIT);
  if (info.si_code == CLD_STOPPED && mailbox_->pulse == pulse) return true;
  ::kill(pid_, SIGCONT);
  return false;
}

void Worker::check(int64_t memory_limit_bytes) {
  siginfo_t info{};
  waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT);
  if (info.si_pid == pid_) return end(Ending::Left);
  if (mailbox_->server_state == ServerState::Gone) {
    if (const std::optional<ServerProcess::Exit> exit = server_->exit()) {
      end(exit->by_signal ? Ending::Signalled : Ending::Exited);
      ending_->number = exit->number;
      return;
    }
  }
  if (Clock::now() - last_check_ < kCheckInterval) return;
  if (is_overdue()) return end(Ending::TimedOut);
  // A server's processes share most of their pages, so each is held to the limit by itself.
  const int64_t most_bytes = memory_limit_bytes + kIdleWorkerBytes + mailbox_->suite_bytes;
  if (std::ranges::any_of(processes(), [=](pid_t pid) { return resident_bytes(pid) > most_bytes; }))
    end(Ending::OutOfMemory);
}

std::string Worker::take_output() { return std::exchange(output_, {}); }

void Worker::ring() const { send(bell_fd_, &kRing, 1, MSG_NOSIGNAL); }

std::string_view Worker::recent_output() const {
  send(bell_fd_, &kAskForOutput, 1, MSG_NOSIGNAL);
  await_ring();
  return mailbox_->output.get();
}

void Worker::await_ring() const {
  char byte = 0;
  while (read(bell_fd_, &byte, 1) != 1) {
    if (errno != EINTR) leave("");
  }
}

void Worker::leave(std::string_view note) const {
  mailbox_->note.set(note);
  mailbox_->left_in_order = true;
  std::quick_exit(0);  // a target that counts coverage writes it here
}

void WorkerPool::watch() {
  std::vector<pollfd> pipes;
  for (const Worker& worker : workers_) {
    if (!worker.is_running()) continue;
    pipes.push_back({worker.output_fd_, POLLIN});
    pipes.push_back({worker.bell_fd_, POLLIN});
    if (worker.server_) pipes.push_back({worker.server_->output_fd(), POLLIN});
  }
  poll(pipes.data(), pipes.size(), kCheckInterval.count());
  // A closed pipe is always ready, though its dying process may need a while yet.
  if (std::ranges::any_of(pipes, [](const pollfd& pipe) { return pipe.revents & POLLHUP; })) {
    usleep(200);
  }
  for (Worker& worker : workers_) {
    if (!worker.is_running()) continue;
    worker.read_pipes();
    worker.check(memory_limit_bytes_);
  }
}

bool WorkerPool::await(Worker& worker) {
  while (!worker.take_ring()) {
    if (!worker.is_running() || was_interrupted()) return false;
    watch();
  }
  return true;
}

void catch_interrupts() {
  for (const int number : kInterrupts) {
    const auto before = std::signal(number, [](int) { interrupted = 1; });
    if (number == SIGHUP && before == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

bool was_interrupted() { return interrupted != 0; }

}  // namespace stridewise::suite
