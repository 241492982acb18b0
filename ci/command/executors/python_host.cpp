#include "ci/command/executors/python_host.h"

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "oracles/case/parse_argument.h"
#include "oracles/case/text.h"

namespace stridewise::suite {
namespace {

uint64_t dtype_bits(const nlohmann::json& kernel, const Spec& spec) {
  uint64_t bits = 0;
  for (const std::string name : kernel.at("dtypes")) {
    Scanner scanner(name);
    const Dtype dtype = scan_dtype(scanner);
    if (spec.has_dtype(dtype)) {
      bits |= uint64_t{1} << static_cast<int>(dtype);
    } else if (kernel.at("names_dtypes")) {
      throw InputError(concat("the suite does not judge ", spec.schema.name, " in ", name));
    }
  }
  return bits;
}

Declaration part_for(const nlohmann::json& kernel, const Spec& spec) {
  const std::string& op = spec.schema.name;
  const std::string layouts = kernel.at("layouts");
  Declaration part{
      .name = printable(kernel.at("name").get<std::string>()),
      .operators = {op},
      .promises = STRIDEWISE_RETURNS_RESULTS | STRIDEWISE_WIDE_SIZES,
      .dtypes = dtype_bits(kernel, spec),
      .dim_orders = layouts == "contiguous" ? STRIDEWISE_CONTIGUOUS_ONLY : STRIDEWISE_ANY_DIM_ORDER,
      .restrictions = {{op, "empty_huge", "a temporary could have those sizes, and elements"}},
      .source_files = {kernel.at("source")},
      .mixes_dtypes = kernel.at("mixed_dtypes")};
  if (layouts == "strided") part.promises |= STRIDEWISE_TAKES_STRIDES;
  if (!kernel.at("checks_arguments")) part.promises |= STRIDEWISE_VALID_CALLS_ONLY;
  for (const std::string allows : kernel.at("leniencies"))
    part.leniencies.push_back({op, allows, concat("declared by ", part.name)});
  return part;
}

nlohmann::json schema_json(const Schema& schema) {
  nlohmann::json parameters = nlohmann::json::array();
  for (const Parameter& each : schema.parameters) {
    parameters.push_back({{"name", each.name},
                          {"role", each.role == Role::Dtype          ? "dtype"
                                   : each.role == Role::MemoryFormat ? "memory_format"
                                   : each.role == Role::Bools        ? "bools"
                                                                     : ""}});
  }
  return {{"name", schema.name}, {"in_place", schema.is_in_place}, {"parameters", parameters}};
}

}  // namespace

PythonHost::PythonHost(const std::string& python, const std::filesystem::path& boot,
                       std::string file)
    : file_(std::move(file)) {
  int ends[2];
  pid_ = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0 ? -1 : fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "starting Python");
  if (pid_ == 0) {
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(ends[1], STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execlp(python.c_str(), python.c_str(), boot.c_str(), "host", file_.c_str(), nullptr);
    const nlohmann::json failure{
        {"error", concat("cannot start ", printable(python), ": ", std::strerror(errno),
                         "; --python names another")}};
    dprintf(STDIN_FILENO, "%s\n", failure.dump().c_str());
    _exit(1);
  }
  close(ends[1]);
  socket_fd_ = ends[0];
  offer_ = receive();
}

PythonHost::PythonHost(int socket_fd, std::string file)
    : file_(std::move(file)), socket_fd_(socket_fd), offer_(receive()) {}

PythonHost::~PythonHost() {
  close(socket_fd_);
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

nlohmann::json PythonHost::receive() const {
  std::string line;
  while (!line.ends_with('\n')) {
    char chunk[4096];
    const ssize_t count = read(socket_fd_, chunk, sizeof chunk);
    if (count == 0 || (count < 0 && errno != EINTR))
      throw InputError(concat(printable(file_), ": its Python ended before it answered"));
    line.append(chunk, std::max<ssize_t>(count, 0));
  }
  nlohmann::json message = nlohmann::json::parse(line);
  if (message.contains("error"))
    throw InputError(concat(printable(file_), ": ", message["error"].get<std::string>()));
  return message;
}

void PythonHost::bind(const Registry& registry, const std::string& target_name) {
  const nlohmann::json& kernels = offer_.at("kernels");
  if (kernels.empty() || kernels.size() > kMaxVariants) {
    throw InputError(concat(printable(file_), ": expected 1 to ", kMaxVariants,
                            " functions under @stridewise.kernel, found ", kernels.size()));
  }
  std::vector<Declaration> parts;
  nlohmann::json schemas = nlohmann::json::array();
  for (const nlohmann::json& kernel : kernels) {
    try {
      const Spec& spec = registry.named(kernel.at("operator").get<std::string>());
      parts.push_back(part_for(kernel, spec));
      schemas.push_back(schema_json(spec.schema));
    } catch (const InputError& error) {
      throw InputError(
          concat(printable(kernel.at("source").get<std::string>()), ": ", error.what()));
    }
  }
  declaration_ = joined(printable(target_name), std::move(parts));
  dprintf(socket_fd_, "%s\n", schemas.dump().c_str());
  receive();
}

pid_t PythonHost::start_server(const ServerStreams& streams) const {
  char request = '\n';
  iovec data{&request, 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof streams)] = {};
  const msghdr message{
      .msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  *header = {
      .cmsg_len = CMSG_LEN(sizeof streams), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), &streams, sizeof streams);
  sendmsg(socket_fd_, &message, MSG_NOSIGNAL);
  return receive().at("pid");
}

}  // namespace stridewise::suite
