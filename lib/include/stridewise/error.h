// How the library reports failure: a code, or a value that may be missing.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

namespace stridewise {

/// The codes have ExecuTorch's values.
enum class Error : uint32_t {
  Ok = 0x00,
  Internal = 0x01,
  NotSupported = 0x10,
  InvalidArgument = 0x12,
  MemoryAllocationFailed = 0x21,
};

/// The enumerator's name, such as "InvalidArgument".
constexpr const char* to_string(Error error) {
  switch (error) {
    case Error::Ok:
      return "Ok";
    case Error::Internal:
      return "Internal";
    case Error::NotSupported:
      return "NotSupported";
    case Error::InvalidArgument:
      return "InvalidArgument";
    case Error::MemoryAllocationFailed:
      return "MemoryAllocationFailed";
  }
  return "unknown";
}

/// A value, or the reason why there is none. Taking the value of a failure traps in every build.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  /// `message` must outlive the result. `Error::Ok` is no failure, and becomes `Internal`.
  Result(Error error, const char* message = "")
      : error_(error == Error::Ok ? Error::Internal : error), message_(message) {}

  bool ok() const { return value_.has_value(); }
  Error error() const { return error_; }
  /// The rule that was broken; empty if `ok()`.
  const char* message() const { return message_; }

  T& get() & { return checked(value_); }
  const T& get() const& { return checked(value_); }
  T get() && { return std::move(checked(value_)); }
  T& operator*() & { return get(); }
  const T& operator*() const& { return get(); }
  T operator*() && { return std::move(get()); }
  T* operator->() { return &get(); }
  const T* operator->() const { return &get(); }

 private:
  static auto& checked(auto& value) {
    if (!value.has_value()) __builtin_trap();
    return *value;
  }

  std::optional<T> value_;
  Error error_ = Error::Ok;
  const char* message_ = "";
};

}  // namespace stridewise
